# People open and read articles, and choose up to three to keep.
# The shape follows the first phase of Kasangu et al.
slug: open-and-read
title: What would you read today?
item_kind: article
catalogue: data/books-in-detail.csv
media: data/media
layout: list
design: between
algorithms:
  - {name: bestsellers, lists: data/lists.csv}
  - {name: all-shelves, lists: data/lists.csv}
list_length: 6
choose: [0, 3]
instructions: Open any that interest you, and read for as long as you like.
constructs: [satisfaction, diversity]
