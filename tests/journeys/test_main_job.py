import re
from contextlib import suppress

import pandas as pd
import pytest
from playwright.sync_api import Error as PlaywrightError

from tests.support.browser import PHONE, answer_page, fits, forward, log_in, new_page, take
from tests.support.services import ROOT, eventually
from tests.support.studies import unzipped
from tests.support.visitor import Visitor

pytestmark = pytest.mark.processes


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def shows(page, text):
    def reloaded():
        with suppress(
            PlaywrightError
        ):  # a stale results page reloads itself, which can cut this reload short
            return page.reload()

    return eventually(lambda: text.encode() in page.request.get(page.url).body()) and eventually(
        reloaded
    )


def test_a_study_is_built_in_the_admin_taken_on_a_phone_and_read(site, browser):
    site.create_admin()
    (site.folder / "analysis.py").write_text("raise SystemExit('a file of the researcher')")
    site.serve()
    problems = []
    admin = new_page(browser, problems)
    log_in(admin, site.url)
    press(admin, "New study")
    admin.set_input_files("[type=file]", sorted((ROOT / "examples/quick-start").glob("*.csv")))
    press(admin, "Read the files")
    assert admin.get_by_text("Natsume Sōseki").is_visible()
    assert admin.locator("[name=constructs]:checked").count() == 4
    admin.select_option("[name=item_kind]", "book")
    press(admin, "Create the study")
    press(admin, "Open the study")
    press(admin, "Open the study")
    link = admin.locator(".share").inner_text()
    assert admin.get_by_alt_text("QR code").is_visible()
    assert admin.get_by_role("link", name="Put the study online").is_visible()

    def likes_gems(titles, question):
        return 4 * (
            ("Carmilla" in titles)
            != bool(re.search("named most|second opinion|different one", question))
        )

    phone = new_page(browser, problems, java_script_enabled=False, **PHONE)
    phone.goto(link)
    forward(phone)
    phone.locator("fieldset").last.scroll_into_view_if_needed()
    phone.get_by_text("Show suggestions").click()
    assert 0 <= phone.locator(".lists").bounding_box()["y"] < 70
    phone.get_by_text("Back to the questions").click()
    assert take(phone, choose=likes_gems) == "complete"
    for person in range(7):
        Visitor(link, site.client()).finish(
            lambda page, q, n=person: 1 + abs(likes_gems(page.lists[0], q.label) - n % 2)
        )

    press(admin, "See the results")
    assert admin.get_by_text("Results by algorithm are sealed").is_visible()
    press(admin, "Fix the end")
    admin.fill("[name=capacity]", "8")
    press(admin, "Save")
    press(admin, "Look now")
    shows(admin, "<strong>8</strong> people analysed")
    assert "hidden-gems" not in admin.content()
    with admin.expect_navigation():
        admin.locator(".back").click()
    for step in ["Close the study", "Close the study", "Unblind", "Unblind", "See the results"]:
        press(admin, step)
    shows(admin, "The list from hidden-gems scores highest.")
    admin.wait_for_selector("#construct-1 svg")  # the page reloads itself until a job has drawn it
    admin.set_viewport_size(PHONE["viewport"])
    assert fits(admin)
    press(admin, "Export")
    with admin.expect_download() as download:
        admin.get_by_label("Download: CSV tables").click()
    assert (
        b"novelty,hidden-gems,8,8.0,4.625,"
        in unzipped([download.value.path().read_bytes()])["scores.csv"]
    )
    assert problems == []


