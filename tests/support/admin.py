"""Fills in an admin page's form as a browser would: what a test does not name keeps the value
shown.
"""

from contextlib import ExitStack
from html.parser import HTMLParser


class Values(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.values = {}
        self.open = None
        self.feed(html[html.index('id="content"') :])

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        if tag == "input" and attributes.get("type") != "file":
            if attributes.get("type") not in {"checkbox", "radio"} or "checked" in attributes:
                self.values.setdefault(attributes["name"], []).append(
                    attributes.get("value", "on" * ("checked" in attributes))
                )
        elif tag in {"select", "textarea"}:
            self.open = (tag, attributes["name"])
        elif tag == "option" and (self.open[1] not in self.values or "selected" in attributes):
            self.values[self.open[1]] = [attributes["value"]]

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.values[self.open[1]] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        if tag in {"select", "textarea"}:
            self.open = None


class Form:
    """A form that stays open in a tab, and can be sent later, or more than once."""

    def __init__(self, client, url):
        page = client.get(url)
        assert page.status_code == 200, page
        self.client = client
        self.url = url
        self.values = Values(page.text).values

    def send(self, **changes):
        response = self.client.post(self.url, self.values | changes, follow=True)
        assert response.status_code == 200
        return response

    def send_and_confirm(self, **changes):
        asked = self.send(**changes)
        self.values = Values(asked.text).values
        assert "confirmed" in self.values
        return self.send()


def submit(client, url, **changes):
    return Form(client, url).send(**changes)


def read_files(client, url, *paths):
    """Gives the form of the page that shows what was read."""
    with ExitStack() as files:
        read = client.post(url, {"files": [files.enter_context(path.open("rb")) for path in paths]})
    assert read.status_code == 302, read.text
    return Form(client, read.url)


def upload(client, url, *paths, **changes):
    return read_files(client, url, *paths).send(**changes)
