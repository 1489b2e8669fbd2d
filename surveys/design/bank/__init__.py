"""The built-in constructs, questions and scales.

A study gets its own copy, so later edits here never change it.
"""

from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import yaml
from django.utils.translation import gettext_lazy as _

from surveys.models import Construct, Question, Scale, Study

CORE_CONSTRUCTS = ["novelty", "serendipity", "trust", "satisfaction"]
LANGUAGES = ["en", "zh-hans", "zh-hant"]
CONSTRUCT_NAMES = {
    "novelty": _("Novelty"),
    "serendipity": _("Serendipity"),
    "trust": _("Trust"),
    "satisfaction": _("Satisfaction"),
    "accuracy": _("Perceived accuracy"),
    "diversity": _("Diversity"),
    "transparency": _("Transparency"),
    "intention-to-use": _("Intention to use"),
    "personalisation": _("Personalisation"),
    "timeliness": _("Timeliness"),
    "responsiveness": _("Responsiveness"),
    "privacy-concern": _("Privacy concern"),
}
OTHER_SPELLINGS = {
    "perceived-accuracy": "accuracy",
    "intention": "intention-to-use",
    "personalization": "personalisation",
}


@cache
def contents() -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_name("bank.yaml").read_text(encoding="utf-8"))


def in_languages(texts: list[str]) -> dict[str, str]:
    return dict(zip(LANGUAGES, texts, strict=True))


def item_name(kind: str) -> dict[str, str]:
    return in_languages(contents()["item_kinds"][kind])


def scales() -> dict[str, Scale]:
    return {
        name: Scale(
            name=name,
            start=scale.get("start", 1),
            labels=in_languages([labels.replace("|", "\n") for labels in scale["labels"]]),
        )
        for name, scale in contents()["scales"].items()
    }


def paired_scale(name: str) -> str:
    """What an agreement scale becomes when two lists are compared."""
    return contents()["scales"].get(name, {}).get("paired", name)


def construct_name(name: str) -> str | None:
    name = name.strip().lower().replace("_", "-").replace(" ", "-")
    name = OTHER_SPELLINGS.get(name, name)
    return name if name in CONSTRUCT_NAMES else None


def display_name(construct: str) -> str:
    return str(CONSTRUCT_NAMES.get(construct, construct))


def as_question(
    study: Study, code: str, entry: dict[str, Any], construct: Construct | None = None
) -> Question:
    fields = {
        key: in_languages(value) if key.endswith("text") else value for key, value in entry.items()
    }
    return Question(study=study, construct=construct, code=code.replace("-", "_"), **fields)


def construct_questions(construct: Construct) -> list[Question]:
    entries = contents()["constructs"][construct.name]
    return [
        as_question(construct.study, f"{construct.name}_{number}", entry, construct)
        for number, entry in enumerate(entries, 1)
    ]


def sentences() -> set[str]:
    """Every question's wording, in every language."""
    entries = [
        *chain.from_iterable(contents()["constructs"].values()),
        *contents()["questions"].values(),
    ]
    return {
        text for entry in entries for key in ("text", "paired_text") for text in entry.get(key, [])
    }


def question_names() -> list[str]:
    return list(contents()["questions"])


def question(study: Study, name: str) -> Question:
    found = as_question(study, name, contents()["questions"][name])
    found.goes_first = name == "first-impression"
    return found
