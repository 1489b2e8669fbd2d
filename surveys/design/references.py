"""Settings that name a question's answers: screening, checks, conditions, quotas, and choices with
a special place.

They hold ids, never labels. A scale point's id is its number. A choice's id is its wording in the
main language, which opening fixes for good; until then `following` moves the settings along with
every edit.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from difflib import SequenceMatcher, get_close_matches
from itertools import combinations
from typing import Any

from blindtaste.core.errors import Refusal
from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.models import Question, Study
from surveys.models.locks import LockedStudy

Rename = Callable[
    [str, str], str
]  # from a question's code and one of its answers, to that answer's new name
Renamings = Mapping[str, Mapping[str, str]]  # by question's code: old id to new id
OWN_ANSWERS = ["accept", "last", "exclusive"]


def by_table(renamings: Renamings) -> Rename:
    return lambda code, answer: renamings.get(code, {}).get(answer, answer)


def of_question(question: Question, rename: Rename) -> dict[str, Any]:
    """The question's settings that name answers, by field, with each answer renamed."""

    def renamed(code: str, answers: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(rename(code, answer) for answer in answers))

    own = {name: renamed(question.code, getattr(question, name)) for name in OWN_ANSWERS}
    return own | {
        "show_if": {code: renamed(code, answers) for code, answers in question.show_if.items()}
    }


def of_quotas(quotas: Sequence[dict[str, Any]], rename: Rename) -> list[dict[str, Any]]:
    return [
        quota | {"when": {code: rename(code, answer) for code, answer in quota["when"].items()}}
        for quota in quotas
    ]


def to_ids(blueprint: Blueprint) -> Rename:
    """What cannot be told stays as it was typed, for the checks to name."""

    def rename(code: str, answer: str) -> str:
        if asked := blueprint.questions.get(code):
            with suppress(Refusal):
                return asked.type.id_of(asked, answer)
        return answer

    return rename


def corrected_choices(study: Study) -> Renamings:
    """From an opened study's ids to those of a draft with today's wording, where a choice was
    corrected.
    """
    corrected = {}
    for asked in Blueprint(study).questions.values():
        wording = asked.choices(study.language)
        if (
            asked.question.type in {Question.Type.CHOICE, Question.Type.MULTIPLE}
            and wording != asked.codes
        ):
            corrected[asked.code] = dict(zip(asked.codes, wording, strict=True))
    return corrected


def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.casefold(), other.casefold()).ratio()


def reordered(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether, in two lists of one length, a label has moved: as it was, or with a correction."""
    if any(label and label != own and label in old for own, label in zip(old, new, strict=True)):
        return True
    changed = [(own, label) for own, label in zip(old, new, strict=True) if own != label]
    for (first, first_now), (second, second_now) in combinations(changed, 2):
        in_place = likeness(first, first_now) + likeness(second, second_now)
        swapped = likeness(first, second_now) + likeness(second, first_now)
        if swapped > max(in_place + 0.3, 1.2):
            return True
    return False


def left_behind(old: Mapping[str, list[str]], new: Mapping[str, list[str]], main: str) -> list[str]:
    """The languages whose labels have stayed in their places, although those of the main language
    have moved.
    """
    comparable = [language for language in new if len(new[language]) == len(old.get(language, []))]
    moved = [language for language in comparable if reordered(old[language], new[language])]
    if main not in moved:
        return []
    places = [place for place, label in enumerate(new[main]) if label != old[main][place]]
    return [
        language
        for language in comparable
        if language not in moved
        and any(new[language][place] == old[language][place] for place in places)
    ]


def successors(old: Asked, new: Asked) -> dict[str, str]:
    """Each answer's id after an edit.

    One that is gone keeps its label, which the checks then name.
    """
    before, after = (
        {label: str(value) for value, label in asked.type.options(asked, asked.main_language)}
        for asked in (old, new)
    )
    same_length = len(before) == len(after)
    if same_length and not reordered(list(before), list(after)):
        return dict(zip(before.values(), after.values(), strict=True))
    added = [label for label in after if label not in before] if same_length else []
    found = {}
    for label, old_id in before.items():
        now = [label] if label in after else get_close_matches(label, added, 1)
        found[old_id] = after[now[0]] if now else label
    return found


def settle(study: Study, before: Blueprint | None = None) -> None:
    """Turns labels into ids.

    Settings that are as they were in `before` follow their answers instead.
    """
    blueprint = Blueprint(study)
    earlier = before.questions if before else {}
    resolve, renamings = to_ids(blueprint), {}
    for code in earlier.keys() & blueprint.questions.keys():
        with suppress(
            ValueError
        ):  # choices that do not fit their question, which its check refuses
            renamings[code] = successors(earlier[code], blueprint.questions[code])

    def follow(code: str, answer: str) -> str:
        return resolve(code, by_table(renamings)(code, answer))

    for code, asked in blueprint.questions.items():
        question = asked.question
        typed, followed = of_question(question, resolve), of_question(question, follow)
        changes = {}
        for name in typed:
            held = getattr(question, name)
            untouched = code in earlier and held == getattr(earlier[code].question, name)
            if (value := followed[name] if untouched else typed[name]) != held:
                changes[name] = value
        if changes:
            study.questions.filter(pk=question.pk).update(**changes)
    untouched = before is not None and study.quotas == before.study.quotas
    study.quotas = of_quotas(study.quotas, follow if untouched else resolve)


@contextmanager
def following(study: LockedStudy) -> Iterator[None]:
    """Around an edit of a draft's questions, scales or settings."""
    before = Blueprint(Study.objects.get(pk=study.pk))
    before.questions  # noqa: B018  (read now, before the edit)
    yield
    settle(study, before)
