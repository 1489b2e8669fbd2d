"""A study's tables and results as files for other programs."""
