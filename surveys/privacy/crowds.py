"""Coarsening a study's panel attributes until at least five of its exported people share each."""

import json
from dataclasses import dataclass
from typing import Self

import pandas as pd

from panels import sampling
from panels.crowds import hide_in_crowds
from surveys.design.blueprint import Blueprint
from surveys.models import Kind, Status, Study


@dataclass
class Crowds:
    """The exported people and their coarsened attributes, both by participation id."""

    people: pd.DataFrame  # with each one's pseudonym, stored attributes and crowd
    hidden: pd.DataFrame  # a column per attribute that came from the panel

    @classmethod
    def of(cls, study: Study) -> Self:
        people = exported_people(study)
        # Only people who count have a weight, so they form crowds of their own.
        counted = (people["status"] == Status.COMPLETE) & (people["exclusion"] == "")
        hidden, crowds = hide_in_crowds(panel_attributes(study, people), counted.astype(int))
        people["crowd"] = crowds
        return cls(people, hidden)

    def by_pseudonym(self) -> pd.Series | None:
        """Each person's crowd; None if no attribute came from a panel."""
        if self.hidden.columns.empty:
            return None
        return self.people.set_index("pseudonym")["crowd"]

    def changes(self, blueprint: Blueprint) -> pd.DataFrame:
        """By participation id, the attributes to keep, as JSON. Profile answers stay."""
        texts = []
        for stored, coarsened in zip(
            self.people["attributes"], self.hidden.to_numpy(), strict=True
        ):
            kept = {name: value for name, value in stored.items() if name in blueprint.profile}
            kept.update(zip(self.hidden.columns, coarsened, strict=True))
            texts.append(json.dumps(kept))
        return pd.DataFrame({"attributes": texts}, self.people.index, dtype="str")


def exported_people(study: Study) -> pd.DataFrame:
    consented = study.participations.filter(kind=Kind.counted_in(study), consented_at__isnull=False)
    exported = consented.exclude(status=Status.WITHDRAWN)
    columns = ["pk", "pseudonym", "attributes", "stratum", "status", "exclusion"]
    return pd.DataFrame(exported.values_list(*columns), columns=columns).set_index("pk")


def panel_attributes(study: Study, people: pd.DataFrame) -> pd.DataFrame:
    """As text, and in bands where the weights use bands."""
    frozen = study.frozen
    # What the weights rest on is split first, and so loses least.
    in_order = dict.fromkeys([*study.strata, *frozen.rake, *frozen.attributes])
    names = [name for name in in_order if name in frozen.attributes]
    stored = people["attributes"].tolist()
    values = pd.DataFrame(stored, index=people.index, columns=names, dtype="str").fillna("")
    for name in frozen.cuts.keys() & names:
        numbers = pd.to_numeric(values[name], errors="coerce")
        values[name] = sampling.banded(numbers, frozen.cuts[name])
    return values
