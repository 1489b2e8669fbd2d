"""Why completers were left out, and how much the team knew of the results when it decided."""

from collections import Counter

from analysis.engine.facts import ExclusionFacts
from analysis.study.collected import Collected
from surveys.fieldwork import looks
from surveys.models import Event, Question, Status, Study
from surveys.taking.flow import OVER_CAPACITY

ATTENTION_FLAG = "attention"
# How much the team knew. These words are part of the causes in analysis.json.
UNSEEN = "unseen"
SEEN = "seen"
UNBLINDED = "unblinded"


def exclusion_facts(collected: Collected) -> ExclusionFacts:
    return ExclusionFacts(
        exclude_on=rules_in_force(collected), exclusions=people_by_cause(collected)
    )


def rules_in_force(collected: Collected) -> list[str]:
    """The flags that exclude someone. Nobody can fail an attention check that is not asked."""
    questions = collected.blueprint.questions.values()
    has_check = any(asked.question.role == Question.Role.ATTENTION for asked in questions)
    return [flag for flag in collected.study.exclude_on if has_check or flag != ATTENTION_FLAG]


def people_by_cause(collected: Collected) -> dict[str, int]:
    """Counts the completers who were excluded, and those who were put back against a rule."""
    participants = collected.participants
    completers = participants[participants["status"] == Status.COMPLETE]
    excluding_flags = set(collected.study.exclude_on)
    known_by_pseudonym = last_changes_by_hand(collected.study)
    counts: Counter[str] = Counter()
    columns = [completers[name].tolist() for name in ["participant", "exclusion", "flags"]]
    for pseudonym, reason, flags in zip(*columns, strict=True):
        breaks_a_rule = not excluding_flags.isdisjoint(flags.split("|"))
        known = known_by_pseudonym.get(pseudonym)
        if known is None:
            cause = "by rule" if breaks_a_rule else OVER_CAPACITY
            # Even a 0 gives the cause its place in the order that analysis.json has them in.
            counts[cause] += 1 if reason else 0
        elif reason:
            counts[f"by hand, {known}"] += 1
        elif breaks_a_rule:
            counts[f"put back, {known}"] += 1
    return {cause: count for cause, count in counts.items() if count}


def last_changes_by_hand(study: Study) -> dict[str, str]:
    """By pseudonym: how much the team knew when it last excluded that person, or put them back."""
    actions = [
        Event.Action.EXCLUDED,
        Event.Action.RESTORED,
        Event.Action.LOOKED,
        Event.Action.READ,
        Event.Action.UNBLINDED,
    ]
    log = study.events.filter(action__in=actions).exclude(detail=looks.AUTOMATIC).order_by("pk")
    automatic_reasons = {*study.exclude_on, OVER_CAPACITY}
    known = UNSEEN
    known_by_pseudonym = {}
    for action, user, detail in log.values_list("action", "user", "detail"):
        if action == Event.Action.UNBLINDED:
            known = UNBLINDED
        elif action in {Event.Action.LOOKED, Event.Action.READ}:
            if known == UNSEEN:
                known = SEEN
        else:
            pseudonym, _colon, reasons = detail.partition(": ")
            automatic = not user and automatic_reasons.issuperset(reasons.split(", "))
            if not automatic:
                known_by_pseudonym[pseudonym] = known
    return known_by_pseudonym
