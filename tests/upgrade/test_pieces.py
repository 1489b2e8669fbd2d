"""Files that the first release stored in one row each."""

import gzip
import hashlib
import random
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.support.services import program
from tests.upgrade.make_version_1 import KEPT

pytestmark = pytest.mark.processes

LARGE = random.Random(1).randbytes(5_000_000)
ADD_DATASET = "INSERT INTO core_dataset (id, kind, name, rows, details, created_at) " + (
    "VALUES (9000, 'upload', 'large', 0, '{}', '2026-01-01 00:00:00')"
)
SHOW_STORED = """
import hashlib
from blindtaste.core.storage.datasets import content_of
from blindtaste.core.storage.stored_tables import load_table
print(hashlib.sha256(content_of(Dataset.objects.get(name="large"))).hexdigest())
print({len(load_table(panel.people)) for panel in Panel.objects.all()})
"""


def write_sqlite(file):
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(gzip.decompress((KEPT / "sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(ADD_DATASET)
        database.execute("INSERT INTO core_blob (dataset_id, content) VALUES (9000, ?)", [LARGE])


def fill_postgresql(url):
    dump = gzip.decompress((KEPT / "postgresql.gz").read_bytes())
    add_blob = f"INSERT INTO core_blob (dataset_id, content) VALUES (9000, '\\x{LARGE.hex()}')"
    for script in [dump, f"{ADD_DATASET}; {add_blob}".encode()]:
        command = [program("psql"), "-v", "ON_ERROR_STOP=1", url]
        subprocess.run(command, input=script, check=True, capture_output=True)


@pytest.mark.parametrize("way", ["sqlite", "postgresql", "backup restored"])
def test_stored_files_open_whole(new_site, request, way):
    site = new_site
    if way == "sqlite":
        write_sqlite(site.folder / "home/blindtaste.sqlite3")
    elif way == "postgresql":
        site.env["DATABASE_URL"] = request.getfixturevalue("postgres").url
        fill_postgresql(site.env["DATABASE_URL"])
        site.run("migrate")
    else:
        write_sqlite(site.folder / "backup")
        site.run("restore", "backup")
    digest, panel_sizes = site.shell(SHOW_STORED).splitlines()
    assert digest == hashlib.sha256(LARGE).hexdigest()
    assert panel_sizes == "{24}"
