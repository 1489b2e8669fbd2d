# Twelve weekly sessions of listening to personal lists, with an attitude asked before and after each.
# The shape follows Porcaro et al.
slug: listening-sessions
title: Tunes picked for you
item_name: [tune, tunes]
catalogue: data/tunes.csv
media: data/media
design: between
algorithms:
  - {name: near, similar: data/near.csv, levels: {diversity: low}}
  - {name: far, similar: data/far.csv, levels: {diversity: high}}
preferences: {count: 2}
list_length: 4
repeat: {people: same, days: 7, times: 11}
constructs:
  - satisfaction
  - name: openness
    place: [before, end]
    questions:
      - {code: open_1, text: I go looking for music that is new to me.}
      - {code: open_2, text: I would rather stay with the music that I know., reversed: true}
