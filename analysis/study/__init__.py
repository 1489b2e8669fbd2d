"""The only part of the analysis that reads a study's rows."""
