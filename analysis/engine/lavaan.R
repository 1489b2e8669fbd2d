# Needs the package lavaan. Run it with `Rscript lavaan.R`, or source it from its own folder.
library(lavaan)

# The study ----------------------------------------------------------------------------------------
# R gets names of its own, so that no question's code or construct's name can be a reserved word.

@STUDY@

# The answers --------------------------------------------------------------------------------------

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."

read_table <- function(name) {
  table <- read.csv(file.path(folder, name), colClasses = "character", na.strings = "", encoding = "UTF-8")
  names(table)[1] <- "participant" # a file for Excel has a mark before this name
  # Text that a spreadsheet would run has an apostrophe before it.
  table[] <- lapply(table, function(cells) sub("^'('*[-=+@\t\r])", "\\1", cells))
  table
}

people <- read_table("participants.csv")
answers <- read_table("responses.csv")
answers <- answers[answers$participant %in% people$participant[people$included == "1"], ]

# A row per person and list, and a column per item. Reversed items are turned round.
keys <- intersect(c("participant", "position", "algorithm", "left", "right"), names(answers))
key <- do.call(paste, c(answers[keys], sep = "\r"))
data <- answers[!duplicated(key), keys]
for (item in rownames(items)) {
  is_item <- answers$question == items[item, "code"]
  values <- as.numeric(answers$value[is_item])[match(unique(key), key[is_item])]
  data[[item]] <- if (is.na(items[item, "turn"])) values else items[item, "turn"] - values
}
data$weight <- as.numeric(people$weight)[match(data$participant, people$participant)]
data <- data[!is.na(data$weight) & data$weight > 0, ]
weights <- if (diff(range(data$weight)) > 1e-9) "weight"

# Each condition against the first. Side by side, right minus left.
for (dummy in names(conditions)) {
  is_in <- function(column) as.numeric(data[[column]] == conditions[[dummy]])
  data[[dummy]] <- if ("left" %in% keys) is_in("right") - is_in("left") else is_in("algorithm")
}

points <- sapply(data[rownames(items)], function(values) length(unique(na.omit(values))))
ordinal <- names(points)[points <= 11 & !items$alone] # a construct's only item is its score
repeated <- anyDuplicated(data$participant) > 0
print(items["code"])
print(conditions)

# The ordinal CFA ----------------------------------------------------------------------------------
# lavaan cannot cluster ordinal data. If people rated several lists, trust the loadings, but not the
# standard errors or the tests of fit.

# It fails if two constructs were never asked of one list, which need not stop the path model.
try({
  cfa_fit <- cfa(measurement, data, ordered = ordinal, missing = "pairwise", std.lv = TRUE, sampling.weights = weights)
  print(summary(cfa_fit, standardized = TRUE, fit.measures = TRUE))
})

# The path model, with latent constructs -----------------------------------------------------------
# With several lists per person, the items count as continuous, so that people can be clusters.

if (repeated) {
  sem_fit <- sem(structure, data, estimator = "MLR", cluster = "participant", sampling.weights = weights)
} else {
  in_model <- intersect(ordinal, lavNames(lavaanify(structure)))
  sem_fit <- sem(structure, data, ordered = in_model, sampling.weights = weights)
}
print(summary(sem_fit, standardized = TRUE, fit.measures = TRUE, ci = TRUE))


# That summary shortens long names. These are the slopes and the indirect effects in full.
estimates <- as.data.frame(parameterEstimates(sem_fit))
shown <- c("label", "est", "se", "pvalue", "ci.lower", "ci.upper")
print(estimates[estimates$op %in% c("~", ":="), intersect(shown, names(estimates))], digits = 3, row.names = FALSE)
