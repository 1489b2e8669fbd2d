"""One algorithm's item-to-item table, from which a stranger's list is summed."""

from collections.abc import Iterator
from itertools import chain, groupby
from operator import itemgetter

import pandas as pd
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset
from blindtaste.core.storage.datasets import Row, create, insert_rows
from blindtaste.core.tables.grid import ROWS_PER_BATCH
from blindtaste.core.tables.sources import Source
from surveys.building import editing
from surveys.importing.kinds.base import Context, FileKind
from surveys.models import Algorithm, Neighbours, Study
from surveys.models.locks import LockedStudy
from surveys.models.schemas import SimilarDetails
from surveys.readers.recommendations import LONGEST_ALGORITHM_NAME
from surveys.readers.similar import read_similar

FIELDS = ["key", "items", "scores"]
COLUMNS = ["item_id", "similar_id", "score"]


class SimilarFile(FileKind):
    name = "similar"
    title = _("Similar items")
    description = _("A row per item and neighbour: item_id, similar_id and score.")
    key = ""  # each algorithm names its own file
    page = "algorithms"

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        if not context.algorithm:
            raise Refusal(gettext("Say which algorithm this table belongs to."))
        table = read_similar(source, context.known_items)
        details = SimilarDetails(
            algorithm=context.algorithm[:LONGEST_ALGORITHM_NAME],
            settings=source.settings,
            digest=table.account.digest,
        )
        dataset = create(self.name, source.name, len(table), details)
        insert_rows(Neighbours(dataset=dataset), FIELDS, neighbour_rows(table.frame))
        return [dataset]

    def keep(self, study: LockedStudy, dataset: Dataset) -> None:
        editing.require_draft(study)
        algorithm, _created = study.algorithms.get_or_create(
            name=SimilarDetails.of(dataset).algorithm
        )
        editing.discard_later(algorithm.files())
        algorithm.datasets.clear()
        algorithm.source = Algorithm.Source.SIMILAR
        algorithm.similar = dataset
        algorithm.save()

    def as_frame(self, study: Study, datasets: list[Dataset]) -> pd.DataFrame:
        stored = Neighbours.objects.filter(dataset=datasets[0]).order_by("pk").values_list(*FIELDS)
        frame = pd.DataFrame(stored, columns=COLUMNS)
        return frame.explode(["similar_id", "score"]).astype({"score": float})


def neighbour_rows(frame: pd.DataFrame) -> Iterator[Row]:
    """Each item's rows stand together. Only a batch of them are Python objects at a time."""
    batches = (
        frame.iloc[start : start + ROWS_PER_BATCH] for start in range(0, len(frame), ROWS_PER_BATCH)
    )
    pairs = chain.from_iterable(
        zip(*(batch[column].tolist() for column in COLUMNS), strict=True) for batch in batches
    )
    for key, own_pairs in groupby(pairs, itemgetter(0)):
        _keys, neighbours, scores = zip(*own_pairs, strict=True)
        yield key, neighbours, scores
