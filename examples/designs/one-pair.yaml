# One pair of three algorithms side by side. Half of the people also see predicted ratings.
# The shape follows Ekstrand et al. (2014).
slug: one-pair
title: Which list of books suits you?
catalogue: data/books.csv
media: data/media
layout: list
algorithms:
  - {name: bestsellers, lists: data/lists-with-ratings.csv}
  - {name: same-shelf, lists: data/lists-with-ratings.csv}
  - {name: hidden-gems, lists: data/lists-with-ratings.csv}
template: one-pair
constructs: [satisfaction, diversity, novelty]
factors:
  ratings:
    shown: {explanations: true}
    hidden: {explanations: false}
between: [ratings]
