"""Turns results into words, tables and charts, in the active language."""
