# One list, explained in one of three styles, with an attitude asked beforehand as a moderator.
slug: explanation-styles
title: Why these books?
catalogue: data/books.csv
media: data/media
design: between
algorithms:
  - {name: by-content, lists: data/explanations.csv, levels: {style: content}}
  - {name: by-example, lists: data/explanations.csv, levels: {style: example}}
  - {name: by-crowd, lists: data/explanations.csv, levels: {style: crowd}}
constructs:
  - transparency
  - trust
  - name: faith-in-machines
    place: before
    questions:
      - {code: faith_1, text: Software usually knows what I will like.}
      - {code: faith_2, text: "I am wary of advice from a computer.", reversed: true}
