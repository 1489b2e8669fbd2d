"""Takes a study as a browser without JavaScript would, knowing only the HTML."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit, urlunsplit

# More pages than any study has: a visitor who sees this many is going round in circles.
MOST_PAGES = 200


@dataclass
class Field:
    """One question, with the values of all its inputs and of those that are ticked."""

    name: str
    type: str
    label: str
    options: list = field(default_factory=list)
    checked: list = field(default_factory=list)
    can_be_cleared = False  # by a radio button that is no answer, and so not among the options


class Page(HTMLParser):
    """A participant's page: its form, its questions, and the titles in each of its lists.

    It knows a question's text by the class "text", and an item's title by the class "title".
    """

    def __init__(self, html, url, status):
        super().__init__()
        self.html = html
        self.url = url
        self.status = status
        self.action = ""
        self.hidden = {}
        self.fields = {}
        self.lists = []
        self.outcome = None

        # Where the parser is. A question's text comes before its inputs.
        self._label = ""
        self._label_tag = None
        self._in_title = False
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        if tag == "main":
            self.outcome = attributes.get("data-outcome")
        elif tag == "form":
            self.action = attributes.get("action", "")
        elif tag == "section" or (tag == "ol" and attributes.get("class") == "each"):
            self.lists.append([])
        elif attributes.get("class") == "text":
            self._label = ""
            self._label_tag = tag
        elif attributes.get("class") == "title" and self.lists:
            self._in_title = True
        elif attributes.get("type") == "hidden":
            self.hidden[attributes["name"]] = attributes.get("value", "")
        elif tag in {"input", "textarea"}:
            self._add_input(tag, attributes)

    def _add_input(self, tag, attributes):
        name = attributes["name"]
        if name not in self.fields:
            self.fields[name] = Field(name, attributes.get("type", tag), self._label)
        question = self.fields[name]
        if question.type == "radio" and not attributes["value"]:
            question.can_be_cleared = True
        else:
            question.options.append(attributes.get("value", ""))
        if "checked" in attributes:
            question.checked.append(attributes["value"])

    def handle_data(self, data):
        if self._in_title:
            self.lists[-1].append(data)
            self._in_title = False
        elif self._label_tag:
            self._label += data

    def handle_endtag(self, tag):
        self._in_title = False
        if tag == self._label_tag:
            self._label_tag = None

    @property
    def step(self):
        return self.hidden.get("step")

    @property
    def link(self):
        """The person's link, without the step."""
        return re.match(r".*?/p/\w+/", self.url)[0]

    @property
    def text(self):
        """The page's words, with no markup and single spaces."""
        words = re.sub(r"<[^>]+>", " ", self.html).split()
        return " ".join(words)


def middle(page, question):
    """Answers with the middle choice, or with something plausible where there are no choices."""
    if question.type in {"radio", "checkbox"}:
        return question.options[(len(question.options) - 1) // 2]
    if question.type == "number":
        return "30"
    if question.type == "range":
        return "50"
    if question.type == "textarea":
        return "some words"
    return ""


def without_host(url):
    parts = urlsplit(url)
    return urlunsplit(("", "", parts.path, parts.query, ""))


class Visitor:
    """Works with Django's test client, or with httpx against a real server.

    Other keywords are headers, with underscores for hyphens: `Accept_Language="de"`.
    """

    def __init__(self, link, client=None, **headers):
        if client is None:
            from django.test import Client

            client = Client()
        self.client = client
        self.headers = {name.replace("_", "-"): value for name, value in headers.items()}
        self.seen = []
        self.get(link)

    def request(self, method, url, **options):
        send = getattr(self.client, method)
        is_test_client = hasattr(self.client, "force_login")
        if is_test_client:
            url = without_host(url)
            response = send(url, follow=True, headers=self.headers, **options)
            if response.redirect_chain:
                url, _status = response.redirect_chain[-1]
        else:
            response = send(url, headers=self.headers, **options)
            url = str(response.url)

        self.response = response
        self.page = Page(response.content.decode(), url, response.status_code)
        self.seen.append(self.page)
        return self.page

    def get(self, url=None):
        """Opens an address, or reloads the page."""
        return self.request("get", url or self.page.url)

    def submit(self, answers=None, page=None):
        """Sends the form of the current page, or of an earlier `page`."""
        page = page or self.page
        target = urljoin(page.url, page.action)
        return self.request("post", target, data=page.hidden | (answers or {}))

    def answer(self, choose=middle):
        """Sends what `choose(page, question)` gives for each question; None leaves one out."""
        answers = {}
        for name, question in self.page.fields.items():
            value = choose(self.page, question)
            if value is not None:
                answers[name] = value
        return self.submit(answers)

    def finish(self, choose=middle):
        """Answers every page that is left, and gives the outcome."""
        while not self.page.outcome:
            assert self.page.status == 200, self.page.text
            assert 'role="alert"' not in self.page.html, self.page.text
            assert len(self.seen) < MOST_PAGES, self.page.text
            self.answer(choose)
        return self.page.outcome
