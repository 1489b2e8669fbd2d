"""Charts as SVG, a module per kind.

Each is a small panel that reads on a phone, and colour is never the only clue. Lengths are in
pixels, and y runs downwards.
"""
