"""What a report says of how the study was run, from its settings, its people and its audit log.

The facts travel in analysis.json, so they name no arm that is still blind.
"""

from collections import Counter

from django.db.models import Count

from analysis.engine.facts import CourseFacts, DesignFacts, ExclusionFacts, Facts, SampleFacts
from analysis.study.collected import Collected
from blindtaste.core.texts import pick
from surveys.building import sampling_frame
from surveys.design import bank
from surveys.design.questions.asked import Asked
from surveys.fieldwork import looks
from surveys.models import Event, Question, Status, Study
from surveys.taking import closing
from surveys.taking.flow import OVER_CAPACITY

Action = Event.Action


def design_facts(collected: Collected) -> DesignFacts:
    study, blueprint = collected.study, collected.blueprint
    fixed = [algorithm.name for algorithm in blueprint.with_fixed_list]
    banked = bank.sentences()
    from_bank = [
        asked
        for asked in blueprint.questions.values()
        if banked.intersection(asked.wording.values())
    ]
    return DesignFacts(
        title=pick(study.title, study.language),
        design=study.design,
        blind=study.blind,
        double_blind=study.double_blind,
        simulated=study.simulated,
        true_effects=list(study.frozen.true_effects),
        same_lists=len(fixed) == len(blueprint.algorithms),
        some_lists_fixed=bool(fixed),
        fixed_lists=[]
        if study.blind
        else fixed,  # the team knows which they are, so their codes would be the key
        production_arms=bool(study.arm_column),
        list_length=blueprint.list_length,
        shown=blueprint.screens_per_round,
        rounds=study.rounds,
        from_bank=list(dict.fromkeys(asked.construct or asked.code for asked in from_bank)),
        better_outcomes=study.better_outcomes,
    )


def sample_facts(collected: Collected) -> SampleFacts:
    study, everyone = collected.study, collected.everyone
    statuses = dict(everyone.values_list("status").annotate(Count("pk")))
    invited = (
        everyone.none()
        if collected.blueprint.open_link
        else everyone.exclude(status=Status.WAITING)
    )
    waves = [
        count for _wave, count in invited.values_list("wave").annotate(Count("pk")).order_by("wave")
    ]
    by_stratum = (
        invited.exclude(stratum=None)
        .values_list("stratum__label")
        .annotate(Count("pk"))
        .order_by("stratum")
    )
    finished = collected.participants[collected.participants["status"] == Status.COMPLETE]
    return SampleFacts(
        open_link=collected.blueprint.open_link,
        strata=study.strata,
        allocation=study.allocation,
        frame=study.eligible_people,
        filters={
            name: wanted
            for name, wanted in sampling_frame.impersonal_filters(study).items()
            if name != study.arm_column
        },
        skip_studies=study.skip_studies,
        rest_days=study.rest_days,
        only_with_lists=study.only_with_lists,
        screening=[asked.code for asked in questions_for(collected, Question.Role.SCREENING)],
        quotas=bool(study.quotas),
        invited=sum(waves),
        waves=waves,
        invited_by_stratum=list(by_stratum),
        asked_for=study.frozen.asked_for,
        consented=everyone.exclude(consented_at=None).count(),
        statuses=statuses,
        flags=finished["flags"]
        .str.split("|")
        .explode()
        .value_counts()
        .drop("", errors="ignore")
        .to_dict(),
    )


def questions_for(collected: Collected, role: str) -> list[Asked]:
    return [
        asked for asked in collected.blueprint.questions.values() if asked.question.role == role
    ]


def last_changes_by_hand(study: Study) -> dict[str, str]:
    """By pseudonym: how much the team knew when it last excluded that person, or undid their
    exclusion.
    """
    known, changes = "unseen", {}
    actions = [Action.EXCLUDED, Action.RESTORED, Action.LOOKED, Action.READ, Action.UNBLINDED]
    log = study.events.filter(action__in=actions).exclude(detail=looks.AUTOMATIC).order_by("pk")
    for action, user, detail in log.values_list("action", "user", "detail"):
        pseudonym, _colon, reason = detail.partition(": ")
        if action == Action.UNBLINDED:
            known = "unblinded"
        elif action in {Action.LOOKED, Action.READ}:
            known = "seen" if known == "unseen" else known
        elif user or not set(reason.split(", ")) <= {*study.exclude_on, OVER_CAPACITY}:
            changes[pseudonym] = known
    return changes


def exclusion_facts(collected: Collected) -> ExclusionFacts:
    study, people = collected.study, collected.participants
    finished = people[people["status"] == Status.COMPLETE]
    by_hand = last_changes_by_hand(study)
    counts: Counter[str] = Counter()
    for pseudonym, reason, flags in zip(
        finished["participant"], finished["exclusion"], finished["flags"], strict=True
    ):
        breaks_a_rule = not set(study.exclude_on).isdisjoint(flags.split("|"))
        if pseudonym not in by_hand:
            counts["by rule" if breaks_a_rule else OVER_CAPACITY] += bool(reason)
        elif reason:
            counts[f"by hand, {by_hand[pseudonym]}"] += 1
        elif breaks_a_rule:
            counts[f"put back, {by_hand[pseudonym]}"] += 1
    has_check = bool(questions_for(collected, Question.Role.ATTENTION))
    return ExclusionFacts(
        exclude_on=[flag for flag in study.exclude_on if flag != "attention" or has_check],
        exclusions=dict(+counts),
    )


def course_facts(study: Study) -> CourseFacts:
    counts = dict(study.events.values_list("action").annotate(Count("pk")))
    changed = (
        study.events.filter(action=Action.SETTINGS).order_by("pk").values_list("detail", flat=True)
    )
    return CourseFacts(
        interim=study.state != Study.State.CLOSED,
        opened=study.opened_at.date().isoformat() if study.opened_at else None,
        closed=study.closed_at.date().isoformat() if study.closed_at else None,
        closed_because=closing.closed_because(study),
        reopened=counts.get(Action.REOPENED, 0),
        wording_fixes=counts.get(Action.WORDING, 0),
        direction_changes=counts.get(Action.DIRECTION, 0),
        changed_settings=list(
            dict.fromkeys(
                change.partition(":")[0] for line in changed for change in line.split(", ")
            )
        ),
        watch=looks.standing(study),
        looks=looks.by_people(study).count(),
        looks_logged=study.frozen.looks_logged,
    )


def facts_of(collected: Collected) -> Facts:
    return Facts(
        **dict(design_facts(collected)),
        **dict(sample_facts(collected)),
        **dict(exclusion_facts(collected)),
        **dict(course_facts(collected.study)),
    )
