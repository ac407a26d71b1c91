// Regression with Student-t(4) noise; flat priors. X holds the intercept column.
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
  y ~ student_t(4, X * b, sigma);
}
