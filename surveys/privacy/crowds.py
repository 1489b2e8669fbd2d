"""Coarsening a study's panel attributes until at least five of its exported people share each."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import pandas as pd

from blindtaste.core import batches
from panels import sampling
from panels.bands import WITHHELD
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

    def store(self, blueprint: Blueprint) -> None:
        """Answers to profile questions stay. People who are not exported keep no attributes."""
        study = blueprint.study
        ids_by_attributes = defaultdict(list)  # so that people who are alike take one UPDATE
        each_person = zip(self.people["attributes"].items(), self.hidden.to_numpy(), strict=True)
        for (pk, stored), coarsened in each_person:
            kept = {name: value for name, value in stored.items() if name in blueprint.profile}
            kept.update(zip(self.hidden.columns, coarsened, strict=True))
            ids_by_attributes[tuple(kept.items())].append(pk)

        study.participations.update(attributes={})
        for pairs, ids in ids_by_attributes.items():
            attributes = dict(pairs)
            changes: dict[str, object] = {"attributes": attributes}
            if any(attributes.get(name) == WITHHELD for name in study.strata):
                changes["stratum"] = None  # its label would give the value back
            for batch in batches.in_batches(ids):
                study.participations.filter(pk__in=batch).update(**changes)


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
