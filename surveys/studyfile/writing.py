"""Writes a study as its study file, alone or with the tables that it names. Secrets stay out."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd
import yaml

from blindtaste.core.models import Dataset
from blindtaste.core.stored_tables import load_table
from surveys import bank, copying, platforms, references
from surveys.models import Algorithm, Construct, Item, Question, RankedList, Study
from surveys.references import Rename
from surveys.studyfile import keys
from surveys.studyfile.values import written_value

ALWAYS_WRITTEN = {"design", "seed"}


def fields_of(instance: Any, names: list[str], language: str, **instead: Any) -> dict[str, Any]:
    """Those that differ from their defaults."""
    written = {}
    for field in map(instance._meta.get_field, names):
        value = instead.get(field.name, getattr(instance, field.name))
        # Choices imply a choice question, so beside them even the default type must be said.
        if field.name in ALWAYS_WRITTEN or value != field.get_default() or (field.name == "type" and instance.choices):
            written[field.name] = written_value(field, value, language)
    return written


def question_entries(questions: Iterable[Question], language: str, rename: Rename) -> list[dict[str, Any]]:
    return [
        fields_of(question, keys.QUESTION, language, **references.of_question(question, rename))
        for question in questions
    ]


def construct_entry(construct: Construct, language: str, rename: Rename) -> Any:
    entry: dict[str, Any] = {"name": construct.name} | ({"scale": construct.scale} if construct.scale else {})
    questions = question_entries(construct.questions.all(), language, rename)
    if construct.name in bank.CONSTRUCT_NAMES and questions == question_entries(
        bank.construct_questions(construct), language, rename
    ):
        return entry if construct.scale else construct.name
    return entry | {"questions": questions}


def named_files(study: Study, with_panel: bool) -> dict[Any, list[Dataset]]:
    """By key, or for lists by algorithm."""
    found: dict[Any, list[Dataset]] = {
        key: list(study.datasets.filter(kind=kind).order_by("pk")) for key, kind in keys.FILES.items()
    }
    found["panel"] = [study.panel.people] if study.panel and with_panel else []
    found |= {algorithm: list(algorithm.datasets.order_by("pk")) for algorithm in study.algorithms.all()}
    return {key: datasets for key, datasets in found.items() if datasets}


def study_yaml(study: Study, file_names: dict[Any, str] | None = None) -> str:
    names = file_names or {key: datasets[0].name for key, datasets in named_files(study, True).items()}
    rename = references.by_table(references.corrected_choices(study))
    quotas = references.of_quotas(study.quotas, rename)
    settings = fields_of(study, list(keys.SETTINGS.values()), study.language, quotas=quotas)
    if "exits" in settings:
        settings["exits"] = platforms.shareable_exits(study)
    flat = {key: settings[name] for key, name in keys.SETTINGS.items() if name in settings}
    flat["slug"] = study.slug.replace(".", "-")
    flat |= {key: name for key, name in names.items() if isinstance(key, str)}
    content: dict[str, Any] = {}
    for key, value in flat.items():
        section, _dot, name = key.rpartition(".")
        (content.setdefault(section, {}) if section else content)[name] = value
    content["algorithms"] = [
        {"name": algorithm.name} | source_of(algorithm, names) for algorithm in study.algorithms.all()
    ]
    constructs = [construct for construct in study.constructs.all() if construct.questions.exists()]
    others = list(study.questions.filter(construct=None))
    natural: list[Question] = [
        *(question for construct in constructs for question in construct.questions.all()),
        *others,
    ]
    actual = list(study.questions.all())
    lists = {
        "scales": [fields_of(scale, keys.SCALE, study.language) for scale in study.scales.all()],
        "constructs": [construct_entry(construct, study.language, rename) for construct in constructs],
        "questions": question_entries(others, study.language, rename),
        "order": [question.code for question in actual] if actual != natural else [],
    }
    content |= {key: entries for key, entries in lists.items() if entries}
    return yaml.safe_dump(content, allow_unicode=True, sort_keys=False, width=120)


def source_of(algorithm: Algorithm, names: dict[Any, str]) -> dict[str, str]:
    if algorithm.source == Algorithm.Source.ENDPOINT:
        return {"endpoint": algorithm.endpoint}
    if algorithm.source == Algorithm.Source.FILE:
        return {"lists": names[algorithm]} if algorithm in names else {}
    return {"builtin": algorithm.source}


def item_frame(datasets: list[Dataset]) -> pd.DataFrame:
    columns = ["key", "title", "subtitle", "categories", "description", "image"]
    rows = Item.objects.filter(dataset__in=datasets).order_by("dataset", "number").values_list(*columns)
    frame = pd.DataFrame(rows, columns=["item_id", *columns[1:]]).drop_duplicates("item_id")
    # The closing bar marks the separator, for a lone category with a comma in it.
    frame["categories"] = [
        "|".join(names) + "|" * any("," in name or ";" in name for name in names) for names in frame["categories"]
    ]
    return frame.assign(popularity=range(len(frame), 0, -1)) if datasets[0].details.get("by_popularity") else frame


def list_frame(datasets: list[Dataset]) -> pd.DataFrame:
    """A row per list and item. Where two files have a list for one person, the first counts."""
    columns = ["user_id", "round", "context", "items", "explanations"]
    lists = pd.DataFrame(
        RankedList.objects.filter(dataset__in=datasets).order_by("pk").values_list(*columns), columns=columns
    )
    lists = lists.drop_duplicates(["user_id", "round"])
    rows = lists.drop(columns="explanations").explode("items").rename(columns={"items": "item_id"})
    rows["rank"] = rows.groupby(level=0).cumcount() + 1
    if any(dataset.details["worded"] for dataset in datasets):
        pairs = zip(lists["items"], lists["explanations"], strict=True)
        rows["explanation"] = [text for items, texts in pairs for text in texts or [""] * len(items)]
    else:
        del rows["context"]
    return rows.reset_index(drop=True)


def as_frame(datasets: list[Dataset]) -> pd.DataFrame:
    if datasets[0].kind == "catalogue":
        return item_frame(datasets)
    if datasets[0].kind != "lists":
        return load_table(datasets[0]).frame
    rows = list_frame(datasets)
    if any(dataset.details["titled"] for dataset in datasets):
        rows = rows.merge(item_frame(datasets), how="left", on="item_id")
    return rows if datasets[0].details["personal"] else rows.drop(columns="user_id")


def study_folder(study: Study, with_panel: bool) -> Iterator[tuple[str, list[bytes]]]:
    """The study file and its tables. Parquet keeps every cell as it is, with no spreadsheet to guard against."""
    files = named_files(study, with_panel)
    names = {
        key: f"{datasets[0].kind}.parquet" if isinstance(key, str) else f"lists/{number}.parquet"
        for number, (key, datasets) in enumerate(files.items(), 1)
    }
    yield "study.yaml", [study_yaml(study, names).encode()]
    for key, datasets in files.items():
        frame = as_frame(datasets)
        if datasets[0].kind == "population":
            frame = copying.reworded_population(frame, references.corrected_choices(study))
        yield names[key], [frame.to_parquet(index=False)]
