"""Arms that are a page of the researcher's own, played by the example server's functions."""

import runpy
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from blindtaste.core.errors import Refusal
from surveys.building.lifecycle import start_preview
from surveys.models import Page, Participation
from tests.support.services import ROOT
from tests.support.visitor import Visitor

claims_in = runpy.run_path(str(ROOT / "examples/designs/server.py"))["claims_in"]
SECRET = "s3cret"
# Nothing listens there, and nothing is sent there.
CHAT = {"name": "talker", "page": "http://127.0.0.1:9/a?v=1#top", "secret_env": "SECRET"}
OTHER_CHAT = {"name": "rival", "page": "http://127.0.0.1:9/b"}


@pytest.fixture
def options(monkeypatch):
    monkeypatch.setenv("SECRET", SECRET)
    second = CHAT | {"name": "rival"}
    return {"people": 0, "catalogue": None, "algorithms": [CHAT, second]}


@pytest.fixture
def visitor(studies, options):
    """At the first step that sends them away."""
    visitor = Visitor(studies.links(studies.open(**options))[0])
    assert visitor.submit().step == "visit-1"
    return visitor


def leave(visitor, **button):
    """Gives the query of the address to which the browser is sent."""
    visitor.submit(button)
    address = visitor.response["Refresh"].removeprefix("0; url=")
    return dict(parse_qsl(urlsplit(address).query))


def test_the_address_keeps_its_query_and_gains_a_token_that_the_secret_checks(visitor):
    query = leave(visitor)
    assert query["v"] == "1"
    assert claims_in(query["token"], SECRET)["return_url"] == query["return_url"]
    with pytest.raises(ValueError, match="wrong signature"):
        claims_in(query["token"], "another")


def test_the_system_learns_neither_the_link_nor_the_pseudonym_nor_the_arm(visitor):
    query = leave(visitor)
    told = f"{query} {claims_in(query['token'], SECRET)}"
    person = Participation.objects.get()
    for secret in [person.token, person.pseudonym, "arm-", "talker", "rival"]:
        assert secret not in told
    assert visitor.response["Referrer-Policy"] == "no-referrer"


def test_the_return_address_leads_nowhere_in_another_browser(visitor):
    elsewhere = Client().get(leave(visitor)["return_url"], follow=True)
    assert "open your link" in elsewhere.text
    assert Participation.objects.get().token not in elsewhere.text


def test_coming_back_changes_nothing_until_the_person_goes_on(visitor):
    assert visitor.get(leave(visitor)["return_url"]).step == "visit-1"
    assert not Page.objects.exists()
    assert visitor.submit().step == "list-1"


def test_a_form_on_the_system_can_lead_back(visitor):
    assert visitor.request("post", leave(visitor)["return_url"]).step == "visit-1"


def test_the_persons_own_link_goes_on_in_another_browser(visitor):
    leave(visitor)
    assert Visitor(visitor.page.link).submit().step == "list-1"


def test_nobody_reaches_the_questions_without_having_been_sent(visitor):
    offer = visitor.page
    assert visitor.get(f"{offer.link}list-1/").step == "visit-1"
    visitor.get(f"{offer.link}visit-1/?leaving=1")
    assert "Refresh" not in visitor.response
    visitor.submit({"back": "1"}, page=offer)
    assert Participation.objects.get().step == "visit-1"


def test_a_double_tap_on_open_does_not_count_as_coming_back(visitor):
    offer = visitor.page
    visitor.submit(page=offer)
    visitor.submit(page=offer)
    assert Participation.objects.get().step == "visit-1"


def test_the_time_runs_from_the_first_opening(visitor, monkeypatch):
    back = leave(visitor)["return_url"]
    later = timezone.now() + timedelta(days=3)
    monkeypatch.setattr(timezone, "now", lambda: later)
    visitor.get(back)
    visitor.get(leave(visitor, again="1")["return_url"])
    visitor.submit()
    page = Page.objects.get()
    assert (page.step, page.answers) == ("visit-1", {})
    assert page.seconds == pytest.approx(timedelta(days=3).total_seconds(), abs=30)


def test_an_old_return_address_does_not_skip_the_next_system(visitor):
    back = leave(visitor)["return_url"]
    visitor.get(back)
    visitor.submit()
    visitor.answer()
    offer = visitor.get(back)
    assert (offer.step, "back" in offer.hidden) == ("visit-2", False)


def test_with_no_secret_the_token_is_not_signed_with_an_empty_one(studies, options):
    options["algorithms"] = [OTHER_CHAT, OTHER_CHAT | {"name": "other"}]
    visitor = Visitor(studies.links(studies.open(**options))[0])
    visitor.submit()
    token = leave(visitor)["token"]
    assert claims_in(token, "")["position"] == 1
    with pytest.raises(ValueError, match="wrong signature"):
        claims_in(token, "\0")  # HMAC pads a key with zeros, so this is the empty one


def test_a_preview_says_so_in_its_token(studies, options):
    visitor = Visitor(start_preview(studies.draft(**options)).path)
    visitor.submit()
    assert claims_in(leave(visitor)["token"], SECRET)["preview"]


def test_a_page_is_compared_with_a_list(studies):
    algorithms = [OTHER_CHAT, {"name": "alpha-mf", "lists": "alpha-mf.csv"}]
    study = studies.open(people=0, algorithms=algorithms, choose=1)
    for _order in range(2):
        assert Visitor(studies.links(study)[0]).finish() == "complete"
    studies.unblind(study)
    scores = studies.export(study)["scores"]
    assert dict(zip(scores["algorithm"], scores["n"], strict=True)) == {"alpha-mf": 2, "rival": 2}


def test_side_by_side_is_refused(studies, options):
    with pytest.raises(Refusal, match="cannot stand side by side"):
        studies.open(design="side-by-side", **options)


@pytest.mark.parametrize("page", ["javascript:alert(1)", "/chat", "http://me:pw@127.0.0.1:9/"])
def test_a_page_must_be_a_web_address(studies, options, page):
    options["algorithms"] = [OTHER_CHAT, CHAT | {"page": page}]
    with pytest.raises(Refusal, match="A page is an http or https address"):
        studies.open(**options)


def test_a_system_gets_the_label_by_which_a_last_question_names_it(studies, options):
    best = {"code": "best", "text": "Best?", "type": "choose-list", "place": "end"}
    visitor = Visitor(studies.links(studies.open(questions=[best], **options))[0])
    assert "List 1" in visitor.submit().text
    assert visitor.finish() == "complete"
