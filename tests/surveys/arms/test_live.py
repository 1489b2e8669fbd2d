"""Live recommenders, played by a real HTTP server on loopback."""

import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from blindtaste.core.errors import Refusal
from surveys.arms import attempts
from surveys.importing.studyfile.writing import study_yaml
from surveys.models import EndpointFailure, Participation
from tests.support.services import eventually
from tests.support.studies import planted
from tests.support.visitor import Visitor

pytestmark = pytest.mark.django_db(transaction=True)
FAULTS = {
    "time-out": None,
    "trickle": None,
    "error": (500, "{}"),
    "redirect": (307, "{}"),
    "short list": (200, '{"items": [200, 200, 201]}'),
    "unknown item": (200, '{"items": [200, 201, 999]}'),
    "bad reply": (200, "<html>"),
    "too large": (200, '{"items": [200, 201, 202]}' + " " * 2**21),
}


class Recommender(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.calls.append((self.path, self.headers.get("Authorization"), request))
        fault = server.fault if self.path == "/200" else None
        items = [
            {"item_id": int(self.path[1:]) + rank, "explanation": "Because"} for rank in range(5)
        ]
        status, body = FAULTS.get(fault) or (200, json.dumps({"items": items}))
        if fault == "time-out":
            server.release.wait(20)
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Location", "/100")
            self.end_headers()
            while fault == "trickle" and not server.release.wait(0.05):
                self.wfile.write(b" ")
            self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(settings, monkeypatch):
    monkeypatch.setattr(attempts, "SECONDS_BETWEEN_TRIES", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Recommender) as server:
        server.calls = []
        server.fault = None
        server.release = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        settings.ALLOWED_ENDPOINTS = [f"127.0.0.1:{server.server_port}"]
        yield server
        server.release.set()
        server.shutdown()


@pytest.fixture
def open_live(studies, server, owner, monkeypatch):
    monkeypatch.setenv("SECRET", "s3cret")
    url = f"http://127.0.0.1:{server.server_port}"
    algorithms = [
        {"name": "one", "endpoint": f"{url}/100", "secret_env": "SECRET"},
        {"name": "two", "endpoint": f"{url}/200"},
    ]

    def open_study(count=0, **more):
        preferences = {"count": count} | more
        return studies.open(
            owner, people=0, algorithms=algorithms, list_length=3, preferences=preferences
        )

    return open_study


def settled(visitor):
    eventually(lambda: "Preparing" not in visitor.get().text or time.sleep(0.01))
    return visitor.page


def test_a_stranger_searches_picks_and_gets_every_list_before_the_first_is_shown(
    open_live, studies, server
):
    study = open_live(2, rate=True)
    visitor = Visitor(studies.links(study)[0])
    assert len(visitor.submit().fields) == 21
    found = visitor.submit({"query": "tITLE 305"})
    (first,) = set(found.fields) - {"query"}
    page = visitor.submit({"query": "tITLE 305", first: "4"})
    assert "Please choose 1 more" in page.text
    assert page.fields[first].checked == ["4"]
    second = list(visitor.submit({"query": "", first: "4", "search": "1"}).fields)[2]
    visitor.submit({"query": "", first: "4", second: "1"})
    assert settled(visitor).step == "list-1"
    assert "Because" in visitor.page.text
    calls = sorted(server.calls, key=lambda call: call[0])
    assert [call[:2] for call in calls] == [("/100", "Bearer s3cret"), ("/200", None)]
    assert calls[0][2]["preferences"] == [
        {"item_id": "100", "rating": 1},
        {"item_id": "305", "rating": 4},
    ]
    assert visitor.finish(planted([2, 5])) == "complete"
    assert len(server.calls) == 2
    assert "latency" not in set(studies.export(study)["measures"]["measure"])
    studies.unblind(study)
    tables = studies.export(study)
    assert tables["scores"]["estimate"].tolist() == [2, 5]
    assert "latency" in set(tables["measures"]["measure"])
    assert sorted(tables["items_shown"]["item_id"]) == [100, 101, 102, 200, 201, 202]
    assert "s3cret" not in study_yaml(study)
    assert not any("s3cret" in path.read_text() for path in studies.out.rglob("*.*"))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gets_bounded_retries_a_kind_page_and_at_last_a_payable_failure(
    open_live, studies, server, settings, as_owner, fault
):
    study = open_live()
    server.fault = fault
    settings.ENDPOINT_TIMEOUT = 10 if FAULTS[fault] else 0.5
    visitor = Visitor(studies.links(study)[0])
    for _attempt in range(2):
        visitor.submit()
        assert "Try again" in settled(visitor).text
    visitor.submit()
    assert settled(visitor).outcome == "failed"
    assert Participation.objects.get().payable
    assert not any(page.lists for page in visitor.seen)
    failures = EndpointFailure.objects.filter(algorithm__name="two")
    assert [failure.cause for failure in failures] == [fault.replace("trickle", "time-out")] * 6
    url = f"{study.get_absolute_url()}algorithms/"
    assert "open after unblinding" in as_owner.get(url).text
    studies.unblind(study)
    assert re.search(rf"<td>two</td>\s*<td>{failures[0].cause}</td>", as_owner.get(url).text)


def test_trying_again_works_once_the_endpoint_is_back(open_live, studies, server):
    server.fault = "error"
    visitor = Visitor(studies.links(open_live())[0])
    visitor.submit()
    settled(visitor)
    server.fault = None
    visitor.submit()
    assert settled(visitor).step == "list-1"
    assert [call[0] for call in server.calls].count("/100") == 1


def test_a_slow_endpoint_holds_no_request(open_live, studies, server):
    link = studies.links(open_live())[0]
    server.fault = "time-out"
    waiting = [Visitor(link) for _ in range(12)]
    assert all("Preparing" in visitor.submit().text for visitor in waiting)
    assert waiting[0].response["Refresh"] == "1"
    server.release.set()
    assert {settled(visitor).step for visitor in waiting} == {"list-1"}


def test_only_the_allow_list_is_called(open_live, studies, server, settings):
    link = studies.links(open_live())[0]
    settings.ALLOWED_ENDPOINTS = []
    visitor = Visitor(link)
    visitor.submit()
    assert "Try again" in settled(visitor).text
    assert server.calls == []
    algorithms = [
        {"name": name, "endpoint": f"http://127.0.0.1:{server.server_port}/"} for name in "ab"
    ]
    with pytest.raises(Refusal, match=f"BLINDTASTE_ENDPOINTS=127.0.0.1:{server.server_port}"):
        studies.open(slug="other", people=0, algorithms=algorithms)


def test_a_double_tap_on_try_again_uses_one_attempt(open_live, studies, server):
    server.fault = "error"
    visitor = Visitor(studies.links(open_live())[0])
    consent = visitor.page
    visitor.submit()
    failed = settled(visitor)
    for page in [failed, failed, consent, failed]:
        visitor.submit(page=page)
        settled(visitor)
    assert Participation.objects.get().fetch_attempts == 2
    server.fault = None
    visitor.submit()
    assert settled(visitor).step == "list-1"
