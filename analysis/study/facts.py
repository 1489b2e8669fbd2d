"""What a report says of how the study was run, from its settings, its people and its audit log.

The facts travel in analysis.json, so they name no arm that is still blind.
"""

from datetime import datetime

import pandas as pd
from django.db.models import Count, QuerySet

from analysis.engine.facts import (
    CourseFacts,
    Departure,
    DesignFacts,
    FactorFacts,
    Facts,
    SampleFacts,
)
from analysis.models import Preregistration
from analysis.study import preregistration, targets
from analysis.study.collected import Collected
from analysis.study.exclusions import exclusion_facts
from blindtaste.core.texts import pick
from panels.bands import WITHHELD
from surveys.building import sampling_frame
from surveys.design import bank
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import looks
from surveys.models import Event, Participation, Question, Status, Study
from surveys.taking import closing

NAMING_ARMS = {"algorithms", "baseline", "factors"}


def facts_of(collected: Collected) -> Facts:
    return Facts(
        **dict(design_facts(collected.blueprint)),
        **dict(sample_facts(collected)),
        **dict(exclusion_facts(collected)),
        **dict(course_facts(collected.blueprint)),
    )


def design_facts(blueprint: Blueprint) -> DesignFacts:
    study = blueprint.study
    conditions = blueprint.conditions
    with_fixed_list = [arm.name for arm in conditions if arm.algorithm in blueprint.with_fixed_list]
    of_cards = [blueprint.presentation(arm) for arm in conditions if not arm.algorithm.is_outside]
    return DesignFacts(
        title=pick(study.title, study.language),
        design=study.design,
        blind=study.blind,
        double_blind=study.double_blind,
        simulated=study.simulated,
        true_effects=list(study.frozen.true_effects),
        same_lists=len(with_fixed_list) == len(conditions),
        some_lists_fixed=bool(with_fixed_list),
        # The team knows which they are, so their codes would be the key.
        fixed_lists=[] if study.blind else with_fixed_list,
        production_arms=bool(study.arm_column or study.frozen.arms_posted),
        list_length=blueprint.list_length,
        list_lengths=sorted({presentation.list_length for presentation in of_cards}),
        factors=factor_facts(blueprint),
        layouts=sorted({presentation.layout for presentation in of_cards}),
        choosing=sum(bool(presentation.choose) for presentation in of_cards),
        outside=len(conditions) - len(of_cards),
        shown=blueprint.screens_per_round,
        rounds=study.rounds,
        from_bank=worded_by_the_bank(blueprint),
        decides=bool(study.baseline),
        better_outcomes=study.better_outcomes,
    )


def factor_facts(blueprint: Blueprint) -> list[FactorFacts]:
    """Of the factors that vary, unless that is only the algorithm."""
    levels = pd.DataFrame([blueprint.levels_of(arm) for arm in blueprint.conditions_by_code])
    if len(levels.columns) < 2:
        return []
    sees_one = blueprint.screens_per_round == 1 and not blueprint.study.paired
    factors = []
    for name, column in levels.items():
        one_per_group = all(column.iloc[group].nunique() == 1 for group in blueprint.groups)
        between = sees_one or one_per_group
        factors.append(FactorFacts(name=str(name), levels=column.nunique(), between=between))
    return [factor for factor in factors if factor.levels > 1]


def worded_by_the_bank(blueprint: Blueprint) -> list[str]:
    """The constructs and the lone questions that use a sentence of the bank, each once."""
    sentences = bank.sentences()
    names = [
        asked.construct or asked.person_construct or asked.code
        for asked in blueprint.questions.values()
        if sentences.intersection(asked.wording.values())
    ]
    return list(dict.fromkeys(names))


