"""Answers from files and DataFrames, read into checked tables. No Django."""
