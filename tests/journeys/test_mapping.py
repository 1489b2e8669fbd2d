"""A file that cannot be read as it is gets put right in the admin, on a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from blindtaste.core.models import User
from tests.support.browser import PHONE, fits, log_in, new_page
from tests.support.services import PASSWORD

pytestmark = pytest.mark.processes


def test_a_researcher_says_how_a_file_is_read_and_can_go_back(served, browser, tmp_path):
    User.objects.create_user("admin", password=PASSWORD)
    polish = tmp_path / "als.csv"
    polish.write_bytes("Nazwa;Rok\nCzłowiek z żelaza;1981\nDzień świra;2002\n".encode("cp1250"))
    problems = []
    page = new_page(browser, problems, **PHONE)
    log_in(page, served.url)
    page.goto(f"{served.url}/admin/studies/new/")
    page.set_input_files("[type=file]", polish)
    with page.expect_navigation():
        page.get_by_role("button", name="Read the files").click()
    assert "has no column" in page.get_by_role("alert").inner_text()
    assert fits(page)
    assert Axe().run(page, context=".reviewed").response["violations"] == []

    page.get_by_label("Encoding").select_option("cp1250")
    page.get_by_label("Title").select_option(label="Nazwa")
    with page.expect_navigation():
        page.get_by_role("button", name="Read again").click()
    page.go_back()  # to a reading that is no more, which leads on to the new one
    assert page.get_by_role("cell", name="Człowiek z żelaza").is_visible()

    page.fill("[name=title]", "Polish films")
    with page.expect_navigation():
        page.press("[name=title]", "Enter")
    assert "Polish films" in page.get_by_role("heading", level=1).inner_text()
    assert problems == []
