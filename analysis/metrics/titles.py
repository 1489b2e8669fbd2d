"""Lists with no ids are measured by which of their titles are one item."""

from dataclasses import replace

import pandas as pd

from analysis.metrics.coding import Data
from surveys.readers.title_ids import same_items


def with_one_id_per_item(data: Data) -> Data:
    """One file may give a film's year and another not, and a holdout only its title."""
    frames = [frame for frame in [data.catalogue, *data.lists.values()] if frame is not None]
    if not frames:
        return data
    ids = pd.concat([frame["item_id"].drop_duplicates() for frame in frames], ignore_index=True)
    shared_ids = same_items(ids.drop_duplicates())
    if shared_ids.empty:
        return data

    def renamed(frame: pd.DataFrame) -> pd.DataFrame:
        own_ids = frame["item_id"]
        return frame.assign(item_id=own_ids.map(shared_ids).fillna(own_ids).astype("str"))

    lists = {algorithm: renamed(frame) for algorithm, frame in data.lists.items()}
    if data.catalogue is None:
        return replace(data, lists=lists)
    return replace(data, lists=lists, catalogue=renamed(data.catalogue).drop_duplicates("item_id"))
