"""Who may frame a study's pages. The card itself is tried in journeys/test_tracker.py."""

import pytest
from django.test import Client

from blindtaste.core.errors import Refusal
from tests.support.admin import submit
from tests.support.visitor import Visitor, without_host

SHOP = "https://shop.example.org"


def framers(response):
    """As a browser decides it."""
    directives = dict(
        part.split(" ", 1) for part in response["Content-Security-Policy"].split("; ")
    )
    assert ("X-Frame-Options" in response) == (directives["frame-ancestors"] == "'none'")
    return directives["frame-ancestors"]


@pytest.mark.parametrize("people", [0, 3])
def test_every_page_can_be_framed_by_the_listed_origins_and_needs_no_cookie(studies, people):
    study = studies.open(people=people, embed_in=[SHOP + "/", "HTTP://localhost:3000"])
    visitor = Visitor(studies.links(study)[0])
    while not visitor.page.outcome:
        assert set(framers(visitor.response).split()) == {SHOP, "http://localhost:3000"}
        visitor.client.cookies.clear()
        visitor.answer()
    assert visitor.page.outcome == "complete"
    assert SHOP in framers(Visitor(visitor.page.link + "withdraw/").response)


def test_nothing_else_can_be_framed(studies, owner, as_owner):
    embedded = studies.open(owner, embed_in=[SHOP])
    plain = Visitor(studies.links(studies.open(slug="plain"))[0])
    assert "framed.js" not in plain.page.html
    others = [
        plain.response,
        Client().get("/p/unknown/"),
        as_owner.get(embedded.get_absolute_url()),
    ]
    assert set(map(framers, others)) == {"'none'"}


@pytest.mark.parametrize(
    "origin",
    ["*", "https://*.example.org", "shop.example.org", SHOP + "/page", SHOP + "; img-src *"],
)
def test_only_a_plain_origin_is_taken(studies, origin):
    with pytest.raises(Refusal, match="is not like https://shop"):
        studies.draft(embed_in=[origin])


def test_the_origins_of_a_running_study_change_at_once_and_are_logged(studies, owner, as_owner):
    study = studies.open(owner, embed_in=[SHOP])
    path = without_host(studies.links(study)[0])
    Client().get(path, follow=True)
    submit(as_owner, study.get_absolute_url() + "product/", embed_in="https://new.example.org")
    assert framers(Client().get(path, follow=True)) == "https://new.example.org"
    assert study.events.filter(action="settings", detail="embed_in").exists()
