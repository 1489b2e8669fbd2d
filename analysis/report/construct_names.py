"""What the constructs and the arms are called in a report. Exports keep their plain names."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from analysis.engine import persons
from analysis.engine.results import Results
from analysis.stats.scoring import COMPOSITE
from surveys.design.bank import display_name


def name_of(construct: str) -> str:
    return _("Composite") if construct == COMPOSITE else display_name(construct)


def names_of(constructs: Iterable[str]) -> str:
    return ", ".join(map(name_of, constructs))


def place_name(place: str) -> str:
    names = {
        persons.BEFORE: _("before the lists"),
        persons.END: _("at the end"),
        persons.CHANGE: _("end minus before"),
    }
    return names[place]


def arm_header(results: Results) -> str:
    return _("Condition") if results.summary.has_factors else _("Algorithm")
