"""Opening and unblinding a study, and inviting people to it."""

import random
from collections.abc import Mapping

import pandas as pd
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core import progress
from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset, User
from blindtaste.core.storage.datasets import discarding_on_error, insert_rows
from blindtaste.core.storage.stored_tables import load_table, store_table
from panels.margins import Margins, read_margins
from panels.sampling import expected_effective_n
from surveys.arms import gaps
from surveys.building import checks, editing, rewording, sampling_frame
from surveys.design import references
from surveys.design.blueprint import Blueprint
from surveys.models import (
    Algorithm,
    Event,
    Kind,
    Participation,
    RankedList,
    Status,
    Stratum,
    Study,
    Tally,
    locks,
)
from surveys.models.fieldwork import new_pseudonym
from surveys.models.locks import LockedStudy
from surveys.models.schemas import Frozen, ListDetails
from surveys.models.study import new_token

POPULAR_RANKING_LENGTH = (
    1100  # ten rounds of the longest list, and the items that a person picked first
)


def require_ready(blueprint: Blueprint) -> None:
    if problems := checks.problems(blueprint):
        raise Refusal(" ".join(problem.text for problem in problems))


def require_lists(blueprint: Blueprint, people: pd.DataFrame) -> None:
    if lacking := gaps.people_lacking_lists(blueprint, people):
        others = _("%(count)s sampled people lack a full list: %(users)s.") % {
            "count": len(lacking),
            "users": some(lacking),
        }
        raise Refusal(next(iter(lacking.values())) + (f" {others}" if len(lacking) > 1 else ""))


def popular_ranking(blueprint: Blueprint) -> list[str]:
    if not (history := blueprint.study.dataset("history")):
        return blueprint.item_keys[:POPULAR_RANKING_LENGTH]
    counts = (
        load_table(history)
        .frame["item_id"]
        .value_counts()
        .reindex(blueprint.item_keys, fill_value=0)
    )
    return (
        counts.sort_values(ascending=False, kind="stable").index[:POPULAR_RANKING_LENGTH].tolist()
    )


def profile_cuts(blueprint: Blueprint, margins: Margins, used: list[str]) -> dict[str, list[float]]:
    """Answers are not known beforehand, so a number question needs its cut points from the
    researcher.
    """
    cuts = {}
    for name in used:
        if name in blueprint.profile and blueprint.profile[name].type.continuous:
            cuts[name] = blueprint.study.bands.get(name) or margins.implied_cuts(name)
            if not (cuts[name] and isinstance(cuts[name], list)):
                raise Refusal(_("Give cut points for “%(name)s” under bands.") % {"name": name})
    return cuts


def weighting_facts(blueprint: Blueprint, frame: sampling_frame.Frame | None) -> Frozen:
    """What the weights will need, checked now, while it can still be mended."""
    study, population = blueprint.study, blueprint.study.dataset("population")
    given = frame.given_margins if frame else read_margins(population, blueprint.profile)
    rake = frame.rake if frame else study.rake or list(given.counts)
    in_quotas = [name for quota in study.quotas for name in quota["when"]]
    cuts = profile_cuts(blueprint, given, [*study.strata, *rake, *in_quotas])
    cuts |= frame.cuts if frame else {}
    margins = (frame.margins if frame else {}) | given.banded(cuts)

    if problems := [
        *checks.quota_problems(blueprint, cuts),
        *checks.raking_on_arm_problems(study, rake),
    ]:
        raise Refusal(" ".join(problems))
    for name in rake:
        if name not in margins or not (
            name in blueprint.profile or (frame and name in frame.people)
        ):
            raise Refusal(
                _(
                    "To rake on “%(name)s”, it must be in the panel, or a profile question with "
                    "population counts."
                )
                % {"name": name}
            )
        known = (
            checks.profile_categories(blueprint, name, cuts)
            if name in blueprint.profile
            else margins[name]
        )
        if unknown := margins[name].keys() - set(known):
            raise Refusal(
                _("The population table names “%(value)s”, but “%(name)s” can be: %(values)s.")
                % {"value": some(unknown), "name": name, "values": some(known, 20)}
            )
    facts = Frozen(rake=rake, margins=margins, cuts=cuts)
    if frame:
        facts.sizes = frame.stratum_sizes()
        facts.attributes = list(frame.attributes.columns)
        facts.planned_n_eff = expected_effective_n(frame.strata, frame.targets, frame.importance)
    return facts


def first_wave(blueprint: Blueprint) -> tuple[sampling_frame.Frame, pd.DataFrame]:
    frame = sampling_frame.eligible(blueprint)
    frame.check()
    return frame, sampling_frame.first_of_each_stratum(
        frame.in_draw_order().frame, frame.first_wave.to_dict()
    )


def first_people(blueprint: Blueprint) -> tuple[sampling_frame.Frame | None, pd.DataFrame]:
    """With an open link there is no frame, and one person with no id stands for everyone."""
    return (None, pd.DataFrame({"user_id": [""]})) if blueprint.open_link else first_wave(blueprint)


