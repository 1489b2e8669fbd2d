# People use one of two conversational recommenders of your own, and come back for the questions.
# The shape follows CRS-Que. It needs server.py: see README.md.
slug: conversation
title: Ask for a book
item_kind: book
design: between
algorithms:
  - {name: brief, page: "http://127.0.0.1:8790/chat/a"}
  - {name: chatty, page: "http://127.0.0.1:8790/chat/b"}
constructs:
  - name: satisfaction
    questions:
      - {code: pleased, text: I am pleased with how the conversation went.}
      - {code: found, text: The assistant helped me to find a book that I would read.}
      - {code: wasted, text: Talking to it was a waste of my time., reversed: true}
  - name: understanding
    questions:
      - {code: understood, text: The assistant understood what I was asking for.}
      - {code: repeated, text: I had to repeat or reword my wishes., reversed: true}
