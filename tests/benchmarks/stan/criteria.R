# Prints the CPU seconds of loo() plus waic(), then both losses, for a raw draws x observations matrix.
suppressMessages(library(loo))
arguments <- commandArgs(trailingOnly = TRUE)
path <- arguments[1]
log_lik <- matrix(readBin(path, "double", file.size(path) / 8), nrow = as.integer(arguments[2]))

criteria <- function(x) suppressWarnings(list(waic = waic(x), loo = loo(x, r_eff = 1, cores = 1)))
invisible(criteria(log_lik[, 1:2]))  # R compiles a function on first use, which is not charged
seconds <- numeric(as.integer(arguments[3]))
for (i in seq_along(seconds)) {
  seconds[i] <- sum(system.time(result <- criteria(log_lik))[c("user.self", "sys.self")])
}
cat(median(seconds), sapply(result, function(r) -r$estimates[1, "Estimate"] / ncol(log_lik)))
