"""Drawing the first wave."""

from typing import NamedTuple

import pandas as pd
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from surveys.arms import gaps
from surveys.building import draw_order, sampling_frame
from surveys.building.sampling_frame import Frame
from surveys.design.blueprint import Blueprint
from surveys.models import Participation, Stratum, Study
from surveys.taking import series


class FirstWave(NamedTuple):
    frame: Frame | None
    people: pd.DataFrame


def first_wave(blueprint: Blueprint) -> FirstWave:
    """Where no sample is drawn there is no frame. One person with no id then stands for all."""
    study = blueprint.study
    if study.is_later_session and not blueprint.open_link:
        return FirstWave(None, as_people(series.completers_of(study.previous_id)))
    if not blueprint.draws_sample:
        return FirstWave(None, pd.DataFrame({"user_id": [""]}))
    frame = sampling_frame.eligible(blueprint)
    frame.check()
    ordered = frame.in_draw_order().frame
    people = draw_order.first_of_each_stratum(ordered, frame.first_wave.to_dict())
    return FirstWave(frame, people)


def as_people(participations: QuerySet[Participation]) -> pd.DataFrame:
    """A row each, with the user id and the attributes."""
    pairs = participations.values_list("user_id", "attributes")
    records = [attributes | {"user_id": user_id} for user_id, attributes in pairs]
    return pd.DataFrame(records) if records else pd.DataFrame(columns=["user_id"])


def require_lists(blueprint: Blueprint, people: pd.DataFrame) -> None:
    lacking = gaps.people_lacking_lists(blueprint, people)
    if not lacking:
        return
    first_reason = next(iter(lacking.values()))
    if len(lacking) == 1:
        raise Refusal(first_reason)
    text = _("%(count)s sampled people lack a full list: %(users)s.")
    summary = text % {"count": len(lacking), "users": some(lacking)}
    raise Refusal(f"{first_reason} {summary}")


def strata_of(study: Study, frame: Frame) -> list[Stratum]:
    """The study's strata as they stand after the first wave, not yet saved."""
    sizes = frame.strata.value_counts().to_dict()
    return [
        Stratum(
            study=study,
            label=label,
            population=sizes[label],
            drawn=drawn,
            target=int(frame.targets[label]),
        )
        for label, drawn in frame.first_wave.items()
    ]
