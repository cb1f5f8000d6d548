# limma's answers for tests/expression/test_designs.py. Run `Rscript make.R` in this folder.
library(limma)
set.seed(17)
save_table <- function(table, name) {
  write.table(data.frame(id = rownames(table), table), name, sep = "\t", quote = FALSE, row.names = FALSE)
}

samples <- data.frame(
  label = rep(c("a", "b", "c"), 6), patient = rep(paste0("P", 1:6), each = 3),
  batch = sample(rep(1:3, 6)), age = round(runif(18, 20, 80)), row.names = paste0("s", 1:18)
)
genes <- 60
values <- matrix(rnorm(genes * 18), genes) * sqrt(4 / rchisq(genes, 4)) + rnorm(genes, 8) +
  matrix(rnorm(genes * 6), genes)[, factor(samples$patient)] + outer(rnorm(genes), samples$label == "b")
values <- round(values, 2)
dimnames(values) <- list(paste0("g", 1:genes), rownames(samples))
values[sample(length(values), 30)] <- NA
counts <- matrix(rnbinom(genes * 18, mu = 2^runif(genes, 6, 12), size = 20), genes, dimnames = dimnames(values))
save_table(samples, "samples.tsv"); save_table(values, "values.tsv"); save_table(counts, "counts.tsv")

answers <- list()
# The tested coefficient comes last, so that limma's answer is exact where values are missing.
answer <- function(name, y, design, trend = FALSE, ...) {
  fit <- eBayes(lmFit(y, design, ...), trend = trend)
  last <- ncol(design)
  answers[[name]] <<- data.frame(
    case = name, gene = rownames(y), statistic = fit$t[, last], p_value = fit$p.value[, last],
    df = fit$df.total, difference = fit$coefficients[, last]
  )
}
two <- samples$label != "c"
answer("paired", values[, two], model.matrix(~ patient + label, samples[two, ]))
answer("covariates", values[, two], model.matrix(~ factor(batch) + age + label, samples[two, ]))
answer("counts", log2(counts[, two] + 0.5), model.matrix(~ patient + label, samples[two, ]), TRUE)
# With a at -1 and the others at 1/2, a slope of 1 is a contrast of 3/2.
weights <- c(a = -1, b = 0.5, c = 0.5)[samples$label] / 1.5
others <- model.matrix(~ patient + age + I((label == "b") - (label == "c")), samples)
answer("contrast", values, cbind(others, weights))
ill <- rep(c(FALSE, TRUE), 3)
answer("repeats", avearrays(values, samples$patient), model.matrix(~ill))

whole <- rowSums(is.na(values)) == 0
fit <- eBayes(lmFit(values[whole, ], model.matrix(~ patient + label, samples)))[, 7:8]
answers$three <- data.frame(
  case = "three", gene = rownames(fit), statistic = fit$F, p_value = fit$F.p.value,
  df = fit$df.total, difference = NA
)
# Half of the patients have one class. The correlation is given, since ppi estimates it otherwise.
partly <- rownames(samples) %in% paste0("s", c(1, 2, 4, 5, 7, 8, 10, 14, 16))
answer("partly paired", values[whole, partly], model.matrix(~label, samples[partly, ]),
  block = samples$patient[partly], correlation = 0.4
)
answer("trend", values, model.matrix(~ factor(batch) + age, samples))
answer("slopes", values[, two], model.matrix(~ label * age, samples[two, ]))
late <- factor(rep(c(0, 15, 60), each = 6))
fit <- eBayes(lmFit(values[whole, ], model.matrix(~ patient + label * late, samples)[, -(9:10)]))[, 9:12]
answers$interaction <- data.frame(
  case = "interaction", gene = rownames(fit), statistic = fit$F, p_value = fit$F.p.value,
  df = fit$df.total, difference = NA
)
# The weights of counts from libraries of these depths, with a dispersion of 0.05.
depths <- 2^seq(-6, 2.5, 0.5)
logs <- log2(counts + 0.5)
means <- drop(logs %*% depths) / sum(depths)
variances <- 1 / outer(2^round(means), depths) + 0.05
weights <- apply(variances, 1, median) / variances
answer("weights", logs, model.matrix(~ I(label == "b"), samples), means, weights = weights)
table <- do.call(rbind, answers)
table[3:6] <- signif(table[3:6], 12)
write.table(table, "answers.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
