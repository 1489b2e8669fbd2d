import subprocess

import pytest

from tests.support.services import program
from tests.support.studies import planted, write_study
from tests.support.visitor import Visitor

pytestmark = pytest.mark.processes


def test_a_backup_restores_to_sqlite_moves_to_postgresql_and_survives_pg_dump(site, postgres):
    def exported(name):
        site.run("export", "s", "--out", name)
        return {path.name: path.read_bytes() for path in (site.folder / name).rglob("*.csv")}

    site.create_admin()
    rows = site.open_study(
        write_study(
            site.folder, title="电影", sample={"strata": ["activity"], "size": 9, "seed": 1}
        )
    )
    site.serve()
    for number, row in enumerate(rows[:7]):
        Visitor(row["link"], site.client()).finish(planted([1 + number % 3, 3, 5 - number % 2]))
    halfway = Visitor(rows[7]["link"], site.client())
    halfway.submit()
    halfway.answer()
    site.run("backup", "copy.sqlite3")
    site.processes.kill(site.server)
    original = exported("original")
    assert "exists" in site.attempt("backup", "copy.sqlite3").stderr
    assert "not empty" in site.attempt("restore", "copy.sqlite3").stderr

    site.env["BLINDTASTE_HOME"] = str(site.folder / "new home")
    assert "not a blindtaste backup" in site.attempt("restore", "panel.csv").stderr
    site.run("restore", "copy.sqlite3")
    assert exported("restored") == original

    site.env["DATABASE_URL"] = postgres.url
    site.run("migrate")
    site.run("restore", "copy.sqlite3")
    assert exported("moved") == original

    dump = site.folder / "dump"
    site.env["DATABASE_URL"] = f"{postgres.url}2"
    subprocess.run(
        [program("pg_dump"), "--format=custom", "--file", dump, postgres.url], check=True
    )
    postgres.sql("create database postgres2")
    subprocess.run(
        [program("pg_restore"), "--no-owner", "--dbname", site.env["DATABASE_URL"], dump],
        check=True,
    )
    assert exported("from dump") == original
    site.serve()
    assert Visitor(rows[7]["link"], site.client()).page.step == "list-2"
    assert halfway.finish() == "complete"
    site.run("top_up", "s", "--wait-hours", "0")
