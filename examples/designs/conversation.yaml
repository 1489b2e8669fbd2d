# People use one of two conversational recommenders of your own, and come back for the questions.
# The shape follows CRS-Que. It needs server.py: see README.md.
slug: conversation
title: Ask for a book
item_kind: book
design: between
algorithms:
  - {name: brief, page: "http://127.0.0.1:8790/chat/a"}
  - {name: chatty, page: "http://127.0.0.1:8790/chat/b"}
constructs: [satisfaction, trust, intention-to-use]
