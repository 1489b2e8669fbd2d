"""Each example design: made from its template, taken in Chromium, and scored.

A few scripted people then take it too. All of them like one condition two points better.
"""

import runpy
import threading
from urllib.parse import urlsplit

import pytest

from surveys.building import lifecycle
from surveys.design.blueprint import Blueprint
from surveys.importing.studyfile import designs
from surveys.models import Participation
from tests.support.accessibility import MOST_BYTES, assert_accessible, weight
from tests.support.browser import PHONE, forward, new_page, outcome
from tests.support.services import eventually
from tests.support.visitor import MOST_PAGES, Visitor, middle

pytestmark = pytest.mark.processes
FOLDER = designs.designs_folder()
EFFECT = 2
# A page that does not move on by itself.
SETTLED = "#answers, #wish, main[data-outcome], main:not(:has([role=status])) form"
# By design: the condition that people like, and what its pages must show to the browser.
PLANTED = {
    "one-pair": ("same-shelf/shown", ".several .list img"),
    "choice-overload": ("all-shelves/long", ".grid .chosen .field"),
    "rows-or-list": ("by-genre/rows", ".choice [type=radio]"),
    "explanation-styles": ("by-example", ".grid .explanation"),
    "explained-or-not": ("hidden-gems/with", "[lang=pt] details"),
    "listen-and-rate": ("adventurous", ".each audio"),
    "listening-sessions": ("far", ".grid audio"),
    "open-and-read": ("all-shelves", "a.open"),
    "steered-rounds": ("bold", "[type=range]"),
    "conversation": ("chatty", "#wish"),
}


@pytest.fixture
def example_server(settings):
    server = runpy.run_path(str(FOLDER / "server.py"))["Server"](FOLDER / "data/books.csv", port=0)
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}).start()
    address = f"127.0.0.1:{server.server_port}"
    settings.ALLOWED_ENDPOINTS = [address]
    yield address
    server.shutdown()
    server.server_close()


class Taste:
    """Gives the answers to the primary construct, from the condition behind a page."""

    def __init__(self, study, liked):
        self.blueprint = Blueprint(study)
        self.liked = liked

    def answers(self, url):
        """By the field's name."""
        person = Participation.objects.get(token=urlsplit(url).path.split("/")[2])
        step = self.blueprint.steps[person.step]
        lists = person.exposures.filter(position=step.position)
        gains = [EFFECT if shown.condition.name == self.liked else 0 for shown in lists]
        answers = {}
        for asked in step.questions:
            if asked.construct == self.blueprint.constructs[0]:
                point = 3 + (gains[1] - gains[0] if len(gains) == 2 else gains[0])
                answers[asked.name] = str(6 - point if asked.question.reversed else point)
        return answers


def answer_in_browser(page, taste):
    if page.locator("#wish").count():  # the researcher's own page
        with page.expect_navigation():
            page.get_by_role("link", name="Back to the study").click()
        return
    planted = taste.answers(page.url) if "/p/" in page.url else {}
    boxes = page.locator("main [type=checkbox], main [type=radio]")
    names = boxes.evaluate_all("boxes => [...new Set(boxes.map((box) => box.name))]")
    if page.locator("[name=query]").count():
        names = names[:3]
    for name in names:
        value = f"[value='{planted[name]}']" if name in planted else ""
        page.locator(f"[name='{name}']{value}").first.check()
    for slider in page.locator("[type=range]").all():
        slider.press("ArrowRight")
    forward(page)


def take_in_browser(page, link, taste, sign):
    """Gives whether some page showed the `sign`."""
    has_shown = False
    page.goto(link)
    for _page in range(MOST_PAGES):
        page.wait_for_selector(SETTLED)
        page.wait_for_load_state()
        if not has_shown and page.locator(sign).count():
            has_shown = True
            assert weight(page) < MOST_BYTES
            assert_accessible(page)
        if outcome(page):
            break
        answer_in_browser(page, taste)
    assert outcome(page) == "complete"
    return has_shown


def take_by_script(link, taste):
    visitor = Visitor(link)
    visitor.submit()
    while not visitor.page.outcome:
        assert len(visitor.seen) < MOST_PAGES, visitor.page.text
        page = visitor.page
        if not page.step:  # waiting for lists, or on the way to the researcher's own page
            eventually(lambda link=page.link: visitor.get(link).step)
        elif page.step == "preferences":
            items = [name for name in page.fields if name.startswith("item-")]
            visitor.submit(dict.fromkeys(items[:3], "1"))
        else:
            usual = {name: middle(page, field) or "40" for name, field in page.fields.items()}
            visitor.submit(usual | taste.answers(page.url))
    assert visitor.page.outcome == "complete"


def test_every_example_is_a_template_and_has_a_planted_effect():
    assert {path.stem for path in FOLDER.glob("*.yaml")} == set(designs.TEMPLATES) == set(PLANTED)


@pytest.mark.parametrize("name", PLANTED)
def test_a_design_is_taken_and_its_planted_effect_comes_back(
    studies, served, browser, owner, example_server, name
):
    liked, sign = PLANTED[name]
    study = designs.create(name, owner)
    for algorithm in study.algorithms.all():
        algorithm.endpoint = algorithm.endpoint.replace("127.0.0.1:8790", example_server)
        algorithm.page = algorithm.page.replace("127.0.0.1:8790", example_server)
        algorithm.save()
    lifecycle.open_study(study)
    (link,) = studies.links(study)
    taste = Taste(study, liked)

    problems = []
    assert take_in_browser(new_page(browser, problems, **PHONE), link, taste, sign)
    assert problems == []
    for _person in range(2 * len(taste.blueprint.conditions) - 1):
        take_by_script(link, taste)

    studies.unblind(study)
    differences = studies.export(study)["differences"]
    primary = differences[differences["construct"] == taste.blueprint.constructs[0]]
    estimated = primary.dropna(subset="estimate")
    planted = EFFECT * ((estimated["a"] == liked).astype(int) - (estimated["b"] == liked))
    assert planted.abs().max() == EFFECT
    assert estimated["estimate"].tolist() == pytest.approx(planted.tolist())
