"""A module per section, each with a function `section` that makes it from the results.

To add a section, write its module and give it a place in a list here. Two are placed by the
document itself: `construct`, once for each verdict, and `flow`, where there are no figures yet.
"""

from analysis.report.sections import (
    answers,
    behaviour,
    choices,
    curves,
    drivers,
    items,
    links,
    measurement,
    offline_measures,
    outcomes,
    overlap,
    paper,
    persons,
    scorecard,
    sides,
    subgroups,
    threats,
    weights,
)

# Below the verdicts, in this order.
DETAILS = [
    scorecard.section,
    links.section,
    outcomes.section,
    sides.section,
    items.section,
    choices.section,
    answers.section,
    persons.section,
    weights.section,
    subgroups.section,
    measurement.section,
    drivers.section,
    threats.section,
    behaviour.section,
    paper.section,
]

OFFLINE_PAGE = [
    offline_measures.section,
    overlap.section,
    curves.section,
    outcomes.section,
]
