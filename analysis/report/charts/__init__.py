"""Charts. `plots` says what each shows, and a module per kind describes that in Altair.

Each is a small panel that reads on a phone, and colour is never the only clue. Only `drawing` loads
the kinds' modules, since Altair and its renderer take seconds to start.
"""
