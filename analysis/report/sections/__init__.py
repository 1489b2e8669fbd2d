"""A module per section, each with a function `section` that makes it from the results.

To add a section, write its module and give it a place in a list here. Three are placed by the
document itself: `decision`, `construct` for each verdict, and `flow` while there are no figures.
"""

from analysis.report.sections import (
    answers,
    behaviour,
    choices,
    curves,
    items,
    links,
    measurement,
    moderators,
    offline_measures,
    outcomes,
    overlap,
    paper,
    paths,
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
    paths.section,
    moderators.section,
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
