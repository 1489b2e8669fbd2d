"""The only part of the analysis that reads a study's rows.

Start at `run`. It takes what a study has `collected`, makes the engine's `inputs` of it, and adds
the `evaluation` of the study's files to the results.
"""
