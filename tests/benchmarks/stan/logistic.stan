// Logistic regression; Student-t(4, 0, 1) priors. X holds the intercept column.
data {
  int<lower=1> N, D;
  matrix[N, D] X;
  array[N] int<lower=0, upper=1> y;
}
parameters {
  vector[D] b;
}
model {
  b ~ student_t(4, 0, 1);
  y ~ bernoulli_logit(X * b);
}