def test_movielens_from_study_file_to_export_through_a_worker_and_redis(
    real_data, site, postgres, redis, browser
):
    site.env |= {"DATABASE_URL": postgres.url, "CELERY_BROKER_URL": redis.url}
    assert "migrate" in site.attempt("links", "movies").stderr
    site.run("migrate")
    site.create_admin()
    invitations = site.open_study(real_data / "movielens/study.yaml", "movies")
    panel = pd.read_csv(real_data / "movielens/panel.csv", dtype=str).set_index("user_id")
    assert set(panel.loc[[row["user_id"] for row in invitations], "activity"].value_counts()) == {
        40
    }
    (site.folder / "analysis.py").write_text("raise SystemExit('a file of the researcher')")
    site.serve()
    site.start("worker")

    titles = (
        pd.read_csv(real_data / "movielens/movies.csv").set_index("movieId")["title"].str.strip()
    )
    knn = pd.read_csv(real_data / "movielens/lists/item-knn.csv", dtype={"user_id": str})
    favourite = (
        knn.sort_values("rank").groupby("user_id")["item_id"].agg(lambda ids: list(titles[ids]))
    )
    problems = []
    phone = new_page(browser, problems, **PHONE)
    first = invitations[0]

    def level(user, shown, question):
        return (
            2 + (shown == favourite[user]) * (1 + int(user) % 2)
            if "fill a free weekend" in question
            else 2
        )

    def in_browser(shown, question):
        return level(first["user_id"], [" ".join(title.split()) for title in shown], question)

    phone.goto(first["link"])
    forward(phone)
    answer_page(phone, in_browser)
    phone.go_back()
    assert "already saved" in phone.inner_text("h1")
    assert take(phone, choose=in_browser) == "complete"
    assert "arm-" not in site.run("aggregate", "movies")
    for row in invitations[1:45]:
        Visitor(row["link"], site.client()).finish(
            lambda page, q, row=row: 1 + level(row["user_id"], page.lists[0], q.label)
        )
    assert "45 people analysed" in site.run("aggregate", "movies")
    late = Visitor(invitations[45]["link"], site.client())
    late.submit()
    for command in ["close_study", "reopen_study", "close_study"]:
        site.run(command, "movies")
    assert (
        late.finish(lambda page, q: 1 + level(invitations[45]["user_id"], page.lists[0], q.label))
        == "complete"
    )
    site.run("unblind", "movies")
    admin = new_page(browser, problems)
    log_in(admin, site.url)
    press(admin, "Which film suggestions suit you?")
    press(admin, "See the results")
    shows(admin, "item-knn scores highest.")
    site.run("export", "movies", "--out", "out")
    scores = pd.read_csv(site.folder / "out/scores.csv").set_index(["construct", "algorithm"])[
        "estimate"
    ]
    assert scores["weekend-fit", "popular"] == pytest.approx(3)
    assert 3.5 < scores["weekend-fit", "item-knn"] < 4
    site.run("anonymise", "movies")
    site.run("export", "movies", "--out", "anonymous")
    assert (site.folder / "anonymous/scores.csv").read_text() == (
        site.folder / "out/scores.csv"
    ).read_text()
    people = pd.read_csv(site.folder / "anonymous/participants.csv")
    assert len(people) == 46
    assert people.value_counts(["activity", "joined", "importance", "weight"]).min() >= 5
    assert problems == []


def test_the_demo_is_the_whole_set_up(new_site, browser):
    site = new_site
    output = site.folder / "demo.txt"
    with output.open("w") as file:
        site.start("demo", "--port", site.port, stdout=file)
    password = eventually(lambda: re.search(r"Password: +(\w+)\n", output.read_text()))[1]
    study, results = re.findall(r"http\S+", output.read_text())[:2]
    problems = []
    page = new_page(browser, problems, **PHONE)
    assert take(page, study) == "complete"
    log_in(page, site.url, password)
    page.goto(results)
    assert all(
        text in page.inner_text("main")
        for text in ["Simulated participants.", "same-shelf scores highest."]
    )
    assert fits(page)
    assert problems == []
    assert "Traceback" not in page.request.get(f"{site.url}/nowhere").text()
    assert (site.folder / "home/secret-key").stat().st_mode & 0o077 == 0


def test_refusals_are_short_and_have_no_traceback(site):
    for arguments, cause in [
        (["links", "nope"], "no study “nope”"),
        (["load_study", "nope.yaml"], "nope.yaml cannot be read"),
        (["worker"], "CELERY_BROKER_URL is not set"),
        (["analyze", ".", "--out", "out"], "no questions.csv"),
    ]:
        done = site.attempt(*arguments)
        assert done.returncode == 1
        assert cause in done.stderr
        assert done.stderr.count("\n") == 1
