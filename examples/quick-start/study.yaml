slug: books
title: Which books would you read?
item_kind: book
algorithms:
  - {name: bestsellers, lists: bestsellers.csv}
  - {name: hidden-gems, lists: hidden-gems.csv}
constructs: [satisfaction, novelty, serendipity, trust]
