"""Stages the tables that a study file names."""

from dataclasses import dataclass, field, replace

from blindtaste.core import progress
from blindtaste.core.models import Dataset
from blindtaste.core.tables.account import Account
from blindtaste.core.tables.sources import Source
from surveys.importing.kinds import KINDS, lists
from surveys.importing.kinds.base import Context
from surveys.importing.kinds.media import MediaFiles
from surveys.importing.studyfile import keys
from surveys.importing.studyfile.algorithms import ListedAlgorithm
from surveys.importing.studyfile.file_entries import read_entry
from surveys.importing.studyfile.folders import Folder
from surveys.importing.studyfile.nodes import Node, Nodes
from surveys.models import Algorithm, Study
from surveys.readers import recommendations

MEDIA = MediaFiles()


@dataclass
class FileContext(Context):
    """The study is not stored yet, so each table is checked against the rest of the study file."""

    listed: list[ListedAlgorithm] = field(default_factory=list)
    staged: list[Dataset] = field(default_factory=list)
    accounts: list[Account] = field(default_factory=list)

    def algorithm_names(self) -> list[str]:
        return [entry.algorithm.name for entry in self.listed]

    def people(self) -> Dataset | None:
        return next((dataset for dataset in self.staged if dataset.kind == "panel"), None)

    def catalogues(self) -> list[Dataset]:
        return [dataset for dataset in self.staged if dataset.kind == "catalogue"]


def stage_tables(
    folder: Folder, nodes: Nodes, wanted: Study, listed: list[ListedAlgorithm]
) -> FileContext:
    context = FileContext(wanted, listed=listed)
    for key, kind in keys.FILES.items():
        if key in nodes and not isinstance(kind, MediaFiles):
            source = read_source(folder, nodes[key])
            context.staged += kind.stage(source, context)
            context.accounts.append(source.account)
    for algorithm, node in listed:
        if node and algorithm.source == Algorithm.Source.SIMILAR:
            source = read_source(folder, node)
            context.staged += KINDS["similar"].stage(
                source, replace(context, algorithm=algorithm.name)
            )
            context.accounts.append(source.account)
    files = algorithms_by_file(listed)
    steps = 1 + len(files)  # the other tables were the first
    for step, (node, names) in enumerate(files, start=1):
        with progress.part(step / steps, (step + 1) / steps):
            stage_lists(read_source(folder, node), names, context)
    if MEDIA.key in nodes:  # last, since among uploads they are whatever is left
        stage_media(folder, nodes[MEDIA.key], context)
    return context


def stage_media(folder: Folder, node: Node, context: FileContext) -> None:
    path = node.text()
    account = Account(path)
    with node.blamed():
        context.staged += MEDIA.stage_entries(folder.entries(path), account, context)
    context.accounts.append(account)


def algorithms_by_file(listed: list[ListedAlgorithm]) -> list[tuple[Node, list[str]]]:
    """Several algorithms may name one file, which is then read once."""
    files: dict[str, tuple[Node, list[str]]] = {}
    for algorithm, node in listed:
        if node and algorithm.source == Algorithm.Source.FILE:
            _first_node, names = files.setdefault(repr(read_entry(node)), (node, []))
            names.append(algorithm.name)
    return list(files.values())


def stage_lists(source: Source, algorithms: list[str], context: FileContext) -> None:
    for sheet, names in recommendations.sheets_for(source, algorithms).items():
        tables = recommendations.read_lists(sheet, context.known_items)
        context.staged += lists.store_each(lists.tables_of(names, tables), context)
        context.accounts.append(sheet.account)


def read_source(folder: Folder, node: Node) -> Source:
    """It is named by its whole path, as the study file has it."""
    path, settings = read_entry(node)
    with node.blamed():
        return Source(path, folder.content(path), settings)