def sample_facts(collected: Collected) -> SampleFacts:
    study = collected.study
    blueprint = collected.blueprint
    everyone = collected.everyone

    counts = head_counts(everyone)
    invited = counts[counts["status"] != Status.WAITING]
    if blueprint.takes_strangers:
        invited = invited.iloc[:0]
    wave_sizes = invited.groupby("wave")["people"].sum().tolist()
    labels = dict(study.cells.values_list("pk", "label"))
    by_stratum = invited.groupby("stratum")["people"].sum().rename(labels)

    # A filter on the production arm would name algorithms.
    filters = sampling_frame.impersonal_filters(study)
    filters = {name: values for name, values in filters.items() if name != study.arm_column}
    screening = [
        asked.code
        for asked in blueprint.questions.values()
        if asked.question.role == Question.Role.SCREENING
    ]
    posted_strata = targets.stratum_sizes(study) if blueprint.posted else {}
    return SampleFacts(
        open_link=blueprint.open_link,
        posted=blueprint.posted,
        rates=[(label, study.rate_in(label)) for label in sorted(posted_strata)],
        session=study.frozen.session,
        wait_days=study.wait_days,
        strata=study.strata,
        allocation=study.allocation,
        frame=study.eligible_people,
        filters=filters,
        skip_studies=study.skip_studies,
        rest_days=study.rest_days,
        only_with_lists=study.only_with_lists,
        screening=screening,
        quotas=bool(study.quotas),
        invited=sum(wave_sizes),
        waves=wave_sizes,
        invited_by_stratum=list(by_stratum.to_dict().items()),
        asked_for=study.frozen.asked_for,
        consented=int(counts["consented"].sum()),
        statuses=counts.groupby("status")["people"].sum().to_dict(),
        flags=completers_by_flag(collected.participants),
    )


def head_counts(everyone: QuerySet[Participation]) -> pd.DataFrame:
    """In one pass over the people."""
    keys = ["wave", "stratum", "status"]
    rows = everyone.values_list(*keys).annotate(Count("pk"), Count("consented_at"))
    return pd.DataFrame(rows, columns=[*keys, "people", "consented"])


def completers_by_flag(participants: pd.DataFrame) -> dict[str, int]:
    flags = participants.loc[participants["status"] == Status.COMPLETE, "flags"]
    return flags[flags != ""].str.split("|").explode().value_counts().to_dict()


def course_facts(blueprint: Blueprint) -> CourseFacts:
    study = blueprint.study
    registration = Preregistration.objects.filter(study=study).first()
    events_by_action = dict(study.events.values_list("action").annotate(Count("pk")))
    return CourseFacts(
        interim=study.state != Study.State.CLOSED,
        opened=iso_date(study.opened_at),
        closed=iso_date(study.closed_at),
        closed_because=closing.closed_because(study),
        reopened=events_by_action.get(Event.Action.REOPENED, 0),
        wording_fixes=events_by_action.get(Event.Action.WORDING, 0),
        direction_changes=events_by_action.get(Event.Action.DIRECTION, 0),
        changed_settings=changed_settings(study),
        watch=looks.standing(study),
        looks=looks.by_people(study).count(),
        looks_logged=study.frozen.looks_logged,
        registered=iso_date(registration.created_at) if registration else None,
        departures=departures_from(registration, blueprint) if registration else [],
    )


def departures_from(registration: Preregistration, blueprint: Blueprint) -> list[Departure]:
    """While the study is blind, without the values that would name algorithms or levels."""
    departures = preregistration.departures(registration, blueprint)
    for departure in departures:
        if blueprint.study.blind and departure.key in NAMING_ARMS:
            departure.registered = WITHHELD
            departure.actual = WITHHELD
    return departures


def iso_date(moment: datetime | None) -> str | None:
    return moment.date().isoformat() if moment else None


def changed_settings(study: Study) -> list[str]:
    """Their names, each once, from lines of the log such as "close_after: 30 → 12, quotas"."""
    log = study.events.filter(action=Event.Action.SETTINGS).order_by("pk")
    names = []
    for line in log.values_list("detail", flat=True):
        for change in line.split(", "):
            name, _colon, _values = change.partition(":")
            names.append(name)
    return list(dict.fromkeys(names))
