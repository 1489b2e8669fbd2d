"""The methods paragraph: what was really done, from the study's settings, counts and audit log."""

from analysis.engine.results import Results
from analysis.report.methods import course, design, estimation, exclusions, measures, sample

PARTS = [
    design.sentences,
    sample.sentences,
    course.sentences,
    exclusions.sentences,
    measures.sentences,
    estimation.sentences,
]


def paragraph(results: Results) -> str:
    return " ".join(sentence for part in PARTS for sentence in part(results))