def invite(study: LockedStudy, people: pd.DataFrame, wave: int, status: Status) -> None:
    strata = dict(study.cells.values_list("label", "pk"))
    attributes = people.drop(columns=["user_id", "email", "_stratum"], errors="ignore")
    rows = zip(
        people["user_id"].tolist(),
        people["email"].tolist() if "email" in people else [""] * len(people),
        people["_stratum"].map(strata).tolist(),
        attributes.to_dict("records") or [{}] * len(people),
        strict=True,
    )
    template = Participation(
        study=study,
        kind=Kind.counted_in(study),
        wave=wave,
        status=status,
        invited_at=timezone.now() if status == Status.INVITED else None,
    )
    names = ["user_id", "email", "stratum_id", "attributes", "token", "pseudonym"]
    insert_rows(template, names, ((*row, new_token(), new_pseudonym()) for row in rows))


def inputs_of(study: Study) -> str:
    """Changes with whatever opening reads: the settings, the panel, or a person who is erased."""
    erasures = Tally.objects.get(study=study).erasures
    panel = Dataset.objects.filter(panels=study.panel_id or 0).values_list("pk", "rows").first()
    return f"{study.revision}/{erasures}/{panel}"


def open_study(study: Study, user: User | None = None) -> list[str]:
    """Checks the study, freezes it and draws the first wave. Gives notes on the panel's columns.

    The slow part runs before the lock is taken.
    """
    editing.require_draft(study)
    blueprint, checked_inputs = Blueprint(study), inputs_of(study)
    require_ready(blueprint)
    frame, people = first_people(blueprint)
    progress.report(0.3)
    if not study.rehearsal_of_id:  # simulated people read no lists
        require_lists(blueprint, people)
    progress.report(0.6)
    frozen = weighting_facts(blueprint, frame)
    frozen.open_link = blueprint.open_link
    frozen.item_sources = blueprint.item_sources
    frozen.looks_logged = True
    ranking = popular_ranking(blueprint) if blueprint.with_source(Algorithm.Source.POPULAR) else []
    strata = strata_of(study, frame) if frame else []
    with discarding_on_error():
        snapshot = frame and store_table("frame", frame.in_draw_order())
        with editing.editing(study) as locked:
            if inputs_of(study) != checked_inputs:
                raise Refusal(_("The study was changed while it was being opened. Open it again."))
            study.list_length, study.frozen = blueprint.list_length, frozen
            study.state, study.opened_at = Study.State.OPEN, timezone.now()
            rewording.record_consent(study)
            references.settle(study)
            study.algorithms.filter(source=Algorithm.Source.POPULAR).update(ranking=ranking)
            for asked in blueprint.questions.values():
                study.questions.filter(pk=asked.question.pk).update(codes=asked.codes)
            if snapshot:
                study.datasets.add(snapshot)
                Stratum.objects.bulk_create(strata)
                invite(locked, people, 1, Status.INVITED)
            study.log(user, Event.Action.OPENED)
    return frame.attributes.notes if frame else []


def strata_of(study: Study, frame: sampling_frame.Frame) -> list[Stratum]:
    sizes: Mapping[str, int] = frame.strata.value_counts().to_dict()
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


def unblind(study: Study, user: User | None = None) -> None:
    with locks.changing(study):
        if study.state != Study.State.CLOSED:
            raise Refusal(
                _("“%(study)s” must be closed before it is unblinded.") % {"study": study.slug}
            )
        if not study.unblinded_at:
            study.unblinded_at = timezone.now()
            study.log(user, Event.Action.UNBLINDED)


def start_preview(study: Study) -> Participation:
    """A participation that counts nowhere, with the lists of somebody who has them all."""
    blueprint = Blueprint(study)
    require_ready(blueprint)
    personal = [
        arm
        for arm in blueprint.algorithms
        if any(ListDetails.of(d).personal for d in arm.datasets.all())
    ]
    chosen = random.sample(personal, min(len(personal), 1))
    users = list(
        RankedList.objects.filter(dataset__algorithms__in=chosen).values_list("user_id", flat=True)[
            :200
        ]
    ) or [""]
    candidates = pd.DataFrame({"user_id": users}).sample(frac=1)
    if study.arm_column and chosen:
        candidates[study.arm_column] = chosen[0].name
    lacking = gaps.people_lacking_lists(blueprint, candidates)
    if not (usable := [user_id for user_id in candidates["user_id"] if user_id not in lacking]):
        raise Refusal(next(iter(lacking.values())))
    if study.is_draft and blueprint.with_source(Algorithm.Source.POPULAR):
        ranking = popular_ranking(blueprint)
        with locks.changing(study):
            study.algorithms.filter(source=Algorithm.Source.POPULAR).update(ranking=ranking)
    attributes = (
        {study.arm_column: candidates[study.arm_column].iloc[0]}
        if study.arm_column in candidates
        else {}
    )
    return study.participations.create(kind=Kind.PREVIEW, user_id=usable[0], attributes=attributes)
