# List length crossed with diversity. People choose one book, and say how that felt.
# The shape follows Bollen et al. (2010) and Willemsen et al. (2016).
slug: choice-overload
title: Choose your next book
catalogue: data/books.csv
media: data/media
algorithms:
  - {name: same-shelf, lists: data/lists.csv, levels: {diversity: low}}
  - {name: all-shelves, lists: data/lists.csv, levels: {diversity: high}}
factors:
  length:
    short: {list_length: 5}
    long: {list_length: 20}
between: [length]
choose: 1
show: [price]
constructs:
  - choice-satisfaction
  - choice-difficulty
  - diversity
  - {name: expertise, place: before}
