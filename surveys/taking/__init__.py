"""A participant's way through a study. Web servers run it, so it needs no pandas."""
