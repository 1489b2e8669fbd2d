"""Live recommenders that are asked round by round, or answer with rows or their own items."""

import gzip
import json
import runpy
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from surveys.arms import attempts
from surveys.models import Exposure, Participation
from tests.support.services import ROOT, eventually
from tests.support.studies import middle_or, write_study
from tests.support.visitor import Visitor, middle

pytestmark = pytest.mark.django_db(transaction=True)


class Recommender(BaseHTTPRequestHandler):
    """At /100 it gives items from 100 on in round 1, from 110 on in round 2, and so on."""

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.calls.append((self.path, request))
        first = int(self.path[1:]) + 10 * (request["round"] - 1)
        reply = server.reply or {"items": list(range(first, first + request["n"]))}
        server.release.wait(20)
        self.send_response(500 if self.path in server.broken else 200)
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(gzip.compress(json.dumps(reply).encode()))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(settings, monkeypatch):
    monkeypatch.setattr(attempts, "SECONDS_BETWEEN_TRIES", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Recommender) as server:
        server.calls = []
        server.broken = set()
        server.reply = None
        server.release = threading.Event()
        server.release.set()
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        settings.ALLOWED_ENDPOINTS = [f"127.0.0.1:{server.server_port}"]
        yield server
        server.release.set()
        server.shutdown()


@pytest.fixture
def open_rounds(studies, server):
    url = f"http://127.0.0.1:{server.server_port}"
    one = {"name": "one", "endpoint": f"{url}/100"}
    two = {"name": "two", "endpoint": f"{url}/200"}

    def open_study(others=(two,), **changes):
        usual = {"rounds": 2, "round_by_round": True, "list_length": 2, "preferences": {"count": 0}}
        return studies.open(people=0, algorithms=[one, *others], **usual | changes)

    return open_study


def settled(visitor):
    eventually(lambda: "Preparing" not in visitor.get().text or time.sleep(0.01))
    return visitor.page


def start(studies, study):
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    settled(visitor)
    return visitor


def finish(visitor, choose=middle):
    while not settled(visitor).outcome:
        assert 'role="alert"' not in visitor.page.html, visitor.page.text
        visitor.answer(choose)
    return visitor.page.outcome


def shown_in(server, round_number):
    return [call for call in server.calls if call[1]["round"] == round_number and call[1]["shown"]]


def test_a_round_is_asked_for_only_when_the_person_reaches_it(open_rounds, studies, server):
    start(studies, open_rounds())
    assert [(request["round"], request["history"]) for _path, request in server.calls] == [
        (1, [])
    ] * 2


def test_a_call_has_the_earlier_lists_choices_and_answers_but_nothing_personal(
    open_rounds, studies, server
):
    questions = [
        {"code": "age", "text": "Age?", "type": "number", "place": "before"},
        {"code": "seen", "text": "Seen?", "type": "yes-no", "place": "item"},
        {"code": "want", "text": "Which?", "type": "pick"},
        {"code": "why", "text": "Why?", "type": "text"},
    ]
    study = open_rounds(design="between", choose=1, questions=questions)
    assert finish(start(studies, study), middle_or({"Which": "2"})) == "complete"
    [(path, request)] = shown_in(server, 2)
    first, second = path[1:], str(int(path[1:]) + 1)
    seen = {
        "items": [first, second],
        "own_items": {},
        "yours": True,
        "chosen": [first],
        "answers": {"seen": {first: "no", second: "no"}, "want": [second]},
    }
    assert request["history"] == [{"round": 1, "lists": [seen], "answers": {"good": 3, "bad": 3}}]


def test_side_by_side_a_choice_is_told_for_its_own_list(open_rounds, studies, server):
    study = open_rounds(design="side-by-side", choose=1)
    finish(
        start(studies, study),
        lambda page, question: "1-2" if question.name == "chosen" else middle(page, question),
    )
    left, right = shown_in(server, 2)[0][1]["history"][0]["lists"]
    assert (left["chosen"], right["chosen"]) == ([], [right["items"][1]])


def test_someone_whose_arm_is_an_anchor_waits_for_the_endpoint_too(open_rounds, studies, server):
    study = open_rounds([{"name": "chance", "builtin": "random"}], design="between")
    server.release.clear()
    visitors = [Visitor(studies.links(study)[0]) for _arm in range(2)]
    for visitor in visitors:
        visitor.submit()
    eventually(lambda: len(server.calls) == 2)
    assert all("Preparing" in visitor.get().text for visitor in visitors)
    assert {request["shown"] for _path, request in server.calls} == {True, False}
    server.release.set()
    assert {settled(visitor).step for visitor in visitors} == {"list-1"}


