"""The embedded card on a phone. It does not scroll, so nothing in it can stay in view."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tests.support.browser import PHONE, forward, new_page, settled_card

HOST_PAGE = """<!DOCTYPE html><meta name="viewport" content="width=device-width">
<div data-blindtaste="{link}"></div><script src="{site}/static/blindtaste/embed.js"></script>"""
ARTICLES = "item_id,title,text\n" + "".join(f"{100 + n},Title {n},Words.\n" for n in range(20))


@pytest.fixture
def host(tmp_path):
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def test_labels_and_full_texts_come_where_the_person_is(served, studies, browser, host):
    files = {"items.csv": ARTICLES}
    study = studies.open(people=0, arms=1, length=20, list_length=20, files=files, embed_in=[host])
    (link,) = studies.links(study)
    (studies.folder / "index.html").write_text(HOST_PAGE.format(link=link, site=served.url))
    page = new_page(browser, [], **PHONE)
    page.goto(host)
    forward(settled_card(page))
    card = settled_card(page)
    assert card.locator(".question .points:visible").count() == 2

    first = card.locator("[data-act=opened]").first
    first.click()
    card.locator("dialog").wait_for()
    assert abs(card.locator("dialog").bounding_box()["y"] - first.bounding_box()["y"]) < 150
