"""A dataset's bytes are stored in pieces."""

import io
from types import SimpleNamespace

import pandas as pd
import pytest
from django.db import IntegrityError

from blindtaste.core.models import Dataset, Piece
from blindtaste.core.storage import datasets
from blindtaste.core.storage.stored_tables import as_parquet, load_table, rewrite_table
from surveys.privacy.personal_files import mentions
from tests.concurrency.test_snapshots import elsewhere

pytestmark = pytest.mark.django_db
CONTENT = bytes(range(250))
PEOPLE = pd.DataFrame({"user_id": [f"u{number}" for number in range(50)]})


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(datasets, "PIECE_BYTES", 100)


def before_the_third_piece(monkeypatch, action):
    save = Piece.save

    def save_after_the_action(piece, **options):
        if piece.position == 2:
            action(piece)
        save(piece, **options)

    monkeypatch.setattr(Piece, "save", save_after_the_action)


def make_unstorable(piece):
    piece.position = 0


@pytest.mark.parametrize(("size", "pieces"), [(0, 1), (1, 1), (100, 1), (101, 2), (250, 3)])
def test_bytes_come_back_as_they_were_stored(size, pieces):
    dataset = datasets.store("upload", "file", CONTENT[:size])
    assert Piece.objects.count() == pieces
    assert Dataset.objects.get().kind == "upload"
    assert datasets.content_of(dataset) == CONTENT[:size]


def test_an_error_halfway_leaves_nothing(monkeypatch):
    before_the_third_piece(monkeypatch, make_unstorable)
    with pytest.raises(IntegrityError):
        datasets.store("upload", "file", CONTENT)
    assert (Dataset.objects.count(), Piece.objects.count()) == (0, 0)


def test_an_import_that_fails_later_discards_what_it_stored():
    with pytest.raises(ZeroDivisionError), datasets.discarding_on_error():
        datasets.store("upload", "file", CONTENT)
        raise ZeroDivisionError
    assert (Dataset.objects.count(), Piece.objects.count()) == (0, 0)


@pytest.mark.django_db(transaction=True)
def test_others_can_write_between_two_pieces(monkeypatch):
    save = Piece.save
    committed = []

    def save_and_look(piece, **options):
        committed.append(elsewhere(Piece.objects.count))
        save(piece, **options)

    monkeypatch.setattr(Piece, "save", save_and_look)
    datasets.store("upload", "file", CONTENT)
    assert committed == [0, 1, 2]


def test_half_a_panel_is_never_read_and_an_erasure_takes_it_for_personal(monkeypatch):
    seen = []

    def look(piece):
        half = Dataset.objects.get()
        with pytest.raises(Dataset.DoesNotExist):
            datasets.content_of(half)
        seen.append(mentions(half, ["anyone"]))

    before_the_third_piece(monkeypatch, look)
    datasets.store("panel", "file", as_parquet(PEOPLE))
    assert seen == [True]


def test_a_rewrite_that_fails_halfway_changes_nothing(monkeypatch):
    dataset = datasets.store("panel", "file", as_parquet(PEOPLE))
    before_the_third_piece(monkeypatch, make_unstorable)
    with pytest.raises(IntegrityError):
        rewrite_table(dataset, lambda frame: frame[:1])
    pd.testing.assert_frame_equal(load_table(dataset).frame, PEOPLE)


@pytest.mark.django_db(transaction=True)
def test_a_reader_who_began_before_a_rewrite_gets_the_old_bytes(monkeypatch):
    old = as_parquet(PEOPLE)
    dataset = datasets.store("panel", "file", old)
    rewritten = []

    class Interrupted(io.BytesIO):
        def write(self, part):
            if not rewritten:
                rewritten.append(True)
                elsewhere(rewrite_table, dataset, lambda frame: frame[:1])
            return super().write(part)

    monkeypatch.setattr(datasets, "io", SimpleNamespace(BytesIO=Interrupted))
    assert datasets.content_of(dataset) == old
    assert load_table(dataset).frame["user_id"].tolist() == ["u0"]
