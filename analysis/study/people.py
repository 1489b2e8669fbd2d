"""The tables of a study's participants, and of the population that they stand for."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast, Left

from analysis.engine.inputs import BOOKKEEPING
from analysis.study import fetching, targets
from panels import sampling
from panels.bands import WITHHELD
from surveys.design.blueprint import Blueprint
from surveys.models import Participation, Status, Study

STRATUM = "stratum"
ACROSS_ARMS = "stratum_across_arms"  # the stratum with its production arm left out
OWN_COLUMNS = {
    *BOOKKEEPING,
    STRATUM,
    ACROSS_ARMS,
    "mode",
    "language",
    "algorithm",
    "position",
    "left",
    "right",
}
PERSON_FIELDS = [
    "pk",
    "pseudonym",
    "attributes",
    "stratum__label",
    "status",
    "step",
    "exclusion",
    "flags",
    "mode",
    "language",
    "consent_version",
    "consented_on",
    "seconds",
    "notes",
]


def attribute_column(attribute: str) -> str:
    """An attribute's name in the tables, where `weight` or `status` would clash with our own."""
    return f"panel_{attribute}" if attribute in OWN_COLUMNS else attribute


def band_column(attribute: str) -> str:
    return f"{attribute}_band"


def category_column(study: Study, attribute: str) -> str:
    """The column with an attribute's categories: its bands, if it is a number that was cut."""
    if attribute in study.frozen.cuts:
        return band_column(attribute)
    return attribute_column(attribute)


def consenting(everyone: QuerySet[Participation]) -> pd.DataFrame:
    """A row per person who consented and has not withdrawn, indexed by id, in pseudonyms' order."""
    consented = everyone.exclude(consented_at=None).exclude(status=Status.WITHDRAWN)
    # Only the day is read: a time of day could be matched with a platform's log.
    day = Left(Cast("consented_at", TextField()), len("2000-01-31"))
    consented = consented.annotate(consented_on=day)
    return fetching.whole(consented, PERSON_FIELDS).sort_values("pseudonym").set_index("pk")


def participants_table(blueprint: Blueprint, people: pd.DataFrame) -> pd.DataFrame:
    """A row for each of the `consenting` people: their attributes, then how they took part."""
    study = blueprint.study
    people = people.reset_index(drop=True)
    participants = attributes_of(blueprint, people)
    participants.insert(0, "participant", people["pseudonym"].astype("str"))

    # In a study with a panel, only anonymising takes a person's stratum away.
    no_stratum = WITHHELD if study.results_final and not blueprint.open_link else ""
    strata = people["stratum__label"].fillna(no_stratum).astype("str")
    if targets.strata_cross_arms(study):
        participants[ACROSS_ARMS] = targets.strata_across_arms(study, strata)

    return participants.assign(
        included=(people["status"] == Status.COMPLETE) & (people["exclusion"] == ""),
        stratum=strata,
        status=people["status"].astype("str"),
        weight=np.nan,  # an export fills it in from the results
        mode=people["mode"].astype("str"),
        language=people["language"].astype("str"),
        flags=people["flags"].map("|".join).astype("str"),
        exclusion=people["exclusion"].astype("str"),
        consent_version=people["consent_version"].astype("Int64"),
        consented_on=people["consented_on"].astype("str"),
        seconds=people["seconds"].astype(float),
    )


def attributes_of(blueprint: Blueprint, people: pd.DataFrame) -> pd.DataFrame:
    """A column of text for each attribute from the panel or the profile, and for its bands."""
    study = blueprint.study
    stored = people["attributes"].tolist()
    columns = {}
    for name in [*study.frozen.attributes, *blueprint.profile]:
        columns[name] = [person.get(name, "") for person in stored]
    attributes = pd.DataFrame(columns, people.index, dtype="str")

    for name, cuts in study.frozen.cuts.items():
        if study.results_final and name in study.frozen.attributes:
            bands = attributes[name]  # anonymising has put the bands in place of the numbers
        else:
            bands = sampling.banded(pd.to_numeric(attributes[name], errors="coerce"), cuts)
        attributes[band_column(name)] = bands

    # A person's production arm is an algorithm's name, which would be the key to the codes.
    if study.blind or study.arm_column not in study.frozen.rake:
        attributes = attributes.drop(columns=study.arm_column, errors="ignore")
    return attributes.rename(columns=attribute_column)


def population_table(study: Study) -> pd.DataFrame:
    """A row per variable and category, with the number of people in it."""
    margins: dict[str, Mapping[str, float]] = {STRATUM: targets.stratum_sizes(study)}
    for attribute, margin in study.frozen.margins.items():
        margins[category_column(study, attribute)] = margin
    if targets.strata_cross_arms(study):
        margins[ACROSS_ARMS] = targets.sizes_across_arms(study)

    rows = []
    for variable, counts in margins.items():
        rows += [(variable, category, counts[category]) for category in sampling.in_order(counts)]
    population = pd.DataFrame(rows, columns=["variable", "category", "count"])
    whole_numbers = (population["count"] % 1 == 0).all()
    return population.astype({"count": int}) if whole_numbers else population
