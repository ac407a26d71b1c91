// Normal regression; flat priors on b and on sigma > 0. X holds the intercept column.
data {
  int<lower=1> N, D;
  matrix[N, D] X;
  vector[N] y;
}
parameters {
  vector[D] b;
  real<lower=0> sigma;
}
model {
  y ~ normal(X * b, sigma);
}
