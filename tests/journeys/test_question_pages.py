"""What only a browser can tell about a page of questions on a phone."""

import pytest
from django.contrib.staticfiles import finders

from tests.support.browser import PHONE, fits, new_page
from tests.support.visitor import Visitor

SCALES = {
    "five": "Stimme überhaupt nicht zu|Eher nicht|Weder noch|Stimme zu|Stimme voll und ganz zu",
    "seven": "Stimme überhaupt nicht zu|Nein|Eher nicht|Unentschieden|Eher ja|Ja|Vollkommen",
    "ends": "Äußerst unwahrscheinlich||||||||||Äußerst wahrscheinlich",
    "eleven": "|".join(["Ausgezeichnet"] * 11),
}
# The words that are on two lines, or stick out of their label.
BROKEN_WORDS = """() => [...document.querySelectorAll(".points span")].flatMap((label) => {
    const box = label.getBoundingClientRect();
    return [...label.textContent.matchAll(/\\S+/g)].filter((word) => {
        const range = document.createRange();
        range.setStart(label.firstChild, word.index);
        range.setEnd(label.firstChild, word.index + word[0].length);
        const [part, ...more] = range.getClientRects();
        return more.length || part.left < box.left - 1 || part.right > box.right + 1;
    }).map((word) => word[0]);
})"""


@pytest.fixture
def phone(studies, request):
    """A page with errors: the twelve usual questions, and one on each of these scales."""
    study = studies.open(
        people=1,
        constructs=["novelty", "serendipity", "trust", "satisfaction"],
        scales=[{"name": name, "labels": labels.split("|")} for name, labels in SCALES.items()],
        questions=[{"code": name, "text": f"On {name}?", "scale": name} for name in SCALES],
    )
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    html = visitor.submit({f"q{number}": "3" for number in range(1, 12)}).html

    def serve(route):
        _site, _static, name = route.request.url.partition("/static/")
        if name:
            route.fulfill(path=finders.find(name))
        else:
            route.fulfill(body=html, content_type="text/html")

    # Django allows no query once the browser runs.
    page = new_page(request.getfixturevalue("browser"), [], **PHONE)
    page.route("**/*", serve)
    page.goto("http://localhost/")
    return page


def test_no_label_breaks_inside_a_word(phone):
    assert phone.locator(".points").count() == 1 + len(SCALES)
    assert phone.evaluate(BROKEN_WORDS) == []
    assert fits(phone)


def test_an_errors_link_leads_to_its_question_under_the_labels(phone):
    phone.locator(".alert a").first.press("Enter")
    phone.keyboard.press("Tab")
    phone.keyboard.press("ArrowRight")
    assert phone.locator("[name=q12]:checked").get_attribute("value") == "2"
    bar = phone.locator(".peek").bounding_box()
    labels = phone.locator(".points").first.bounding_box()
    assert labels["y"] == bar["y"] + bar["height"]
    assert phone.locator("#q12").bounding_box()["y"] >= labels["y"] + labels["height"]
