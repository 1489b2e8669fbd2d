"""What the constructs are called in a report. Exports keep their plain names."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from analysis.stats.scoring import COMPOSITE
from surveys.design.bank import display_name


def name_of(construct: str) -> str:
    return _("Composite") if construct == COMPOSITE else display_name(construct)


def names_of(constructs: Iterable[str]) -> str:
    return ", ".join(map(name_of, constructs))
