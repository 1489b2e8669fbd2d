"""Ids for items that have only titles. Two songs may both be “Hello”, but not by one singer.

Such an id has the title, the subtitle, the year and a digest of the other details, so that each
list is shown just as its file has it. Measures ask instead which ids are one item.
"""

import hashlib
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from blindtaste.core.tables.frugal import among
from blindtaste.core.tables.grid import TEXT
from blindtaste.core.tables.table import MAX_ID_LENGTH, Table
from surveys.readers.layouts import DETAILS

MARK = " ‖ "
LONGEST_PARTS = {"title": 120, "subtitle": 45, "year": 10}  # with the digest, within an id's length


def ids_by_details(table: Table, known: Collection[str]) -> pd.Series:
    """A title is its own id if it has no details, or is among the `known` ids of other files."""
    titles = table.filled("title")
    details = table.frame[[column for column in DETAILS if column in table]]
    has_only_title = (details.drop(columns="title") == "").all(axis=1)
    is_its_own_id = (has_only_title & (titles.str.len() <= MAX_ID_LENGTH)) | among(titles, known)
    if is_its_own_id.all():
        return titles
    # Through pyarrow, since pandas would copy each id once for each part.
    parts = [
        pc.utf8_slice_codeunits(pa.array(details[name]), 0, longest)
        if name in table
        else pa.scalar("", TEXT)
        for name, longest in LONGEST_PARTS.items()
    ]
    digests = pa.array(digests_of(details)).cast(TEXT)
    ids = pc.binary_join_element_wise(*parts, digests, pa.scalar(MARK, TEXT))
    if is_its_own_id.any():
        ids = pc.if_else(pa.array(is_its_own_id), pa.array(titles), ids)
    return pd.Series(ids, index=titles.index, dtype="str")


def digests_of(details: pd.DataFrame) -> np.ndarray:
    """An item's is the same in every file, whatever empty columns that has."""
    digests = np.zeros(len(details), np.uint64)
    for name, cells in details.items():
        places, distinct = pd.factorize(cells)
        own_digests = (digest_of(str(name), cell) for cell in distinct)
        digests ^= np.fromiter(own_digests, np.uint64, len(distinct))[places]
    return digests


def digest_of(name: str, cell: str) -> int:
    if not cell:
        return 0
    return int.from_bytes(hashlib.blake2b(f"{name}={cell}".encode(), digest_size=4).digest())


def same_items(ids: pd.Series) -> pd.Series:
    """For each of these different ids that was made of details, one that all its item's share.

    That is the bare title, unless another item of that title has another subtitle or year.
    """
    made = ids[ids.str.count(MARK) == len(LONGEST_PARTS)]
    if made.empty:
        return pd.Series(dtype="str")
    parts = made.str.split(MARK, expand=True).iloc[:, :-1].set_axis(list(LONGEST_PARTS), axis=1)
    shared = parts["title"]
    for name in ["subtitle", "year"]:
        stated = parts[name].mask(parts[name] == "")
        conflicts = stated.groupby(parts["title"]).transform("nunique") > 1
        shared = shared.mask(conflicts, shared + MARK + parts[name])
    return shared.set_axis(made.array)
