"""The page of offline measures and A/B outcomes, which needs no answers."""

from analysis.engine.results import Results
from analysis.report.blocks import Section, with_content
from analysis.report.sections import OFFLINE_PAGE


def sections(results: Results) -> list[Section]:
    return with_content(make_section(results) for make_section in OFFLINE_PAGE)
