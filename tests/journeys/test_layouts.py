"""Each layout in Chromium, with cards that carry everything."""

import pytest
from playwright.sync_api import expect

from surveys.models import Page
from tests.support.accessibility import MOST_BYTES, assert_accessible, weight
from tests.support.browser import PHONE, forward, new_page
from tests.support.services import ROOT

pytestmark = pytest.mark.processes
LAPTOP = {"width": 1366, "height": 800}
DATA = ROOT / "examples/designs/data"
LONG_DESCRIPTION = "A long way round. " * 12
FULL_CARDS = "item_id,title,image,audio,link,text,badges,description,price\n" + "".join(
    f"{100 + n},Title {100 + n},cover-{n + 1}.webp,tune-{n + 1}.wav,https://example.org/{n},"
    f"The <b>whole</b> text {n}.,New|Sale,{LONG_DESCRIPTION},€{n}\n"
    for n in range(10)
)
IN_ROWS = "row,item_id\n" + "".join(f"Shelf {'AB'[n // 5]},{100 + n}\n" for n in range(10))
WITH_MEDIA = {
    "files": {"items.csv": FULL_CARDS, "alpha-mf.csv": IN_ROWS, "beta-knn.csv": IN_ROWS},
    "media": str(DATA / "media"),
    "show": ["price"],
}


@pytest.fixture
def at_first_page(studies, served, browser):
    problems = []

    def go(content, **options):
        study = studies.open(people=0, arms=2, **content)
        page = new_page(browser, problems, **options)
        page.goto(studies.links(study)[0])
        forward(page)
        return page

    yield go
    assert problems == []


def tab_to(page, selector):
    for _press in range(200):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"the keyboard does not reach {selector}")


@pytest.mark.parametrize("layout", ["list", "grid", "rows"])
def test_a_layout_is_light_and_accessible_and_works_by_keyboard(at_first_page, layout):
    content = WITH_MEDIA | {"layout": layout, "choose": [1, 2], "constructs": None}
    page = at_first_page(content | {"colour": "#ffcc00"}, **PHONE)
    assert 20_000 < weight(page) < MOST_BYTES
    assert_accessible(page)
    tab_to(page, "[value='0-10']")
    page.keyboard.press("Space")
    expect(page.locator(".title").last).to_be_in_viewport()
    tab_to(page, "[type=submit]")
    with page.expect_navigation():
        page.keyboard.press("Enter")

    assert Page.objects.get().answers == {"*chosen": [[10]]}
    assert weight(page) < MOST_BYTES
    assert_accessible(page)
    page.set_viewport_size(LAPTOP)
    assert_accessible(page)


@pytest.mark.parametrize("layout", ["list", "grid"])
def test_on_a_laptop_ten_items_are_in_view_beside_every_question(at_first_page, layout):
    books = {"items.csv": (ROOT / "blindtaste/demo/books.csv").read_text("utf-8")}
    lists = "item_id\n" + "".join(f"{number}\n" for number in range(1, 11))
    files = books | {"alpha-mf.csv": lists, "beta-knn.csv": lists}
    page = at_first_page({"files": files, "layout": layout, "constructs": None}, viewport=LAPTOP)
    for question in [page.locator("fieldset").first, page.locator("fieldset").last]:
        question.scroll_into_view_if_needed()
        for title in page.locator(".title").all():
            expect(title).to_be_in_viewport(ratio=0.99)


def test_a_list_that_is_taller_than_the_window_scrolls_with_the_page(at_first_page):
    page = at_first_page({"length": 40, "list_length": 40}, viewport=LAPTOP)
    page.keyboard.press("End")
    expect(page.locator(".title").last).to_be_in_viewport()
    boxes_that_scroll = """() => [...document.querySelectorAll("main *")].filter(
        (box) => getComputedStyle(box).overflowY === "auto" && box.scrollHeight > box.clientHeight
    ).length"""
    assert page.evaluate(boxes_that_scroll) == 0


