"""The stand-in follows Prolific's documentation: three URL parameters in, and back to
/submissions/complete?cc=CODE.
"""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.browser import PHONE, new_page, take

pytestmark = pytest.mark.processes
PROLIFIC = "https://app.prolific.com"
PID = "5f0000000000000000000a0"


def test_the_round_trip_with_a_code_per_outcome(studies, served, browser):
    screening = {
        "code": "adult",
        "text": "Adult?",
        "type": "yes-no",
        "place": "before",
        "role": "screening",
        "accept": ["yes"],
    }
    fieldwork = {
        "platform": "prolific",
        "exits": {"complete": "C0MPLETE", "screened-out": "SCREENED"},
    }
    catalogue = "item_id,title,image\n" + "".join(
        f"{n},Title {n},https://images.example.org/{n}.png\n" for n in range(100, 300)
    )
    options = {
        "questions": [screening],
        "fieldwork": fieldwork,
        "reward": {"amount": "2"},
        "files": {"items.csv": catalogue},
    }
    (entry,) = studies.links(studies.open(people=0, arms=2, **options))
    submissions = []
    elsewhere = []
    problems = []

    def stand_in(route):
        """Answers everything that leaves the site, so that nothing reaches the network."""
        address = urlsplit(route.request.url)
        if address.path == "/submissions/complete":
            submissions.append(parse_qs(address.query)["cc"][0])
        if address.path != "/studies":
            elsewhere.append((address.netloc, route.request.headers.get("referer")))
        link = (
            entry.replace("{{%PROLIFIC_PID%}}", PID + address.query)
            + "&STUDY_ID=st1&SESSION_ID=se1"
        )
        route.fulfill(
            content_type="text/html",
            body=f'<link rel="icon" href="data:,"><a href="{link}">Open study link</a>',
        )

    for person, (adult, expected) in enumerate(
        [(1, "complete"), (0, "screened-out"), (1, "complete")]
    ):
        page = new_page(browser, problems, **PHONE)
        page.route(lambda url: not url.startswith(served.url), stand_in)
        # The third is the first again, on another device.
        page.goto(f"{PROLIFIC}/studies?{person % 2}")
        with page.expect_navigation():
            page.get_by_text("Open study link").click()
        assert take(page, choose=lambda titles, question, adult=adult: adult) == expected
        with page.expect_navigation():
            page.get_by_text("Finish and return").click()
    assert submissions == ["C0MPLETE", "SCREENED", "C0MPLETE"]
    assert problems == []
    assert set(elsewhere) == {("app.prolific.com", None), ("images.example.org", None)}
    assert studies.command("payments", "s") == f"{PID}0\n"
