"""Where lists come from: a module per source."""
