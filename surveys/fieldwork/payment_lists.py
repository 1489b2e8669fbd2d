"""The lists that go to whoever pays, and that come back as the record of who was paid."""

import csv
from collections.abc import Iterable
from decimal import Decimal

import pandas as pd
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, shortened
from blindtaste.core.tables.csv_text import unescaped
from blindtaste.core.tables.sources import Source
from surveys.fieldwork.rewards import (
    NAME,
    People,
    earners,
    require_bonus,
)
from surveys.models import Study


def payment_list(study: Study, people: People) -> pd.DataFrame:
    """Each person's id, and the amount that their consent page promised.

    Prolific itself pays the reward of whoever is approved, so there the ids stand alone.
    """
    amounts = amount_list(people.values_list(NAME, "promised"))
    return amounts[["participant_id"]] if study.platform == Study.Platform.PROLIFIC else amounts


def bonus_list(study: Study, people: People) -> pd.DataFrame:
    require_bonus(study)
    bonuses = people.values_list(NAME, "bonus_paid")
    return amount_list((name, recorded or study.bonus) for name, recorded in bonuses)


def amount_list(amounts: Iterable[tuple[str, Decimal | None]]) -> pd.DataFrame:
    lines = sorted((name, f"{amount or 0:.2f}") for name, amount in amounts)
    return pd.DataFrame(lines, columns=["participant_id", "amount"], dtype="str")


def names_in(source: Source, study: Study) -> list[str]:
    """The first column of a payment list. All in it must be owed a reward, or have been paid."""
    first_cells = {}  # by row number
    for number, cells in enumerate(csv.reader(source.text().splitlines()), 1):
        if any(cells):
            first_cells[number] = cells[0].strip()
    names = unescaped(pd.Series(first_cells, dtype="str"))
    known = set(earners(study).values_list(NAME, flat=True))
    for number, name in names.items():
        if name not in known:
            text = _("“%(value)s” is not owed a reward in this study.")
            cause = text % {"value": shortened(name)}
            located = _("%(file)s, row %(row)s: %(cause)s")
            raise Refusal(located % {"file": source.name, "row": number, "cause": cause})
    return names.tolist()
