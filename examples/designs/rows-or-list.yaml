# The same 25 books as one list or as five labelled rows. People choose one.
# The shape follows Starke et al. (2023).
slug: rows-or-list
title: Pick a book for the weekend
catalogue: data/books.csv
media: data/media
colour: "#0f766e"
design: between
algorithms:
  - {name: by-genre, lists: data/shelves.csv}
factors:
  layout:
    list: {layout: list}
    rows: {layout: rows}
choose: 1
constructs: [choice-satisfaction, choice-difficulty]
