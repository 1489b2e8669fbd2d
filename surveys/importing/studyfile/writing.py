"""Writes a study as its study file, alone or with the tables that it names.

Tokens and passwords stay out.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import pandas as pd
import yaml
from django.db import models

from blindtaste.core.file_settings import FileSettings
from blindtaste.core.models import Dataset, Details
from surveys.design import bank, platforms, references, unused_settings
from surveys.design.references import Rename
from surveys.importing.kinds import KINDS, lists, media, vouchers
from surveys.importing.kinds.base import FileKind
from surveys.importing.studyfile import keys
from surveys.importing.studyfile.file_entries import FileEntry
from surveys.importing.studyfile.notations import written_value
from surveys.models import Algorithm, Construct, Question, Study
from surveys.models.settings.definition import Setting

LINE_WIDTH = 120

Entry = dict[str, object]  # lines of key: value
Slot = FileKind | Algorithm  # where the study file names a table: a kind's key, or an algorithm
Files = dict[Slot, FileEntry]


def study_yaml(study: Study, files: Files | None = None) -> str:
    files = files or original_files(study)
    # The file makes a draft, in which a choice's id is its wording, so corrections must carry over.
    rename = references.by_table(references.corrected_choices(study))
    flat = study_settings(study, rename)
    for slot, file in files.items():
        if isinstance(slot, FileKind):
            flat[slot.key] = file.written()
    content = in_sections(flat)
    algorithms = study.algorithms.all()
    content["algorithms"] = [algorithm_entry(algorithm, files) for algorithm in algorithms]
    content |= questionnaire_parts(study, rename)
    return yaml.safe_dump(content, allow_unicode=True, sort_keys=False, width=LINE_WIDTH)


def study_folder(study: Study, with_panel: bool) -> Iterator[tuple[str, list[bytes]]]:
    """The study file with its tables and media: each one's name and content.

    Parquet keeps every cell as it is, with no spreadsheet to guard against. A panel that is left
    out is still named, so that the file does not load as a study of other people.
    """
    tables = stored_tables(study)
    files: Files = {}
    for number, (slot, datasets) in enumerate(tables.items(), start=1):
        files[slot] = entry_of_copy(study, slot, datasets, number)
    codes = pd.DataFrame(vouchers.unused_vouchers(study).values("code"))
    if not codes.empty:
        files[KINDS["vouchers"]] = FileEntry("vouchers.parquet", FileSettings())
        yield "vouchers.parquet", [codes.to_parquet(index=False)]
    yield "study.yaml", [study_yaml(study, files).encode()]
    if not with_panel:
        tables.pop(KINDS["panel"], None)
    for slot, datasets in tables.items():
        path = files[slot].path
        if isinstance(slot, media.MediaFiles):
            for file in media.stored_files(study, datasets):
                yield f"{path}/{file.name}", list(file.chunks())
        elif isinstance(slot, media.LogoFile):
            yield path, list(next(media.stored_files(study, datasets)).chunks())
        else:
            yield path, [frame_of(study, slot, datasets).to_parquet(index=False)]


def entry_of_copy(study: Study, slot: Slot, datasets: list[Dataset], number: int) -> FileEntry:
    if isinstance(slot, media.MediaFiles):
        return FileEntry(media.SEVERAL_FILES, FileSettings())
    if isinstance(slot, media.LogoFile):
        return FileEntry(next(media.stored_files(study, datasets)).name, FileSettings())
    if isinstance(slot, FileKind):
        return FileEntry(f"{slot.name}.parquet", slot.settings_of_copy(study, datasets))
    is_similar = slot.source == Algorithm.Source.SIMILAR
    settings = FileSettings() if is_similar else lists.settings_of_copy(slot, datasets)
    return FileEntry(f"lists/{number}.parquet", settings)


def frame_of(study: Study, slot: Slot, datasets: list[Dataset]) -> pd.DataFrame:
    if isinstance(slot, FileKind):
        return slot.as_frame(study, datasets)
    if slot.source == Algorithm.Source.SIMILAR:
        return KINDS["similar"].as_frame(study, datasets)
    return lists.list_frame(slot, datasets)


def stored_tables(study: Study) -> dict[Slot, list[Dataset]]:
    """Vouchers are not among them: the study holds their codes, and no file."""
    tables: dict[Slot, list[Dataset]] = {}
    for kind in keys.FILES.values():
        tables[kind] = kind.datasets_of(study)
    for algorithm in study.algorithms.all():
        tables[algorithm] = algorithm.files()
    return {slot: datasets for slot, datasets in tables.items() if datasets}


def original_files(study: Study) -> Files:
    """The files as the researcher named them. Different files of one name each get a folder."""
    first_datasets = {slot: datasets[0] for slot, datasets in stored_tables(study).items()}
    files_by_name = defaultdict(set)
    for dataset in first_datasets.values():
        files_by_name[dataset.name].add(file_identity(dataset))
    files: Files = {}
    for slot, dataset in first_datasets.items():
        path = dataset.name
        if len(files_by_name[dataset.name]) > 1:
            folder = slot.key if isinstance(slot, FileKind) else slot.name
            path = f"{folder}/{dataset.name}"
        files[slot] = FileEntry(path, Details.of(dataset).settings)
    if len(KINDS["media"].datasets_of(study)) > 1:  # one folder must then hold them all
        files[KINDS["media"]] = FileEntry(media.SEVERAL_FILES, FileSettings())
    if voucher_file := vouchers.original_file(study):
        files[KINDS["vouchers"]] = FileEntry(*voucher_file)
    return files


def file_identity(dataset: Dataset) -> str | int:
    """It is the same for the lists of several algorithms, or for sheets, that came in one file."""
    return Details.of(dataset).digest or dataset.pk


def entry_of(
    instance: models.Model,
    settings: Mapping[str, Setting],
    language: str,
    instead: Mapping[str, object] | None = None,
) -> Entry:
    """The settings that differ from their defaults. `instead` overrides values, by name."""
    instead = instead or {}
    entry = {}
    for key, setting in settings.items():
        value = instead.get(setting.name, getattr(instance, setting.name))
        if setting.always_written or value != setting.field.get_default():
            entry[key] = written_value(setting, value, language)
    return entry


def study_settings(study: Study, rename: Rename) -> Entry:
    instead = {
        "slug": study.slug.replace(".", "-"),  # a rehearsal's has a dot, which no draft's may
        "quotas": references.of_quotas(study.quotas, rename),
        "exits": platforms.shareable_exits(study),
    }
    return entry_of(study, keys.SETTINGS, study.language, instead)


def in_sections(flat: Entry) -> Entry:
    """Moves each key such as sample.size into its section, which stands where it is first named."""
    content: Entry = {}
    sections: dict[str, Entry] = defaultdict(dict)
    for whole_key, value in flat.items():
        section, _dot, key = whole_key.rpartition(".")
        if section:
            sections[section][key] = value
            content[section] = sections[section]
        else:
            content[key] = value
    return content


def algorithm_entry(algorithm: Algorithm, files: Files) -> Entry:
    entry: Entry = {"name": algorithm.name}
    if algorithm.source == Algorithm.Source.ENDPOINT:
        entry["endpoint"] = algorithm.endpoint
    elif algorithm.source == Algorithm.Source.PAGE:
        entry["page"] = algorithm.page
    elif algorithm.source == Algorithm.Source.API:
        entry["lists"] = algorithm.source
    elif algorithm.is_anchor:
        entry["builtin"] = algorithm.source
    elif algorithm in files:
        key = "similar" if algorithm.source == Algorithm.Source.SIMILAR else "lists"
        entry[key] = files[algorithm].written()
    if algorithm.levels:
        entry["levels"] = algorithm.levels
    return entry


def questionnaire_parts(study: Study, rename: Rename) -> Entry:
    language = study.language
    constructs = []
    listed_questions: list[Question] = []
    for construct in study.constructs.all():
        if own_questions := list(construct.questions.all()):
            constructs.append(construct_entry(construct, own_questions, language, rename))
            listed_questions += own_questions
    single_questions = list(study.questions.filter(construct=None))
    listed_questions += single_questions

    parts = {
        "scales": [entry_of(scale, keys.SCALE, language) for scale in study.scales.all()],
        "constructs": constructs,
        "questions": question_entries(single_questions, language, rename),
    }
    content: Entry = {key: entries for key, entries in parts.items() if entries}
    asked_questions = list(study.questions.all())
    if asked_questions != listed_questions:
        content["order"] = [question.code for question in asked_questions]
    return content


def construct_entry(
    construct: Construct, questions: list[Question], language: str, rename: Rename
) -> Entry | str:
    """One that is as in the bank needs no questions, and perhaps only its name."""
    entry = entry_of(construct, keys.CONSTRUCT, language)
    own_entries = question_entries(questions, language, rename)
    if construct.name in bank.CONSTRUCT_NAMES:
        bank_entries = question_entries(bank.construct_questions(construct), language, rename)
        if own_entries == bank_entries:
            return construct.name if list(entry) == ["name"] else entry
    return entry | {"questions": own_entries}


def question_entries(questions: Iterable[Question], language: str, rename: Rename) -> list[Entry]:
    entries = []
    for question in map(unused_settings.removed_from, questions):
        settings = keys.QUESTION
        if question.choices:
            # Choices imply a choice question, so beside them even the default type must be said.
            settings = settings | {"type": replace(settings["type"], always_written=True)}
        renamed_answers = references.of_question(question, rename)
        entries.append(entry_of(question, settings, language, renamed_answers))
    return entries
