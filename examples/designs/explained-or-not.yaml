# Three algorithms crossed with explanations, between people, in Portuguese.
# The cards have badges and a view of the details. The shape follows Alves et al. (2024).
slug: explained-or-not
language: pt
title: Que livros combinam com você?
catalogue: data/books-in-detail.csv
media: data/media
design: between
algorithms:
  - {name: bestsellers, lists: data/lists-in-portuguese.csv}
  - {name: all-shelves, lists: data/lists-in-portuguese.csv}
  - {name: hidden-gems, lists: data/lists-in-portuguese.csv}
factors:
  explanations:
    with: {explanations: true, show: [badges]}
    without: {explanations: false}
constructs: [satisfaction, transparency]
