import io

import pandas as pd
import pytest
from django.test import Client

from analysis.exports import prepared
from analysis.models import PreparedExport
from blindtaste.client import ApiError
from surveys.models import Study
from tests.support.api import token_of
from tests.support.jobs import run_jobs
from tests.support.series import complete
from tests.support.studies import ALGORITHMS
from tests.support.visitor import Visitor

TABLES = "/api/v1/studies/s/tables"


@pytest.fixture
def study(studies, owner):
    questions = [{"code": "why", "text": "Why?", "type": "text", "place": "end"}]
    study = studies.open(owner, arms=2, questions=questions, sample={"strata": ["gender"]})
    for number in range(6):
        answer(study, number)
    return study


@pytest.fixture
def http(owner):
    return Client(headers={"Authorization": f"Bearer {token_of(owner)}"})


def answer(study, number):
    def choose(page, question):
        if question.type == "textarea":
            return "=1+1"
        return 1 + (number + len(page.url) + len(question.label) + int(page.lists[0][0][6])) % 5

    Visitor(study.participations.get(user_id=f"u{number:03}").link).finish(choose)


def fetch(http, path):
    response = http.get(path)
    if response.status_code == 202:
        assert response["Retry-After"] == "1"
        run_jobs()
        response = http.get(path)
    assert response.status_code == 200, response.getvalue()
    return response.getvalue()


def rows_in(content):
    return len(pd.read_csv(io.BytesIO(content)))


def looks_at(study):
    return study.events.filter(action="looked").count()


def test_every_table_is_the_exports_own_byte_for_byte(study, studies, http):
    studies.unblind(study)
    studies.export(study)
    paths = [path.relative_to(studies.out) for path in studies.out.rglob("*.csv")]
    assert len(paths) > 30
    for path in paths:
        assert fetch(http, f"{TABLES}/{path}") == (studies.out / path).read_bytes(), path
    assert PreparedExport.objects.count() == 1


def test_while_blind_no_table_names_an_arm_and_one_sitting_is_one_look(study, api, http):
    fetch(http, TABLES)
    assert api.status("s").sealed
    tables = api.tables("s")
    assert tables.keys().isdisjoint(["free_text", "items_shown", "arms"])
    text = "".join(table.to_csv() for table in tables.values())
    assert "arm-" in text
    assert [word for word in [*ALGORITHMS, "u000", "@example"] if word in text] == []
    assert not api.status("s").sealed
    assert (looks_at(study), Study.objects.get().watch) == (1, "no-plan")


def test_a_table_that_is_not_handed_out_is_no_look(study, api, http):
    assert http.get(f"{TABLES}/scores.csv").status_code == 202
    run_jobs()
    with pytest.raises(ApiError, match="no such table, but: scores") as caught:
        api.table("s", "free_text")
    assert caught.value.status == 404
    assert looks_at(study) == 0


def test_a_busy_study_still_gets_its_table_and_the_next_request_a_newer_one(study, http):
    path = f"{TABLES}/participants.csv"
    assert http.get(path).status_code == 202
    run_jobs()
    answer(study, 6)
    assert rows_in(http.get(path).getvalue()) == 6
    assert rows_in(fetch(http, path)) == 7


def test_tables_of_one_export_are_from_one_moment(study, http):
    fetch(http, TABLES)
    export = http.get(TABLES).json()["export"]
    answer(study, 6)
    assert rows_in(fetch(http, f"{TABLES}/participants.csv")) == 7
    assert rows_in(fetch(http, f"{TABLES}/participants.csv?export={export}")) == 6


def test_a_withdrawal_takes_prepared_tables_with_it(study, http):
    fetch(http, TABLES)
    export = http.get(TABLES).json()["export"]
    Visitor(study.participations.get(user_id="u000").link + "withdraw/").submit()
    assert http.get(f"{TABLES}/responses.csv?export={export}").status_code == 409
    assert rows_in(fetch(http, f"{TABLES}/responses.csv")) == 5 * 2 * 2


def test_an_export_of_another_study_cannot_be_named(study, studies, http, api):
    other = studies.open(slug="other")
    complete(other, "u000")
    prepared.prepare(other, prepared.FOR_THE_API)
    export = PreparedExport.objects.get().pk
    assert http.get(f"{TABLES}/scores.csv?export={export}").status_code == 409


def test_parquet_keeps_text_and_types_and_a_stamp_tells_study_and_time(study, studies, api):
    studies.unblind(study)
    tables = api.tables("s", ["free_text", "scores"], stamp=True)
    assert tables["free_text"]["value"].tolist() == ["=1+1"] * 6
    scores = tables["scores"]
    assert scores["estimate"].dtype == float
    assert set(scores["study"]) == {"s"}
    assert scores["opened_at"][0] == pd.Timestamp(study.opened_at).floor("s")
    assert scores["exported_at"][0] == tables["free_text"]["exported_at"][0]


def test_a_draft_has_no_tables(studies, owner, http):
    studies.draft(owner)
    assert "has not been opened" in http.get(f"{TABLES}/scores.csv").json()["detail"]


def test_an_export_from_before_a_reopening_is_not_served(studies, owner, api):
    study = studies.open(owner, arms=2)
    studies.command("close_study", study.slug)
    export = api._send("GET", "/studies/s/tables").json()["export"]
    studies.command("reopen_study", study.slug)
    with pytest.raises(ApiError, match="has been replaced"):
        api._table("/studies/s/tables/differences", export=export)
