# Asks the shop's users about the list that they were really shown.
slug: shop-1
series: shop
title: How are our suggestions?
item_kind: book
catalogue: books.csv
algorithms:
  - {name: live, lists: api}
double_blind: false
constructs: [satisfaction]
sample:
  strata: [plan]
  rate: 0.5
  rates: {premium: 1}
embed_in: [http://localhost:8791]
export_user_ids: true
