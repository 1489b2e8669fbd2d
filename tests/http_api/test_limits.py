from dataclasses import replace

import pytest
from django.test import Client

from blindtaste.http_api import limits, running
from surveys.models import Token
from tests.support.admin import Form
from tests.support.api import client_with, lists, posted, token_of
from tests.support.studies import database_text

INVITATIONS = "/api/v1/studies/s/invitations"


def http_for(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


@pytest.fixture
def http(studies, owner):
    studies.open(owner, **posted())
    return http_for(token_of(owner))


def test_past_its_rate_a_token_waits_for_the_next_minute_and_others_do_not(
    http, owner, monkeypatch
):
    monkeypatch.setattr(running.READER, "limits", replace(limits.USUAL, per_minute=2))
    now = [6000.0 + 45]
    monkeypatch.setattr(limits, "time", type("Clock", (), {"time": lambda: now[0]}))
    responses = [http.get("/api/v1/studies/s") for _request in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert responses[-1]["Retry-After"] == "15"
    assert http_for(token_of(owner)).get("/api/v1/studies/s").status_code == 200
    posting = {"user_id": 1, "lists": lists()}
    assert http.post(INVITATIONS, posting, "application/json").status_code == 200
    now[0] += 15
    assert http.get("/api/v1/studies/s").status_code == 200


def test_a_body_past_the_limit_is_refused_unread(http):
    response = http.post(INVITATIONS, "{}", "application/json", CONTENT_LENGTH=str(2**20 + 1))
    assert response.status_code == 413
    assert "1 MB" in response.json()["detail"]


@pytest.mark.parametrize("body", ["{", "[" * 100_000, b"\xff", '{"user_id": ' + "9" * 5000 + "}"])
def test_what_is_not_json_gets_a_400(http, body):
    assert http.post(INVITATIONS, body, "application/json").status_code == 400


@pytest.mark.parametrize("path", ["/api/v2/studies", "/api/v1/studies/%00", "/api/v1/jobs/7"])
def test_an_unknown_address_gets_json(http, path):
    response = http.get(path)
    assert response.status_code == 404
    assert response.json()["detail"]


def test_lists_are_paged(http, api):
    for user in range(5):
        api.invite("s", user, lists())
    page = http.get("/api/v1/studies/s/links?limit=2&offset=3").json()
    assert ([row["user_id"] for row in page["items"]], page["count"]) == (["3", "4"], 5)
    refusal = http.get("/api/v1/studies/s/links?limit=10001").json()
    assert [error["field"] for error in refusal["errors"]] == ["limit"]


def test_the_client_reads_all_pages(http, api, monkeypatch):
    monkeypatch.setattr("blindtaste.client.MOST_ROWS", 2)
    for user in range(5):
        api.invite("s", user, lists())
    assert api.links("s")["user_id"].tolist() == list("01234")


def test_a_token_is_shown_once_stored_hashed_and_revoked(as_owner):
    form = Form(as_owner, "/admin/tokens/")
    secret = form.send(name="shop").context["secret"]
    assert secret not in database_text()
    assert "shown only once" in form.send(name="shop").text  # a reload, or Back
    assert client_with(secret).studies().empty
    assert "Last used" in as_owner.get("/admin/tokens/").text

    Form(as_owner, f"/admin/tokens/{Token.objects.get().pk}/revoke/").send()
    assert http_for(secret).get("/api/v1/studies").status_code == 401


def test_nobody_revokes_anothers_token_or_limits_one_to_anothers_study(
    studies, as_owner, django_user_model
):
    stranger = django_user_model.objects.create(username="stranger")
    study = studies.draft(stranger)
    token_of(stranger)
    assert as_owner.post(f"/admin/tokens/{Token.objects.get().pk}/revoke/").status_code == 404
    Form(as_owner, "/admin/tokens/").send(name="mine", study=study.pk)
    assert Token.objects.count() == 1


def test_a_token_goes_with_the_study_that_it_was_limited_to(studies, owner):
    study = studies.draft(owner)
    secret = token_of(owner, study=study)
    study.delete()
    assert http_for(secret).get("/api/v1/studies").status_code == 401
