import sys

import pandas as pd
import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import PHONE, fits, forward, new_page, outcome, take
from tests.support.questions import EVERY_TYPE
from tests.support.services import ROOT, free_port
from tests.support.studies import write_study

pytestmark = pytest.mark.processes
WCAG = {
    "runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
}


def test_a_stranger_takes_a_movielens_study_against_the_example_server(
    real_data, site, processes, browser
):
    port = free_port()
    movielens = real_data / "movielens"
    processes.start(
        sys.executable,
        ROOT / "examples/knn_server.py",
        movielens / "history.csv",
        "--port",
        port,
        port=port,
    )
    algorithms = [
        {"name": "knn", "endpoint": f"http://127.0.0.1:{port}/recommend"},
        {"name": "chance", "builtin": "random"},
        {"name": "near", "similar": "near.csv"},
    ]
    (site.folder / "near.csv").write_text("item,other,score\n260,1,0.2\n1196,1,0.2\n260,2,0.3\n")
    study = {
        "slug": "s",
        "catalogue": str(movielens / "movies.csv"),
        "algorithms": algorithms,
        "constructs": ["accuracy"],
    }
    (site.folder / "study.yaml").write_text(
        yaml.safe_dump(study | {"preferences": {"count": 2}, "double_blind": False})
    )
    site.env["BLINDTASTE_ENDPOINTS"] = f"127.0.0.1:{port}"
    (row,) = site.open_study("study.yaml")
    site.serve()
    problems = []
    page = new_page(browser, problems, java_script_enabled=False, **PHONE)
    page.goto(row["link"])
    forward(page)
    for query, title in [("star wars hope", "Episode IV"), ("empire strikes", "Episode V ")]:
        page.fill("[name=query]", query)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.get_by_label(title).check()
    forward(page)
    page.wait_for_selector("main:not(.picking) .lists")
    assert take(page) == "complete"
    assert problems == []
    site.run("export", "s", "--out", "out")
    items = pd.read_csv(site.folder / "out/items_shown.csv")
    assert items.query("algorithm == 'near'")["item_id"].tolist()[:2] == [1, 2]
    shown = items.query("algorithm == 'knn'")["title"]
    assert "Return of the Jedi" in shown.iloc[0]
    assert not shown.str.contains("New Hope").any()


def by_keyboard(page):
    """Tabs through the page: ticks the first option of each group, fills boxes, and presses the
    first button.
    """
    ticked = set()
    for _ in range(300):
        page.keyboard.press("Tab")
        kind, name = page.evaluate("[document.activeElement.type, document.activeElement.name]")
        if kind in {"radio", "checkbox"} and name not in ticked:
            ticked.add(name)
            page.keyboard.press("Space")
        elif kind in {"number", "textarea"}:
            page.keyboard.type("30")
        elif kind == "submit" and not name and (ticked or not page.locator(".picking").count()):
            with page.expect_navigation():
                page.keyboard.press("Enter")
            return
    raise AssertionError("no way forward")


def test_every_participant_page_passes_axe_and_works_by_keyboard(site, browser):
    (site.folder / "live").mkdir()
    preferences = {"count": 1}
    study = write_study(
        site.folder,
        people=0,
        arms=2,
        length=2,
        design="side-by-side",
        questions=EVERY_TYPE,
        preferences=preferences,
    )
    (row,) = site.open_study(study)
    site.env["BLINDTASTE_ENDPOINTS"] = (
        f"127.0.0.1:{site.port}"  # the product itself, which answers 404
    )
    algorithms = [{"name": name, "endpoint": f"{site.url}/nothing"} for name in "ab"]
    live = write_study(
        site.folder / "live",
        slug="live",
        languages=["zh-hans"],
        people=0,
        algorithms=algorithms,
        preferences=preferences | {"rate": True},
    )
    (live_row,) = site.open_study(live, "live")
    site.serve()
    page = new_page(browser, [], **PHONE)
    checked = set()

    def check():
        violations = Axe().run(page, options=WCAG).response["violations"]
        assert [(found["id"], found["nodes"][0]["html"]) for found in violations] == []
        assert fits(page)
        checked.add(page.locator("h1").inner_text())

    page.goto(row["link"])
    while not outcome(page):
        check()
        if page.locator(".rating").count():
            page.set_viewport_size({"width": 1280, "height": 800})
            page.evaluate("document.querySelector('form').noValidate = true")
            forward(page)
            check()
            page.set_viewport_size(PHONE["viewport"])
        by_keyboard(page)
    assert outcome(page) == "complete"
    check()
    with page.expect_navigation():
        page.get_by_role("link", name="Withdraw").click()
    check()
    by_keyboard(page)
    check()
    page.goto(live_row["link"] + "?lang=zh-hans")
    check()
    forward(page)
    check()
    by_keyboard(page)
    page.get_by_role("button", name="重试").wait_for()
    check()
    page.goto(f"{site.url}/p/{'0' * 32}/")
    check()
    page.goto(
        f"{site.url}/u/{'0' * 64}"
        + site.shell("from surveys.fieldwork.mail.messages import seal; print(seal('0' * 64))")
        + "/"
    )
    check()
    by_keyboard(page)
    check()
    assert len(checked) == 14  # pages with different headings


@pytest.mark.parametrize("script", [True, False])
def test_enter_only_searches_and_the_count_counts_down(studies, served, browser, script):
    (link,) = studies.links(studies.open(people=0, arms=2, preferences={"count": 1}))
    problems = []
    page = new_page(browser, problems, java_script_enabled=script, **PHONE)
    page.goto(link)
    forward(page)
    count = page.get_by_role("status")
    expect(count).to_have_text("Still to choose: 1", use_inner_text=True)
    page.get_by_label("Title 100").check()
    if script:
        expect(count).to_have_text("Chosen: 1", use_inner_text=True)
    for _press in range(2):
        page.fill("[name=query]", "250")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        expect(count).to_have_text("Chosen: 1", use_inner_text=True)
    expect(page.locator(".card")).to_be_in_viewport(ratio=1)
    forward(page)
    assert page.url.endswith("/list-1/")
    assert problems == []


def test_a_pick_outlasts_back_and_a_search_leads_back_to_browsing(studies, served, browser):
    (link,) = studies.links(studies.open(people=0, arms=2, preferences={"count": 2}))
    page = new_page(browser, [], **PHONE)
    page.goto(link)
    forward(page)
    for query in ["250", "251"]:
        page.fill("[name=query]", query)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        with page.expect_request_finished(lambda request: request.method == "POST"):
            page.get_by_label(f"Title {query}").check()
    page.go_back()
    expect(page.get_by_role("status")).to_have_text("Chosen: 2", use_inner_text=True)
    page.get_by_role("button", name="Browse").click()
    expect(page.locator(".card")).to_have_count(20)
