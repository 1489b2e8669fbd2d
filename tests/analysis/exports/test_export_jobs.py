"""Exports that a job makes, and that reuse a report."""

import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.exports import prepared
from analysis.models import PreparedPiece
from blindtaste.core.models import Job
from blindtaste.core.tables.csv_text import csv_chunks
from surveys.models import Study
from tests.support.jobs import run_jobs
from tests.support.series import complete
from tests.support.studies import unzipped
from tests.support.visitor import Visitor


@pytest.fixture
def answered(studies, owner, monkeypatch):
    """A closed study that counts as too large for a page to wait for."""
    monkeypatch.setattr("analysis.freshness.QUICK_PEOPLE", 2)
    study = studies.open(owner, sample={"strata": ["gender"]})
    for number in range(12):
        complete(study, f"u{number:03}", [1 + number % 5, 1 + number % 3, 2 + number % 4])
    studies.unblind(study)
    return study


def ask(client, study):
    return client.get(study.get_absolute_url() + "export/?format=csv", follow=True)


def test_a_large_export_shows_its_progress_and_is_made_once(answered, as_owner):
    waiting = ask(as_owner, answered)
    assert "<progress" in waiting.text
    address = waiting.request["PATH_INFO"]
    assert ask(as_owner, answered).request["PATH_INFO"] == address  # a second press
    run_jobs()
    assert as_owner.get(address)["Refresh"] == "0; url=?download"
    download = as_owner.get(address + "?download")
    content = download.getvalue()
    assert int(download["Content-Length"]) == len(content)
    assert len(pd.read_csv(io.BytesIO(unzipped([content])["participants.csv"]))) == 12
    assert as_owner.get(address + "?download").getvalue() == content
    assert Job.objects.filter(name="prepare-export").count() == 1
    assert answered.events.filter(action="exported").count() == 2


def test_a_withdrawal_takes_a_finished_export_with_it(
    answered, as_owner, django_capture_on_commit_callbacks
):
    address = ask(as_owner, answered).request["PATH_INFO"]
    run_jobs()
    with django_capture_on_commit_callbacks(execute=True):
        Visitor(answered.participations.first().link + "withdraw/").submit()
    assert not PreparedPiece.objects.exists()
    assert "Export again" in as_owner.get(address + "?download", follow=True).text
    address = ask(as_owner, answered).request["PATH_INFO"]
    run_jobs()
    files = unzipped(as_owner.get(address + "?download").streaming_content)
    assert len(pd.read_csv(io.BytesIO(files["participants.csv"]))) == 11


@pytest.fixture
def halfway(studies, owner):
    """Somebody at their first list, in a study that eight have completed."""
    study = studies.open(owner)
    for number in range(8):
        complete(study, f"u{number:03}", [1 + number % 5, 1 + number % 3, 2 + number % 4])
    visitor = Visitor(study.participations.get(user_id="u011").link)
    while not visitor.page.step.startswith("list"):
        visitor.answer()
    return study, visitor


def test_a_report_from_before_somebodys_middle_pages_is_not_reused(halfway, studies):
    study, visitor = halfway
    for _look in range(2):  # the first changes the rule for verdicts
        studies.command("aggregate", "s")
    visitor.answer()
    visitor.answer()
    tables = studies.export(study)
    dropout = pd.read_csv(studies.out / "details/dropout.csv")
    assert dropout["reached"].sum() == tables["assignments"]["reached"].sum() == 27


def test_nor_is_an_export(halfway):
    study, visitor = halfway
    made = prepared.prepare(study)
    assert prepared.up_to_date(study).pk == made
    visitor.answer()
    assert prepared.up_to_date(study) is None


def test_an_old_download_link_gives_no_newer_answers(halfway, as_owner, monkeypatch):
    study, visitor = halfway
    monkeypatch.setattr("analysis.freshness.QUICK_PEOPLE", 2)
    address = ask(as_owner, study).request["PATH_INFO"] + "?download"
    run_jobs()
    content = as_owner.get(address).getvalue()
    visitor.finish()
    prepared.prepare(Study.objects.get(), "csv")  # for a teammate
    assert as_owner.get(address).getvalue() == content


def test_a_fresh_report_gives_the_very_same_files(answered, studies, monkeypatch):
    def exported(name):
        studies.command("export", "s", "--out", studies.folder / name, "--parquet")
        return studies.folder / name

    computed = exported("computed")
    studies.command("aggregate", "s")
    monkeypatch.delattr("analysis.study.run.analyse")
    reused = exported("reused")
    for path in computed.rglob("*.csv"):
        assert (reused / path.relative_to(computed)).read_bytes() == path.read_bytes()
    for path in computed.rglob("*.parquet"):
        again = pd.read_parquet(reused / path.relative_to(computed))
        pd.testing.assert_frame_equal(again, pd.read_parquet(path))


@pytest.mark.drawn
def test_a_large_studys_charts_are_drawn_beside_its_tables(answered, studies, monkeypatch):
    monkeypatch.setattr("blindtaste.management.commands.export.MANY_PEOPLE", 1)
    studies.export(answered)
    report = (studies.out / "report.html").read_text()
    assert "<svg" in report
    assert "could not be drawn" not in report


WORDS = st.none() | st.text('a ,"\r\n书', max_size=3).map(lambda text: text and "x" + text)
CELLS = st.tuples(WORDS, st.floats(), st.none() | st.integers(-2, 2), st.booleans(), WORDS)


@given(st.lists(CELLS, max_size=30), st.integers(1, 5))
def test_our_csv_is_the_one_that_pandas_writes(rows, width):
    types = {"a,b": "str", "x": float, "n": "Int64", "flag": bool, "kind": "category"}
    table = pd.DataFrame(rows, columns=list(types)).astype(types)
    table = table.assign(x=table["x"] + 0.0).iloc[:, :width]  # -0.0 and 0.0 are one value
    expected = table.to_csv(index=False, lineterminator="\r\n")
    assert b"".join(csv_chunks(table)).decode() == expected


def test_spss_is_not_offered_without_its_package(answered, as_owner, monkeypatch):
    monkeypatch.setattr("analysis.exports.formats.find_spec", lambda name: None)
    page = as_owner.get(answered.get_absolute_url() + "export/").text
    assert "-m pip install pyreadstat" in page
    assert "?format=sav" not in page