def test_only_a_list_that_would_be_shown_can_fail_a_person(open_rounds, studies, server):
    study = open_rounds(design="between")
    server.broken = {"/200"}
    assert {start(studies, study).page.step for _arm in range(2)} == {"list-1", "fetch-1"}


def test_each_round_has_three_attempts_of_its_own(open_rounds, studies, server):
    server.broken = {"/200"}
    visitor = start(studies, open_rounds())
    visitor.submit()
    stale = settled(visitor)
    server.broken = set()
    visitor.submit()
    assert settled(visitor).step == "list-1"
    server.broken = {"/200"}
    visitor.answer()
    visitor.answer()
    assert settled(visitor).step == "fetch-2"
    visitor.submit(page=stale)
    visitor.submit()
    assert settled(visitor).step == "fetch-2"
    visitor.submit()
    assert settled(visitor).outcome == "failed"


def test_levels_cut_the_list_of_one_call(open_rounds, studies, server):
    factors = {"length": {"short": {"list_length": 2}, "long": {"list_length": 4}}}
    start(studies, open_rounds([], factors=factors, rounds=1))
    assert [request["n"] for _path, request in server.calls] == [4]
    assert sorted(len(exposure.items) for exposure in Exposure.objects.all()) == [2, 4]


def test_all_at_once_the_request_has_only_its_usual_keys(open_rounds, studies, server):
    start(studies, open_rounds(round_by_round=False, design="between"))
    keys = {"session", "user_id", "preferences", "n", "language", "round"}
    assert [set(request) for _path, request in server.calls] == [keys] * 2
    assert Participation.objects.get().step == "list-1"


def test_rows_of_own_items_need_no_catalogue_and_reach_the_export(open_rounds, studies, server):
    server.reply = {
        "rows": [
            {"title": "Rainy days", "items": [{"title": "<b>Heat</b>", "description": "A heist"}]},
            {"title": "Long nights", "items": [{"title": "Up", "subtitle": "2009"}]},
        ]
    }
    study = open_rounds(catalogue=None, layout="rows", rounds=1)
    visitor = start(studies, study)
    for words in ["Rainy days", "&lt;b&gt;Heat&lt;/b&gt;", "A heist", "Long nights", "2009"]:
        assert words in visitor.page.text
    assert finish(visitor) == "complete"
    studies.unblind(study)
    shown = studies.export(study)["items_shown"]
    assert set(shown["item_id"]) == {"own:<b>Heat</b>", "own:Up (2009)"}


@pytest.fixture
def example_server(studies, settings):
    write_study(studies.folder)  # for its catalogue
    example = runpy.run_path(str(ROOT / "examples/designs/server.py"))
    with example["Server"](studies.folder / "items.csv", port=0) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        settings.ALLOWED_ENDPOINTS = [f"127.0.0.1:{server.server_port}"]
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(("variety", "alike"), [("0", 4), ("50", 2), ("100", 0)])
def test_a_choice_and_a_slider_steer_the_example_server(example_server, studies, variety, alike):
    study = studies.open(
        people=0,
        algorithms=[
            {"name": name, "endpoint": f"{example_server}/recommend/{name}"} for name in "xy"
        ],
        design="between",
        rounds=2,
        round_by_round=True,
        list_length=4,
        choose=1,
        preferences={"count": 0},
        questions=[{"code": "variety", "text": "Variety?", "type": "slider"}],
    )
    finish(start(studies, study), middle_or({"Variety": variety}))
    first, second = Exposure.objects.values_list("items", flat=True)
    chosen = int(first[1])  # the middle one. Every sixth item has the same two genres.
    assert sum((int(key) - chosen) % 6 == 0 for key in second) == alike


def test_cards_that_are_compared_while_fetching_keep_the_studys_labels(
    open_rounds, studies, server
):
    texts = "".join(f"{key},Title {key},Some words\n" for key in range(100, 300))
    study = open_rounds(
        files={"items.csv": f"item_id,title,text\n{texts}"},
        design="between",
        questions=["liked"],
        labels={"read": "Peruse"},
    )
    visitor = start(studies, study)
    visitor.answer()
    visitor.answer()
    assert settled(visitor).step == "item-2"
    assert "Peruse" in visitor.page.text
