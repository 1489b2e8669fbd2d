"""Back, Forward and reload in real browsers, on every kind of page."""

import pytest
from playwright.sync_api import expect

from surveys.models import Page
from tests.support.browser import PHONE, forward, new_page, outcome
from tests.support.firefox import Firefox

pytestmark = pytest.mark.processes
TWELVE_QUESTIONS = {"constructs": ["novelty", "serendipity", "trust", "satisfaction"], "length": 10}
ON_EVERY_KIND_OF_PAGE = [
    {"code": "drink", "text": "Drink?", "place": "before", "choices": ["Tea", "Coffee"]},
    {
        "code": "milk",
        "text": "Milk?",
        "place": "before",
        "type": "yes-no",
        "show_if": {"drink": ["Tea", "Coffee"]},
    },
    "known",
    "picks",
    "favourite",
    {"code": "why", "text": "Why?", "place": "end", "type": "text"},
]


@pytest.fixture
def opened(studies, served):
    def link_of_study(**options):
        (link,) = studies.links(studies.open(people=0, arms=2, languages=["zh-hans"], **options))
        return link

    return link_of_study


def fill_in(page):
    for group in page.locator("fieldset").all():
        group.locator("input").last.check()
    for box in page.locator(".picking .card input").all()[:2]:
        box.check()
    for box in page.locator("textarea").all():
        box.fill("Because")


def ticks(page):
    return page.locator("input:checked").count()


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


@pytest.mark.parametrize("design", ["within", "side-by-side"])
def test_back_never_shows_one_pages_answers_on_another(opened, browser, design):
    link = opened(
        design=design, length=2, questions=ON_EVERY_KIND_OF_PAGE, preferences={"count": 2}
    )
    page = new_page(browser, [], **PHONE)
    steps = []
    page.goto(link)
    forward(page)
    while not outcome(page):
        steps.append(page.locator("[name=step]").get_attribute("value"))
        assert ticks(page) == 0
        fill_in(page)
        forward(page)
        heading = page.locator("h1").inner_text()
        page.go_back()
        expect(page.locator("h1")).to_have_text(
            "Thank you" if outcome(page) else "This page is already saved"
        )
        assert page.locator("fieldset, textarea, .picking").count() == 0
        page.go_forward()
        page.reload()
        expect(page.locator("h1")).to_have_text(heading)
    second_list = ["item-2", "list-2"] if design == "within" else []
    assert steps == ["before", "before.2", "preferences", "item-1", "list-1", *second_list, "end"]


def test_back_and_reload_after_an_error_or_a_language_switch_keep_the_ticks(opened, browser):
    page = new_page(browser, [], java_script_enabled=False, **PHONE)
    page.goto(
        opened(
            questions=[{"code": "c", "text": "Which?", "type": "multiple", "choices": ["A", "B"]}]
        )
    )
    forward(page)
    for name in ["q1", "q2"]:
        page.locator(f"[name={name}]").last.check()
    forward(page)
    expect(page.get_by_role("alert")).to_be_visible()
    press(page, "简体中文")
    for move in [page.reload, page.go_back, page.go_back, page.go_forward, page.go_forward]:
        move()
        assert ticks(page) == 2
    page.locator("[name=q3]").first.check()
    forward(page)
    assert ticks(page) == 0
    page.go_back()
    assert page.locator("fieldset").count() == 0


def test_back_after_a_search_keeps_the_picks(opened, browser):
    page = new_page(browser, [], java_script_enabled=False, **PHONE)
    page.goto(opened(preferences={"count": 3}))
    forward(page)
    for title in ["Title 250", "Title 299"]:
        page.fill("[name=query]", title)
        press(page, "Search")
        page.get_by_label(title).check()
    forward(page)
    expect(page.get_by_role("alert")).to_have_text("Please choose 1 more.")
    for query in ["Title 299", "Title 250", ""]:
        page.go_back()
        expect(page.locator("[name=query]")).to_have_value(query)
        assert ticks(page) == 2
    page.get_by_label("Title 100").check()
    forward(page)
    expect(page.locator("main:not(.picking) .lists")).to_be_visible()


def test_back_and_reload_after_declining(opened, browser):
    page = new_page(browser, [], **PHONE)
    page.goto(opened())
    press(page, "No, thanks")
    page.reload()
    assert outcome(page) == "declined"
    page.go_back()
    page.go_forward()
    assert outcome(page) == "declined"


def test_the_pinned_list_closes_on_a_tap_beside_it_or_escape_and_changes_no_answer(opened, browser):
    page = new_page(browser, [], has_touch=True, is_mobile=True, **PHONE)
    page.goto(opened(**TWELVE_QUESTIONS))
    forward(page)
    option = page.locator("fieldset").nth(10).locator("label").nth(2)
    option.evaluate(
        "option => scrollBy(0, option.getBoundingClientRect().bottom - innerHeight + 20)"
    )
    box = option.bounding_box()
    button = page.get_by_text(
        "Show suggestions"
    ).bounding_box()  # tapping its locator would scroll first
    beside_the_list = (box["x"] + box["width"] / 2, box["y"] + box["height"] - 5)
    for close in [
        lambda: page.touchscreen.tap(*beside_the_list),
        lambda: page.keyboard.press("Escape"),
    ]:
        page.touchscreen.tap(button["x"] + 20, button["y"] + 15)
        expect(page.locator(".lists .title").first).to_be_in_viewport()
        close()
        expect(page.locator(".lists")).not_to_be_in_viewport()
        assert ticks(page) == 0
        assert option.bounding_box() == box
    page.touchscreen.tap(*beside_the_list)
    expect(option.locator("input")).to_be_checked()  # so the first tap was on an answer too


def test_back_and_reload_in_firefox(opened, processes):
    link = opened()
    with Firefox(processes) as firefox:
        firefox.go(link)
        firefox.submit()
        for name in ["q1", "q2"]:
            firefox.click(f"[name={name}][value='5']")
        firefox.submit()
        for move in ["back", "refresh"]:
            firefox.command(move)
            # Firefox may bring the page back from memory, whole and under its own list.
            assert firefox.count("[name=step][value=list-2]") == 0
        assert "already saved" in firefox.text()
        firefox.command("forward")
        firefox.command("refresh")
        assert (firefox.count("[name=step][value=list-2]"), firefox.count("input:checked")) == (
            1,
            0,
        )
    assert [page.answers for page in Page.objects.all()] == [{"good": 5, "bad": 5}]
