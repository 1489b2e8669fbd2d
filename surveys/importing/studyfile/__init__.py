"""A study as a YAML file. docs/study-file.md describes the format."""
