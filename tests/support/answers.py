"""Simulated answers as DataFrames, for the analysis with no database."""

import pandas as pd

from analysis.report.document import Document


def questions(*constructs, low=1, high=5):
    """One question per construct, with the construct's name."""
    return pd.DataFrame({"question": constructs, "construct": constructs, "min": low, "max": high})


def within(construct="liking", **answers):
    """Each keyword is an algorithm, with everyone's answers in one order."""
    rows = [
        (f"p{n}", name, construct, value)
        for name, values in answers.items()
        for n, value in enumerate(values)
    ]
    return pd.DataFrame(rows, columns=["participant", "algorithm", "question", "value"])


def text_of(results):
    return " ".join(Document(results).html().decode().replace("&#x27;", "'").split())
