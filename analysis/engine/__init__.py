"""The one analysis: tables of answers in, results out. No Django."""
