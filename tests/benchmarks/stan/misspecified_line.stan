// Straight line (misspecified for Michaelis-Menten data); flat priors.
data {
  int<lower=1> N;
  vector[N] x, y;
}
parameters {
  real a, b;
  real<lower=0> sigma;
}
model {
  y ~ normal(a + b * x, sigma);
}
