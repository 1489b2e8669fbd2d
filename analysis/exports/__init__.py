"""A study's tables and results as files for other programs.

`tables` says which tables an export has, `formats` makes files of them, and `folders` writes those.
"""
