"""The built-in constructs, questions and scales.

A study gets its own copy, so later edits here never change it.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NotRequired, TypedDict

import yaml
from django.utils.translation import gettext_lazy as _

from surveys.design import languages
from surveys.models import Construct, Question, Scale, Study

CORE_CONSTRUCTS = ["satisfaction", "novelty", "serendipity", "trust"]
LANGUAGES = ["en", "zh-hans", "zh-hant"]  # of bank.yaml; the others have a file each
LIST_CONSTRUCT_NAMES = {
    "satisfaction": _("Satisfaction"),
    "novelty": _("Novelty"),
    "serendipity": _("Serendipity"),
    "trust": _("Trust"),
    "accuracy": _("Perceived accuracy"),
    "diversity": _("Diversity"),
    "transparency": _("Transparency"),
    "intention-to-use": _("Intention to use"),
    "personalisation": _("Personalisation"),
    "timeliness": _("Timeliness"),
    "responsiveness": _("Responsiveness"),
    "privacy-concern": _("Privacy concern"),
}
CONSTRUCT_NAMES = LIST_CONSTRUCT_NAMES | {
    "choice-satisfaction": _("Choice satisfaction"),
    "choice-difficulty": _("Choice difficulty"),
    "expertise": _("Domain expertise"),
}
OTHER_SPELLINGS = {
    "perceived-accuracy": "accuracy",
    "intention": "intention-to-use",
    "personalization": "personalisation",
    "domain-expertise": "expertise",
}

Translations = list[str]  # one for each of LANGUAGES


class ScaleEntry(TypedDict):
    labels: Translations  # with a bar between the points
    start: NotRequired[int]
    paired: NotRequired[str]  # the scale that takes its place side by side


class QuestionEntry(TypedDict):
    """Any further key is a field of `Question`."""

    text: Translations
    paired_text: NotRequired[Translations]
    about: NotRequired[str]


class Contents(TypedDict):
    item_kinds: dict[str, Translations]
    scales: dict[str, ScaleEntry]
    constructs: dict[str, list[QuestionEntry]]
    questions: dict[str, QuestionEntry]


@cache
def contents() -> Contents:
    path = Path(__file__).with_name("bank.yaml")
    return yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader)


@cache
def translations(language: str) -> dict[str, str]:
    """By the English text."""
    path = Path(__file__).with_name(f"{language}.yaml")
    return yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader)


def further_languages(study: Study) -> list[str]:
    """The study's languages, beyond LANGUAGES, that it has the bank in. Opening fixes them."""
    if not study.is_draft:
        return study.frozen.bank_languages
    further = [code for code in study.possible_languages if code not in LANGUAGES]
    return [code for code in further if languages.closest(code)]


def version(texts: Translations, language: str) -> str | None:
    """In that language, or the one that it is a variant of. None in one that we lack."""
    code = languages.closest(language)
    if code in LANGUAGES:
        return texts[LANGUAGES.index(code)]
    return translations(code)[texts[0]] if code else None


def in_languages(texts: Translations, further: Iterable[str]) -> dict[str, str]:
    return {code: text for code in [*LANGUAGES, *further] if (text := version(texts, code))}


def item_name(study: Study) -> dict[str, str]:
    return in_languages(contents()["item_kinds"][study.item_kind], further_languages(study))


def scales(study: Study) -> dict[str, Scale]:
    """By name. They are never saved, so they have no id."""
    return {name: as_scale(study, name, entry) for name, entry in contents()["scales"].items()}


def as_scale(study: Study, name: str, entry: ScaleEntry) -> Scale:
    versions = in_languages(entry["labels"], further_languages(study))
    labels = {code: points.replace("|", "\n") for code, points in versions.items()}
    return Scale(name=name, start=entry.get("start", 1), labels=labels)


def paired_scale(name: str) -> str:
    """What one of the bank's scales becomes when two lists are compared."""
    return contents()["scales"][name].get("paired", name)


def construct_name(typed: str) -> str | None:
    """The bank's name for a construct, however it is spelt; None if the bank lacks it."""
    name = typed.strip().lower().replace("_", "-").replace(" ", "-")
    name = OTHER_SPELLINGS.get(name, name)
    return name if name in CONSTRUCT_NAMES else None


def about(construct: str) -> str:
    """The `Question.About` of the bank's construct of that name, if it has one."""
    name = construct_name(construct)
    return contents()["constructs"][name][0].get("about", "") if name else ""


def display_name(construct: str) -> str:
    return str(CONSTRUCT_NAMES.get(construct, construct))


def as_question(
    study: Study, name: str, entry: QuestionEntry, construct: Construct | None = None
) -> Question:
    fields = dict(entry)
    fields["text"] = in_languages(entry["text"], further_languages(study))
    if "paired_text" in entry:
        fields["paired_text"] = in_languages(entry["paired_text"], further_languages(study))
    return Question(study=study, construct=construct, code=name.replace("-", "_"), **fields)


def construct_questions(construct: Construct) -> list[Question]:
    entries = contents()["constructs"][construct.name]
    return [
        as_question(construct.study, f"{construct.name}_{number}", entry, construct)
        for number, entry in enumerate(entries, 1)
    ]


@cache
def wordings() -> dict[str, Translations]:
    """Every question's wording, and its side-by-side one, by the English."""
    entries = list(contents()["questions"].values())
    for of_construct in contents()["constructs"].values():
        entries += of_construct
    all_texts = [entry["text"] for entry in entries]
    all_texts += [entry["paired_text"] for entry in entries if "paired_text" in entry]
    return {texts[0]: texts for texts in all_texts}


def sentences() -> set[str]:
    """Every question's wording, in every language."""
    return {
        sentence
        for texts in wordings().values()
        for sentence in in_languages(texts, languages.FOR_PARTICIPANTS).values()
    }


def question_names() -> list[str]:
    """Of those that belong to no construct."""
    return list(contents()["questions"])


def question(study: Study, name: str) -> Question:
    return as_question(study, name, contents()["questions"][name])
