"""Writes a study as its study file, alone or with the tables that it names.

Tokens and passwords stay out.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd
import yaml
from django.db.models import QuerySet

from blindtaste.core.models import Dataset
from blindtaste.core.storage.batches import in_batches
from blindtaste.core.storage.stored_tables import load_table
from surveys.arms.imported import imported_lists
from surveys.building import copying
from surveys.design import bank, platforms, references
from surveys.design.blueprint import Blueprint
from surveys.design.references import Rename
from surveys.importing.studyfile import keys
from surveys.importing.studyfile.values import written_value
from surveys.models import Algorithm, Construct, Item, Question, RankedList, Study, Voucher
from surveys.models.schemas import CatalogueDetails, ListDetails

ALWAYS_WRITTEN = {"design", "seed"}
VOUCHERS = "reward.vouchers"


def fields_of(instance: Any, names: list[str], language: str, **instead: Any) -> dict[str, Any]:
    """Those that differ from their defaults."""
    written = {}
    for field in map(instance._meta.get_field, names):
        value = instead.get(field.name, getattr(instance, field.name))
        # Choices imply a choice question, so beside them even the default type must be said.
        if (
            field.name in ALWAYS_WRITTEN
            or value != field.get_default()
            or (field.name == "type" and instance.choices)
        ):
            written[field.name] = written_value(field, value, language)
    return written


def question_entries(
    questions: Iterable[Question], language: str, rename: Rename
) -> list[dict[str, Any]]:
    return [
        fields_of(question, keys.QUESTION, language, **references.of_question(question, rename))
        for question in questions
    ]


def construct_entry(construct: Construct, language: str, rename: Rename) -> Any:
    entry: dict[str, Any] = {
        name: value for name in ("name", "scale", "better") if (value := getattr(construct, name))
    }
    questions = question_entries(construct.questions.all(), language, rename)
    if construct.name in bank.CONSTRUCT_NAMES and questions == question_entries(
        bank.construct_questions(construct), language, rename
    ):
        return entry if len(entry) > 1 else construct.name
    return entry | {"questions": questions}


def named_files(study: Study) -> dict[Any, list[Dataset]]:
    """By key, or for lists by algorithm."""
    found: dict[Any, list[Dataset]] = {
        key: list(study.datasets.filter(kind=kind).order_by("pk"))
        for key, kind in keys.FILES.items()
    }
    found["panel"] = [study.panel.people] if study.panel else []
    found |= {
        algorithm: list(algorithm.datasets.order_by("pk")) for algorithm in study.algorithms.all()
    }
    return {key: datasets for key, datasets in found.items() if datasets}


def unused_vouchers(study: Study) -> QuerySet[Voucher]:
    return study.vouchers.filter(given=False).order_by("pk")


def original_names(study: Study) -> dict[Any, str]:
    """The files as the researcher named them. Different files of one name each get a folder."""
    firsts = {key: datasets[0] for key, datasets in named_files(study).items()}
    contents = defaultdict(set)
    for dataset in firsts.values():
        digest = ListDetails.of(dataset).digest if dataset.kind == "lists" else None
        contents[dataset.name].add(digest or dataset.pk)
    names = {
        key: dataset.name if len(contents[dataset.name]) == 1 else f"{key}/{dataset.name}"
        for key, dataset in firsts.items()
    }
    if pools := set(unused_vouchers(study).values_list("file", flat=True)):
        # The original file would bring back codes that have been given, and several cannot be
        # named.
        untouched = len(pools) == 1 and not study.vouchers.filter(given=True).exists()
        names[VOUCHERS] = (pools.pop() if untouched else "") or "unused-vouchers.csv"
    return names


def study_yaml(study: Study, file_names: dict[Any, str] | None = None) -> str:
    names = file_names or original_names(study)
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
        {"name": algorithm.name} | source_of(algorithm, names)
        for algorithm in study.algorithms.all()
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
        "constructs": [
            construct_entry(construct, study.language, rename) for construct in constructs
        ],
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
    rows = (
        Item.objects.filter(dataset__in=datasets)
        .order_by("dataset", "number")
        .values_list(*columns)
    )
    frame = pd.DataFrame(rows, columns=["item_id", *columns[1:]]).drop_duplicates("item_id")
    # The closing bar marks the separator, for a lone category with a comma in it.
    frame["categories"] = [
        "|".join(names) + "|" * any("," in name or ";" in name for name in names)
        for names in frame["categories"]
    ]
    return (
        frame.assign(popularity=range(len(frame), 0, -1))
        if CatalogueDetails.of(datasets[0]).by_popularity
        else frame
    )


def lists_in_force(blueprint: Blueprint, algorithm: Algorithm) -> Iterator[tuple[Any, ...]]:
    """User, round, context, items and explanations, as people get them where several files have
    lists for them.
    """
    stored = RankedList.objects.filter(dataset__algorithms=algorithm).order_by("pk")
    for users in in_batches(dict.fromkeys(stored.values_list("user_id", flat=True))):
        found = imported_lists(blueprint, users, [algorithm])
        for user_id in users:
            for number, content in sorted(found[algorithm.pk, user_id].items()):
                yield user_id, number, content.context, content.items, content.explanations


def list_frame(algorithm: Algorithm, datasets: list[Dataset]) -> pd.DataFrame:
    """A row per list and item."""
    columns = ["user_id", "round", "context", "items", "explanations"]
    lists = pd.DataFrame(lists_in_force(Blueprint(algorithm.study), algorithm), columns=columns)
    rows = lists.drop(columns="explanations").explode("items").rename(columns={"items": "item_id"})
    rows["rank"] = rows.groupby(level=0).cumcount() + 1
    if any(ListDetails.of(dataset).worded for dataset in datasets):
        pairs = zip(lists["items"], lists["explanations"], strict=True)
        rows["explanation"] = [
            text for items, texts in pairs for text in texts or [""] * len(items)
        ]
    else:
        del rows["context"]
    return rows.reset_index(drop=True)


def as_frame(study: Study, key: Any, datasets: list[Dataset]) -> pd.DataFrame:
    if key == "catalogue":
        return item_frame(datasets)
    if not isinstance(key, Algorithm):
        frame = load_table(datasets[0]).frame
        if datasets[0].kind == "population":
            return copying.reworded_population(frame, references.corrected_choices(study))
        return frame
    rows = list_frame(key, datasets)
    if any(ListDetails.of(dataset).titled for dataset in datasets):
        rows = rows.merge(item_frame(datasets), how="left", on="item_id")
    return rows if ListDetails.of(datasets[0]).personal else rows.drop(columns="user_id")


def study_folder(study: Study, with_panel: bool) -> Iterator[tuple[str, list[bytes]]]:
    """The study file and its tables.

    Parquet keeps every cell as it is, with no spreadsheet to guard against.

    A panel that is left out is still named, so that the file does not load as a study of other
    people.
    """
    files, vouchers = named_files(study), pd.DataFrame(unused_vouchers(study).values("code"))
    names = {
        key: f"{datasets[0].kind}.parquet" if isinstance(key, str) else f"lists/{number}.parquet"
        for number, (key, datasets) in enumerate(files.items(), 1)
    }
    if len(vouchers):
        names[VOUCHERS] = "vouchers.parquet"
        yield names[VOUCHERS], [vouchers.to_parquet(index=False)]
    yield "study.yaml", [study_yaml(study, names).encode()]
    for key, datasets in files.items():
        if key != "panel" or with_panel:
            yield names[key], [as_frame(study, key, datasets).to_parquet(index=False)]