def test_the_script_counts_the_ticks_and_records_what_is_opened_and_played(at_first_page):
    page = at_first_page(WITH_MEDIA | {"choose": 2})
    cards = page.locator(".card")
    cards.nth(1).get_by_text("More").click()
    for _time in range(2):
        cards.nth(2).get_by_role("link", name="Read").click()
        expect(page.get_by_role("dialog")).to_contain_text("The <b>whole</b> text 2.")
        page.get_by_role("button", name="Close").click()
    page.locator("audio").nth(3).evaluate(
        "tune => new Promise((ended) => { tune.onended = ended; tune.play(); })"
    )
    cards.nth(0).get_by_role("checkbox").check()
    forward(page)  # too few, so the page comes back, and must have forgotten nothing

    cards.nth(4).get_by_role("checkbox").check()
    expect(page.get_by_role("status")).to_have_text("Chosen: 2 / 2")
    expect(cards.nth(5).get_by_role("checkbox")).to_be_disabled()
    forward(page)
    stored = Page.objects.get()
    assert stored.answers == {"*chosen": [[1, 5]]}
    acts = [(action["rank"], action["act"], action["times"]) for action in stored.actions]
    assert acts == [(2, "unfolded", 1), (3, "opened", 2), (4, "played", 1)]
    assert stored.actions[2]["seconds"] > 0


def test_without_the_script_a_text_opens_in_a_tab_and_nothing_is_claimed(at_first_page):
    page = at_first_page(WITH_MEDIA | {"choose": 1, "layout": "rows"}, java_script_enabled=False)
    page.get_by_role("radio").nth(7).check()
    with page.expect_popup() as tab:
        page.get_by_role("link", name="Read").nth(6).click()
    expect(tab.value.locator("article")).to_contain_text("text 6.")
    forward(page)
    assert Page.objects.values_list("answers", "actions").get() == ({"*chosen": [[8]]}, None)


def test_back_and_a_reload_keep_unsent_answers_and_none_stands_alone(at_first_page):
    slider = {"code": "warmth", "type": "slider", "text": "How warm?"}
    page = at_first_page({"questions": ["picks", slider]}, **PHONE)
    page.locator("[name=q1]").nth(3).check()
    for box in [0, 1, -1]:
        page.get_by_role("checkbox").nth(box).check()
    page.get_by_role("slider").press("End")
    page.get_by_role("button", name="Show suggestions").click()
    for leave in [page.go_back, page.reload]:
        leave()
        expect(page.locator(".reading strong")).to_have_text("100")
        expect(page.locator("[name=q1]").nth(3)).to_be_checked()
        expect(page.get_by_label("None of these")).to_be_checked()
        expect(page.locator(":checked")).to_have_count(2)
    page.locator("[name=q2]").first.check()
    forward(page)
    expect(page.locator(":checked")).to_have_count(0)


def test_on_a_phone_neither_grid_of_a_pair_comes_first(at_first_page):
    content = WITH_MEDIA | {"design": "side-by-side", "layout": "grid", "choose": 2}
    page = at_first_page(content, **PHONE)
    for side in range(2):
        expect(page.locator(f"[value='{side}-1']")).to_be_in_viewport()
        page.locator(f"[value='{side}-1']").check()
    expect(page.get_by_role("status")).to_have_text("Chosen: 1 / 2")  # both have the same item
    assert_accessible(page)


def test_a_long_row_shows_its_buttons_and_then_what_was_chosen(at_first_page):
    content = {"length": 20, "list_length": 20, "layout": "rows", "choose": 1}
    page = at_first_page(content, viewport=LAPTOP)
    expect(page.locator(".row-buttons")).to_be_in_viewport(ratio=1)
    page.get_by_role("radio").last.check()
    forward(page)
    expect(page.locator(".chosen")).to_be_in_viewport(ratio=0.99)
