"""Three months of the example shop's tracker: its pipeline, its page and the card in it.

The shop and the study are on different hosts, so the card is a third party to the browser.
"""

import runpy
import threading
from urllib.parse import urlsplit

import pandas as pd
import pytest

from blindtaste.client import Client
from surveys.design.blueprint import Blueprint
from surveys.models import Study
from tests.support.accessibility import assert_accessible
from tests.support.api import token_of
from tests.support.browser import PHONE, forward, new_page, settled_card
from tests.support.jobs import run_jobs
from tests.support.services import ROOT
from tests.support.visitor import Visitor

pytestmark = pytest.mark.processes
EXAMPLE = ROOT / "examples/shop"
PEOPLE_PER_MONTH = 12
LEVELS = [4, 4, 2]  # of each month's satisfaction, around which people vary by a point


@pytest.fixture
def secret(owner):
    return token_of(owner)


@pytest.fixture
def client(served, secret):
    """With no worker beside the test's server, the test does its jobs."""
    with Client(served.url, secret) as client:
        client.http.event_hooks["response"] = [lambda sent: sent.status_code == 202 and run_jobs()]
        yield client


@pytest.fixture
def shop(served, secret):
    server = runpy.run_path(str(EXAMPLE / "shop.py"))["Shop"](0, served.url, secret)
    server.client.patience = server.client.http.timeout = 60
    server.origin = f"http://127.0.0.1:{server.server_port}"
    assert urlsplit(served.url).hostname == "localhost"
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}).start()
    yield server
    server.shutdown()
    server.server_close()


def take_in_card(page, answers):
    """Gives the titles that the card showed."""
    forward(settled_card(page))
    card = settled_card(page)
    assert_accessible(card)
    titles = card.locator(".lists .title").all_inner_texts()
    for name, value in answers.items():
        card.locator(f"[name='{name}'][value='{value}']").check()
    forward(card)
    page.get_by_text("The shop has heard").wait_for()
    return titles


def test_three_months_find_a_planted_drop(shop, client, browser, tmp_path):
    pipeline = runpy.run_path(str(EXAMPLE / "pipeline.py"))
    pipeline["start"](client, shop.origin)
    questions = Blueprint(Study.objects.get()).questions.values()

    def answers(level):
        return {each.name: 6 - level if each.question.reversed else level for each in questions}

    problems = []
    page = new_page(browser, problems, **PHONE)
    for month, level in enumerate(LEVELS):
        page.goto(f"{shop.origin}/?user=reader-{month}")
        assert take_in_card(page, answers(level)) == page.locator("li b").all_inner_texts()
        page.reload()
        assert page.locator("iframe").count() == 0
        for number in range(1, PEOPLE_PER_MONTH):
            user_id = f"{month}-{number}"
            visitor = Visitor(shop.link_for(user_id, "premium", shop.recommend(user_id)))
            visitor.submit()
            assert visitor.submit(answers(level + number % 3 - 1)).outcome == "complete"
        trend = pipeline["month"](client, tmp_path)
    assert problems == []
    assert page.context.cookies() == []

    assert trend["study"].tolist() == ["shop-1", "shop-2", "shop-3"]
    assert trend["change"][1:].tolist() == pytest.approx([0, -2])
    assert trend["change_low"][1] < 0 < trend["change_high"][1]
    assert trend["change_high"][2] < 0
    joined = pd.read_parquet(tmp_path / "responses").merge(pd.read_parquet(tmp_path / "user_ids"))
    assert set(joined.query("user_id == 'reader-2'")["study"]) == {"shop-3"}

    page.goto(f"{shop.origin}/?user=reader-2")  # who now rests
    assert page.locator("iframe").count() == 0


def test_a_site_that_is_not_listed_gets_no_card(shop, client, browser):
    runpy.run_path(str(EXAMPLE / "pipeline.py"))["start"](client, "https://shop.example.org")
    problems = []
    page = new_page(browser, problems)
    page.goto(f"{shop.origin}/?user=1")
    assert any("frame-ancestors" in problem for problem in problems)
    assert page.frames[1].locator("form").count() == 0
