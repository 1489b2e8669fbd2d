# Three rounds of poster grids. What a person chooses, and a slider, steer their next round.
# The shape follows Dokoupil et al., "Looks can be deceiving". It needs server.py: see README.md.
slug: steered-rounds
title: Find books in three rounds
catalogue: data/books.csv
media: data/media
design: between
algorithms:
  - {name: cautious, endpoint: "http://127.0.0.1:8790/recommend/cautious"}
  - {name: bold, endpoint: "http://127.0.0.1:8790/recommend/bold"}
preferences: {count: 3}
rounds: 3
round_by_round: true
choose: [1, 3]
constructs: [satisfaction]
questions:
  - code: variety
    type: slider
    text: If you got further {items}, how should they be?
    choices: [More of the same, Something different]
    minimum: 0
    maximum: 100
