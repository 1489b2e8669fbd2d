"""Turns results into words, tables and charts, in the reader's language.

`document` puts the report together from `sections/`. A section reads the result tables as typed
`rows`, writes their figures with `numbers` and `charts/`, and gives `blocks` to the templates.
"""
