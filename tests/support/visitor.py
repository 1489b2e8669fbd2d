"""Takes a study as a browser without JavaScript would, knowing only the HTML."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit


@dataclass
class Field:
    name: str
    type: str
    label: str
    options: list = field(default_factory=list)
    checked: list = field(default_factory=list)


class Page(HTMLParser):
    def __init__(self, html, url, status):
        super().__init__()
        self.html, self.url, self.status = html, url, status
        self.hidden, self.fields, self.lists, self.outcome, self.action = {}, {}, [], None, ""
        self.label, self.reading = "", None
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        if tag == "main":
            self.outcome = attributes.get("data-outcome")
        elif tag == "form":
            self.action = attributes.get("action", "")
        elif tag == "ol":
            self.lists.append([])
        elif attributes.get("class") == "text":
            self.label, self.reading = "", tag
        elif attributes.get("class") == "title" and self.lists:
            self.reading = "title"
        elif attributes.get("type") == "hidden":
            self.hidden[attributes["name"]] = attributes.get("value", "")
        elif tag in {"input", "textarea"}:
            name = attributes["name"]
            found = self.fields.setdefault(
                name, Field(name, attributes.get("type", tag), self.label)
            )
            found.options.append(attributes.get("value", ""))
            if "checked" in attributes:
                found.checked.append(attributes["value"])

    def handle_data(self, data):
        if self.reading == "title":
            self.lists[-1].append(data)
            self.reading = None
        elif self.reading:
            self.label += data

    def handle_endtag(self, tag):
        if tag == self.reading:
            self.reading = None

    @property
    def step(self):
        return self.hidden.get("step")

    @property
    def link(self):
        """The person's link, without the step."""
        return re.match(r".*?/p/\w+/", self.url)[0]

    @property
    def text(self):
        return " ".join(re.sub(r"<[^>]+>", " ", self.html).split())


def middle(page, question):
    if question.type in {"radio", "checkbox"}:
        return question.options[(len(question.options) - 1) // 2]
    return {"number": "30", "textarea": "some words"}.get(question.type, "")


class Visitor:
    """Works with Django's test client, or with httpx against a real server."""

    def __init__(self, link, client=None, **headers):
        if client is None:
            from django.test import Client

            client = Client()
        self.client, self.headers, self.seen = (
            client,
            {k.replace("_", "-"): v for k, v in headers.items()},
            [],
        )
        self.get(link)

    def request(self, method, url, **options):
        if hasattr(self.client, "force_login"):
            parts = urlsplit(url)
            url = parts.path + "?" * bool(parts.query) + parts.query
            response = getattr(self.client, method)(
                url, follow=True, headers=self.headers, **options
            )
            url = response.redirect_chain[-1][0] if response.redirect_chain else url
        else:
            response = getattr(self.client, method)(url, headers=self.headers, **options)
            url = str(response.url)
        self.response, self.page = (
            response,
            Page(response.content.decode(), url, response.status_code),
        )
        self.seen.append(self.page)
        return self.page

    def get(self, url=None):
        return self.request("get", url or self.page.url)

    def submit(self, answers=None, page=None):
        page = page or self.page
        return self.request(
            "post", urljoin(page.url, page.action), data=page.hidden | (answers or {})
        )

    def answer(self, choose=middle):
        answers = {name: choose(self.page, question) for name, question in self.page.fields.items()}
        return self.submit({name: value for name, value in answers.items() if value is not None})

    def finish(self, choose=middle):
        while not self.page.outcome:
            assert self.page.status == 200, self.page.text
            assert 'role="alert"' not in self.page.html, self.page.text
            assert len(self.seen) < 200, self.page.text
            self.answer(choose)
        return self.page.outcome
