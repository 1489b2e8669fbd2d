# Usage: Rscript simulate.R     Writes three simulated studies of 3 algorithms by 2 lengths.
# Orders are Latin squares within each stratum, so that weights leave position out of every gap.
set.seed(15)
cells <- expand.grid(algorithm = c("als", "knn", "pop"), length = c("long", "short"), stringsAsFactors = FALSE)

lists_of <- function(design, person) {
  turn <- person %% 6
  switch(design,
    within = (turn + 0:5) %% 6 + 1,
    between = turn + 1,
    mixed = (turn + 0:2) %% 3 + 1 + 3 * (turn %/% 3))
}

simulate <- function(design, people) {
  rows <- do.call(rbind, lapply(seq_len(people), function(person) {
    own <- lists_of(design, person)
    data.frame(participant = person, position = seq_along(own), cells[own, ])
  }))
  n <- nrow(rows)
  heavy <- rows$participant <= people / 3
  expertise <- sample(1:5, people, replace = TRUE)[rows$participant]
  mood <- rnorm(people, sd = 0.4)[rows$participant]
  knn <- rows$algorithm == "knn"
  short <- rows$length == "short"
  latent <- list()
  latent$accuracy <- mood + 0.5 * knn + 0.3 * heavy * knn + rnorm(n, sd = 0.7)
  latent$variety <- 0.4 * latent$accuracy - 0.3 * short + 0.3 * knn * short + rnorm(n, sd = 0.7)
  latent$satisfaction <- 0.4 * latent$accuracy + 0.3 * latent$variety + 0.15 * knn * (expertise - 3) + rnorm(n, sd = 0.5)

  out <- data.frame(
    participant = rows$participant, algorithm = paste0(rows$algorithm, "/", rows$length),
    position = rows$position, activity = ifelse(heavy, "heavy", "light"), expertise)
  for (construct in names(latent)) for (item in 1:3) {
    answer <- latent[[construct]] + rnorm(n, sd = 0.3 + 0.15 * item)
    out[[paste0(construct, "_", item)]] <- findInterval(answer, c(-1.3, -0.4, 0.4, 1.3)) + 1
  }
  write.csv(out, paste0(design, ".csv"), row.names = FALSE, quote = FALSE)
}

simulate("within", 72)
simulate("between", 360)
simulate("mixed", 144)
