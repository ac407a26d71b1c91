// Michaelis-Menten curve; the bounds are the uniform priors; sigma > 0 is flat.
data {
  int<lower=1> N;
  vector<lower=0>[N] x;
  vector[N] y;
}
parameters {
  real<lower=0, upper=20> m;
  real<lower=0, upper=12> k;
  real<lower=0> sigma;
}
model {
  y ~ normal(m * x ./ (k + x), sigma);
}
