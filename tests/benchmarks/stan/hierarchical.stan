// Normal hierarchy; Student-t(4, 0, 10) on mu0, its half on sigma0, sigma > 0 flat.
data {
  int<lower=1> N, G;
  array[N] int<lower=1, upper=G> group;
  vector[N] y;
}
parameters {
  real mu0;
  real<lower=0> sigma0, sigma;
  vector[G] mu;
}
model {
  mu0 ~ student_t(4, 0, 10);
  sigma0 ~ student_t(4, 0, 10);
  mu ~ normal(mu0, sigma0);
  y ~ normal(mu[group], sigma);
}
