"""Stages the tables that a study file names."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from blindtaste.core import progress
from blindtaste.core.models import Dataset
from blindtaste.core.tables.sources import Source
from surveys.importing.kinds import lists
from surveys.importing.kinds.base import Context
from surveys.importing.studyfile import keys
from surveys.importing.studyfile.algorithms import ListedAlgorithm
from surveys.importing.studyfile.nodes import Node, Nodes
from surveys.models import Study
from surveys.readers import recommendations


@dataclass
class FileContext(Context):
    """The study is not stored yet, so each table is checked against the rest of the study file."""

    listed: list[ListedAlgorithm] = field(default_factory=list)
    staged: list[Dataset] = field(default_factory=list)

    def algorithm_names(self) -> list[str]:
        return [entry.algorithm.name for entry in self.listed]

    def people(self) -> Dataset | None:
        return next((dataset for dataset in self.staged if dataset.kind == "panel"), None)

    def catalogues(self) -> list[Dataset]:
        return [dataset for dataset in self.staged if dataset.kind == "catalogue"]


def stage_tables(
    folder: Path, nodes: Nodes, wanted: Study, listed: list[ListedAlgorithm]
) -> list[Dataset]:
    """The study file names its tables by their paths from `folder`."""
    context = FileContext(wanted, listed=listed)
    for key, kind in keys.FILES.items():
        if key in nodes:
            source = read_source(folder, nodes[key])
            context.staged += kind.stage(source, context).datasets
    return context.staged + stage_each_algorithm(folder, context)


def stage_each_algorithm(folder: Path, context: FileContext) -> list[Dataset]:
    read_lists = cache(recommendations.read_lists)  # several algorithms may name one file
    steps = 1 + len(context.listed)  # the other tables were the first
    datasets = []
    for step, (algorithm, node) in enumerate(context.listed, start=1):
        if node is None:
            continue
        with progress.part(step / steps, (step + 1) / steps):
            source = read_source(folder, node)
            tables = read_lists(source)
            table = lists.table_of(algorithm.name, tables)
            dataset = lists.store_lists(algorithm.name, table, context.known_items, source.digest)
            datasets.append(dataset)
        if len(tables) == 1:
            read_lists.cache_clear()  # only a file with several algorithms is worth its memory
    return datasets


def read_source(folder: Path, node: Node) -> Source:
    """It is named by its whole path, as the study file has it."""
    path = node.text()
    with node.blamed():
        return Source(path, Source.from_path(folder / path).data)
