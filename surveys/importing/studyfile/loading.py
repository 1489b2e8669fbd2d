"""Creates or replaces a draft from a study file: all or nothing."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Self

from django.db import transaction
from django.db.models import QuerySet

from blindtaste.core.models import Dataset, User
from blindtaste.core.storage.datasets import discard_unused, discarding_on_error
from blindtaste.core.tables.account import Account
from panels.imports import replace_people
from surveys.building import editing, sampling_frame
from surveys.design import platforms
from surveys.importing import keeping
from surveys.importing.kinds.panel import is_only_for
from surveys.importing.studyfile import keys
from surveys.importing.studyfile.algorithms import Environment, ListedAlgorithm, read_algorithms
from surveys.importing.studyfile.file_entries import entries_suggested
from surveys.importing.studyfile.folders import Folder, folder_at
from surveys.importing.studyfile.nodes import Node, Nodes
from surveys.importing.studyfile.notations import read_value
from surveys.importing.studyfile.questionnaire import build_questionnaire
from surveys.importing.studyfile.tables import FileContext, stage_tables
from surveys.models import Study
from surveys.models.locks import LockedStudy

Teller = Callable[[list[Account]], None]


def ignore(accounts: list[Account]) -> None:
    """For a caller that has nobody to tell."""


def load_study(path: Path, owner: User | None = None, tell: Teller = ignore) -> Study:
    """`path` is a study file's or a zip's. `tell` hears of the tables before they are kept."""
    folder = folder_at(path)
    study_file = StudyFile.of_operator(folder)
    existing = Study.objects.filter(slug=study_file.wanted.slug).first()
    if existing:
        editing.require_draft(existing)
    with discarding_on_error():
        # Reading the tables is slow, so it comes before the transaction and the lock.
        tables = study_file.stage(folder)
        tell(tables.accounts)
        return study_file.build(tables.staged, owner, existing)


def accounts_of(path: Path) -> list[Account]:
    """Loads a study file as a new draft, and keeps nothing."""
    folder = folder_at(path)
    study_file = StudyFile.of_operator(folder)
    study_file.wanted.slug = editing.free_slug(study_file.wanted.slug)
    with discarding_on_error() as created_ids:
        tables = study_file.stage(folder)
        with transaction.atomic():
            study_file.build(tables.staged, owner=None)
            transaction.set_rollback(True)
    discard_unused(created_ids)
    return tables.accounts


class StudyFile:
    def __init__(
        self, name: str, text: str, environment: Environment, studies: QuerySet[Study]
    ) -> None:
        """The file may take secrets from `environment`, and withheld exits from `studies`."""
        self.nodes = flattened(Node.parse(name, text))
        self.wanted = read_settings(self.nodes)
        self.wanted.exits = platforms.restored_exits(self.wanted.exits, studies)
        self.listed = read_algorithms(self.nodes["algorithms"], environment)

    @classmethod
    def of_operator(cls, folder: Folder) -> Self:
        """Whoever runs commands on the server can read all that is there."""
        return cls(folder.name, folder.text(), os.environ, Study.objects.all())

    def stage(self, folder: Folder) -> FileContext:
        with entries_suggested():
            tables = stage_tables(folder, self.nodes, self.wanted, self.listed)
            check_sample(self.wanted, tables.staged)
        return tables

    def build(
        self, staged: list[Dataset], owner: User | None, existing: Study | None = None
    ) -> Study:
        wanted = self.wanted
        with transaction.atomic():
            study = existing or editing.create(Study(slug=wanted.slug))
            with editing.editing(study) as draft:
                if existing and "sample.seed" not in self.nodes:
                    wanted.seed = draft.seed  # so that it draws the same sample as before
                draft.owner = owner or draft.owner
                replace_settings(draft, wanted)
                start_over(draft, self.listed, staged)
                if "item_kind" in self.nodes:
                    draft.item_kind = wanted.item_kind  # whatever the catalogue suggests
                build_questionnaire(draft, self.nodes)
        return study


def flattened(root: Node) -> Nodes:
    """The file's nodes by their whole keys, such as sample.size."""
    known = [*keys.SETTINGS, *keys.FILES, *keys.PARTS]
    outer_keys = {key.partition(".")[0] for key in known}
    nodes = {}
    elsewhere = spellings(known)
    outer_nodes = root.mapping(outer_keys, required=["slug", "algorithms"], elsewhere=elsewhere)
    for outer_key, node in outer_nodes.items():
        if outer_key in known:
            nodes[outer_key] = node
            continue
        prefix = f"{outer_key}."
        inner_keys = [key.removeprefix(prefix) for key in known if key.startswith(prefix)]
        for inner_key, inner_node in node.mapping(inner_keys, elsewhere=elsewhere).items():
            nodes[prefix + inner_key] = inner_node
    return nodes


def spellings(whole_keys: list[str]) -> dict[str, str]:
    """How each key of a section is written, by its last part: `size` as `sample: {size: …}`."""
    parts = [key.split(".") for key in whole_keys if "." in key]
    return {name: f"{section}: {{{name}: …}}" for section, name in parts}


def read_settings(nodes: Nodes) -> Study:
    """The settings as a study that is never saved, with the defaults for those left out.

    The tables are checked against it before the stored draft is touched.
    """
    wanted = Study()
    # The main language is the first setting, and so is known by the time that texts are read.
    for key, setting in keys.SETTINGS.items():
        if key in nodes:
            setattr(wanted, setting.name, read_value(setting, nodes[key], wanted.language))
    wanted.title = wanted.title or {wanted.language: wanted.slug}
    if wanted.languages == []:
        wanted.languages = [wanted.language]
    return wanted


def check_sample(wanted: Study, staged: list[Dataset]) -> None:
    by_kind = {dataset.kind: dataset for dataset in staged}
    if "panel" in by_kind:
        sampling_frame.frame_of(wanted, by_kind["panel"], by_kind.get("population")).check()


def replace_settings(draft: LockedStudy, wanted: Study) -> None:
    for setting in keys.SETTINGS.values():
        setattr(draft, setting.name, getattr(wanted, setting.name))


def empty(draft: LockedStudy) -> None:
    """Leaves the draft with no files and no questionnaire."""
    editing.discard_later(editing.datasets_of(draft))
    draft.panel = None
    draft.datasets.clear()
    draft.algorithms.all().delete()
    draft.questions.all().delete()
    draft.constructs.all().delete()
    draft.scales.all().delete()
    draft.vouchers.all().delete()


def start_over(draft: LockedStudy, listed: list[ListedAlgorithm], staged: list[Dataset]) -> None:
    """Empties the draft, and gives it these algorithms and tables.

    An address that stays keeps its secret, and a panel of the draft's own gets the new people.
    """
    old_panel = draft.panel
    old_secrets = {(old.endpoint, old.page): old.secret for old in draft.algorithms.all()}
    empty(draft)
    for algorithm, _lists in listed:
        algorithm.study = draft
        old_secret = old_secrets.get((algorithm.endpoint, algorithm.page), "")
        algorithm.secret = algorithm.secret or old_secret
        algorithm.save()
    for dataset in staged:
        if dataset.kind == "panel" and old_panel and is_only_for(draft, old_panel):
            draft.panel = old_panel
            replace_people(old_panel, dataset)
        else:
            keeping.keep(draft, dataset)
