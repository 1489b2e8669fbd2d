# People open and read articles, and choose up to three to keep. Two days later they get new ones.
# The shape follows Kasangu et al.
slug: open-and-read
title: What would you read today?
item_kind: article
catalogue: data/books-in-detail.csv
media: data/media
layout: list
design: between
algorithms:
  - {name: bestsellers, lists: data/phases.csv}
  - {name: all-shelves, lists: data/phases.csv}
list_length: 6
choose: [0, 3]
repeat: {people: same, days: 2}
instructions: Open any that interest you, and read for as long as you like.
constructs: [satisfaction, diversity]
