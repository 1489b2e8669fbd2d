"""Settings that name a question's answers: screening, checks, show-if, quotas and special choices.

They hold ids, never labels. A scale point's id is its number. A choice's id is its wording in the
main language, which opening fixes for good; until then `following` moves the settings along with
every edit.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from difflib import SequenceMatcher, get_close_matches
from itertools import combinations

from blindtaste.core.errors import Refusal
from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.models import Question, Study
from surveys.models.locks import LockedStudy
from surveys.models.settings.values import Quota

# From a question's code and one of its answers, to that answer's new name.
Rename = Callable[[str, str], str]
Renamings = Mapping[str, Mapping[str, str]]  # by question's code: old id to new id
# By field: the question's own answers or, for show-if, other questions' answers by code.
NamedAnswers = dict[str, list[str] | dict[str, list[str]]]
Labels = Mapping[str, list[str]]  # by language

# Two changed labels have swapped places if their likenesses, crosswise, add up to more than this,
LEAST_SWAPPED_LIKENESS = 1.2
# and to this much more than they do in place.
SWAP_MARGIN = 0.3


def by_table(renamings: Renamings) -> Rename:
    def rename(code: str, answer: str) -> str:
        return renamings.get(code, {}).get(answer, answer)

    return rename


def to_ids(blueprint: Blueprint) -> Rename:
    """What cannot be told stays as it was typed, for the checks to name."""

    def rename(code: str, answer: str) -> str:
        if asked := blueprint.questions.get(code):
            with suppress(Refusal):
                return asked.type.id_of(asked, answer)
        return answer

    return rename


def of_question(question: Question, rename: Rename) -> NamedAnswers:
    """The question's settings that name answers, with each answer renamed."""

    def renamed(code: str, answers: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(rename(code, answer) for answer in answers))

    return {
        "accept": renamed(question.code, question.accept),
        "last": renamed(question.code, question.last),
        "exclusive": renamed(question.code, question.exclusive),
        "show_if": {code: renamed(code, answers) for code, answers in question.show_if.items()},
    }


def of_quotas(quotas: Sequence[Quota], rename: Rename) -> list[Quota]:
    renamed: list[Quota] = []
    for quota in quotas:
        when = {code: rename(code, answer) for code, answer in quota["when"].items()}
        renamed.append({**quota, "when": when})
    return renamed


def corrected_choices(study: Study) -> Renamings:
    """From an opened study's ids to those of a draft with today's wording, where they differ."""
    corrected = {}
    for asked in Blueprint(study).questions.values():
        wording = asked.choices(study.language)
        if asked.type.has_choices and wording != asked.codes:
            corrected[asked.code] = dict(zip(asked.codes, wording, strict=True))
    return corrected


def likeness(one: str, other: str) -> float:
    """From 0 for nothing in common to 1 for the same letters."""
    return SequenceMatcher(None, one.casefold(), other.casefold()).ratio()


def reordered(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether, in two lists of one length, a label has moved: as it was, or with a correction."""
    changed = [(was, now) for was, now in zip(old, new, strict=True) if was != now]
    if any(now and now in old for _was, now in changed):
        return True
    for (first_was, first_now), (second_was, second_now) in combinations(changed, 2):
        in_place = likeness(first_was, first_now) + likeness(second_was, second_now)
        swapped = likeness(first_was, second_now) + likeness(second_was, first_now)
        if swapped > max(in_place + SWAP_MARGIN, LEAST_SWAPPED_LIKENESS):
            return True
    return False


def left_behind(old: Labels, new: Labels, main: str) -> list[str]:
    """The languages whose labels have stayed put, although the main language's have moved."""
    comparable = [language for language in new if len(new[language]) == len(old.get(language, []))]
    moved = [language for language in comparable if reordered(old[language], new[language])]
    if main not in moved:
        return []
    changed_places = [place for place, label in enumerate(new[main]) if label != old[main][place]]

    def has_stayed(language: str) -> bool:
        return any(new[language][place] == old[language][place] for place in changed_places)

    return [language for language in comparable if language not in moved and has_stayed(language)]


def ids_by_label(asked: Asked) -> dict[str, str]:
    options = asked.type.options(asked, asked.main_language)
    return {label: str(value) for value, label in options}


def successors(old: Asked, new: Asked) -> dict[str, str]:
    """Each answer's id after an edit.

    One that is gone keeps its label, which the checks then name.
    """
    before = ids_by_label(old)
    after = ids_by_label(new)
    same_length = len(before) == len(after)
    if same_length and not reordered(list(before), list(after)):
        return dict(zip(before.values(), after.values(), strict=True))

    # Once their number changes, a new label may be a new answer and not a correction.
    corrections = [label for label in after if label not in before] if same_length else []
    new_ids = {}
    for label, old_id in before.items():
        if label in after:
            new_ids[old_id] = after[label]
        elif closest := get_close_matches(label, corrections, 1):
            new_ids[old_id] = after[closest[0]]
        else:
            new_ids[old_id] = label
    return new_ids


def renamings_between(old: Mapping[str, Asked], new: Mapping[str, Asked]) -> Renamings:
    renamings = {}
    for code in old.keys() & new.keys():
        # Choices that do not fit their question, which its check refuses.
        with suppress(ValueError):
            renamings[code] = successors(old[code], new[code])
    return renamings


def settle(study: Study, before: Blueprint | None = None) -> None:
    """Turns labels into ids. The caller saves the study, for its quotas.

    Settings that are as they were in `before` follow their answers instead.
    """
    blueprint = Blueprint(study)
    earlier = before.questionnaire if before else {}
    resolve = to_ids(blueprint)
    to_successor = by_table(renamings_between(earlier, blueprint.questionnaire))

    def follow(code: str, answer: str) -> str:
        return resolve(code, to_successor(code, answer))

    for code, asked in blueprint.questionnaire.items():
        question = asked.question
        resolved = of_question(question, resolve)
        followed = of_question(question, follow)
        changes = {}
        for name in resolved:
            held = getattr(question, name)
            untouched = code in earlier and held == getattr(earlier[code].question, name)
            settled = followed[name] if untouched else resolved[name]
            if settled != held:
                changes[name] = settled
        if changes:
            study.questions.filter(pk=question.pk).update(**changes)
    untouched = before is not None and study.quotas == before.study.quotas
    study.quotas = of_quotas(study.quotas, follow if untouched else resolve)


@contextmanager
def following(study: LockedStudy) -> Iterator[None]:
    """Around an edit of a draft's questions, scales or settings."""
    before = Blueprint(Study.objects.get(pk=study.pk))
    before.questionnaire  # noqa: B018  (read now, before the edit)
    yield
    settle(study, before)
