"""The frugal functions agree with the methods of pandas that they stand for."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blindtaste.core.tables import frugal

CELLS = st.text("abé", max_size=3)


@given(st.lists(st.tuples(CELLS, CELLS, st.integers(0, 1), CELLS), max_size=40))
def test_repeats_are_the_duplicated_rows(rows):
    frame = pd.DataFrame(rows, columns=list("wxyz")).astype(dict.fromkeys("wxz", "str"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(frugal, "CELLS_SAMPLED", 4)  # so that some columns are sorted, some hashed
        for columns in [["w"], ["w", "y"], list("wxyz")]:
            assert frugal.repeats(frame[columns]).tolist() == frame.duplicated(columns).tolist()


@given(st.lists(CELLS, max_size=20), st.lists(CELLS, max_size=5))
def test_among_and_mapped(texts, known):
    cells = pd.Series(texts, dtype="str")
    assert frugal.among(cells, known).tolist() == [text in known for text in texts]
    assert frugal.mapped(cells, str.upper).tolist() == [text.upper() for text in texts]
