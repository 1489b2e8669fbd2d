# Usage: Rscript expected.R     Reads the three studies, and writes expected.json.
suppressMessages({library(survey); library(emmeans); library(lavaan); library(jsonlite)})
emm_options(msg.interaction = FALSE)
constructs <- c("accuracy", "variety", "satisfaction")
population <- c(heavy = 1000, light = 9000)

read_study <- function(design, weighted) {
  rows <- read.csv(paste0(design, ".csv"))
  rows$condition <- rows$algorithm
  rows$length <- sub(".*/", "", rows$condition)
  rows$algorithm <- sub("/.*", "", rows$condition)
  for (construct in constructs) rows[[construct]] <- rowMeans(rows[paste0(construct, "_", 1:3)])
  # Each group of people is weighted to the whole population on its own.
  group <- switch(design, within = "", between = rows$condition, mixed = rows$length)
  rows$stratum <- if (weighted) paste(group, rows$activity) else ""
  people <- ave(rows$participant, rows$stratum, FUN = function(own) length(unique(own)))
  rows$w <- if (weighted) population[rows$activity] / people else 1
  rows
}

survey_of <- function(rows) svydesign(~participant, strata = ~stratum, weights = ~w, data = rows)

# emmeans gives Wald's statistic over its df1, rounded to three decimals.
tests_of <- function(grid) with(joint_tests(grid), data.frame(term = `model term`, df1, wald = F.ratio))

effects_of <- function(rows, construct) {
  fit <- svyglm(reformulate("algorithm * length", construct), survey_of(rows))
  means <- function(factors) {
    table <- as.data.frame(emmeans(fit, factors, data = rows))
    data.frame(cell = do.call(paste, table[factors]), estimate = table$emmean, se = table$SE)
  }
  list(
    tests = tests_of(ref_grid(fit, data = rows)),
    means = rbind(means("algorithm"), means("length"), means(c("algorithm", "length"))))
}

# Unweighted and within people, the exact test is Hotelling's.
hotelling <- function(rows, construct) {
  scores <- tapply(rows[[construct]], rows[c("participant", "algorithm")], mean)
  test <- anova(lm(scores[, -1] - scores[, 1] ~ 1), test = "Hotelling")[1, ]
  list(F = test$`approx F`, df1 = test$`num Df`, df2 = test$`den Df`, p = test$`Pr(>F)`)
}

moderation_of <- function(rows) {
  fit <- svyglm(satisfaction ~ algorithm * length * expertise, survey_of(rows))
  slopes <- emtrends(fit, c("algorithm", "length"), var = "expertise", data = rows)
  table <- as.data.frame(slopes)
  list(
    slopes = data.frame(algorithm = paste0(table$algorithm, "/", table$length), slope = table$expertise.trend),
    tests = tests_of(slopes))
}

# The parts of the gap knn/short minus als/short. Where people rated several lists, each person's
# own means are taken out first.
paths_of <- function(rows, design) {
  left_out <- c("als/short", if (design == "mixed") "als/long")
  others <- setdiff(unique(rows$condition), c(left_out, "knn/short"))
  data <- rows[constructs]
  data$knn <- as.numeric(rows$condition == "knn/short")
  for (k in seq_along(others)) data[[paste0("other", k)]] <- as.numeric(rows$condition == others[k])
  for (k in setdiff(unique(rows$position), 1)) data[[paste0("position", k)]] <- as.numeric(rows$position == k)
  held <- paste(setdiff(names(data), c(constructs, "knn")), collapse = " + ")
  if (design != "between") data[] <- lapply(data, function(values) values - ave(values, rows$participant))
  data[c("participant", "w")] <- rows[c("participant", "w")]
  model <- gsub("HELD", held, '
    accuracy ~ a * knn + HELD
    variety ~ v * knn + av * accuracy + HELD
    satisfaction ~ s * knn + as * accuracy + vs * variety + HELD
    direct := s
    by_accuracy := a * as
    by_variety := v * vs
    by_both := a * av * vs')
  fit <- suppressWarnings(sem(model, data, estimator = "MLR", sampling.weights = "w",
    cluster = if (design != "between") "participant", optim.method = "GN", optim.gn.tol.x = 1e-12))
  figures <- parameterEstimates(fit)
  figures <- figures[match(c("av", "as", "vs", "direct", "by_accuracy", "by_variety", "by_both"), figures$label), ]
  data.frame(label = figures$label, estimate = figures$est, se = figures$se)
}

measurement_of <- function(rows) {
  items <- as.matrix(rows[as.vector(t(outer(constructs, 1:3, paste, sep = "_")))])
  S <- cov.wt(lm.wfit(model.matrix(~condition, rows), items, rows$w)$residuals, rows$w / sum(rows$w))$cov
  fit <- cfa("f =~ accuracy_1 + accuracy_2 + accuracy_3", sample.cov = S[1:3, 1:3], sample.nobs = nrow(rows),
    std.lv = TRUE, optim.method = "GN", optim.gn.tol.x = 1e-12)
  raw <- lavInspect(fit, "est")
  loadings <- drop(lavInspect(fit, "std")$lambda)
  r <- abs(cov2cor(S))
  own <- function(k) mean(r[k, k][upper.tri(r[k, k])])
  list(
    loadings = unname(loadings), ave = mean(loadings^2),
    omega = sum(raw$lambda)^2 / (sum(raw$lambda)^2 + sum(raw$theta)),
    htmt = mean(r[1:3, 4:6]) / sqrt(own(1:3) * own(4:6)))
}

case_of <- function(design, weighted) {
  rows <- read_study(design, weighted)
  list(
    effects = sapply(constructs, effects_of, rows = rows, simplify = FALSE),
    moderation = moderation_of(rows), paths = paths_of(rows, design), measurement = measurement_of(rows))
}

cases <- sapply(c("within", "between", "mixed"), simplify = FALSE, function(design) {
  list(unweighted = case_of(design, FALSE), weighted = case_of(design, TRUE))
})
versions <- sapply(c("survey", "emmeans", "lavaan"), function(name) format(packageVersion(name)), simplify = FALSE)
write_json(list(versions = versions, hotelling = hotelling(read_study("within", FALSE), "accuracy"), cases = cases),
  "expected.json", auto_unbox = TRUE, digits = 12, pretty = TRUE)
