"""Two small systems for the example studies, on any catalogue. It needs only Python.

    python examples/designs/server.py catalogue.csv --port 8790

/recommend/NAME  A live recommender. It leans towards the categories of what the person picked and
                 chose, and a slider with the code `variety` (0 to 100) sets the share of other
                 items. Under the name `bold`, it adds 30 to the slider.
/chat/NAME       A page of your own. It checks the token, suggests titles, and links back.
                 Under the name `b`, it gives its reasons.
"""

import argparse
import base64
import csv
import hmac
import json
import os
import random
import re
import time
from collections import Counter
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

USUAL_PORT = 8790
SLIDER = "variety"
SLIDER_TOP = 100
ADDED_VARIETY = {"bold": 30}
GIVES_REASONS = "b"  # people see a page's address, so its name says nothing
SUGGESTIONS = 3
CHAT_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Ask for a suggestion</title>
<style>
  body {{ max-width: 34rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.6 system-ui; }}
  label {{ display: block; }}
  input, button {{ padding: .5rem; font: inherit; }}
</style>
<main>
  <h1>Ask for a suggestion</h1>
  <form>
    <input type="hidden" name="token" value="{token}">
    <label for="wish">What are you in the mood for?</label>
    <input id="wish" name="wish" value="{wish}">
    <button>Ask</button>
  </form>
  <ul>{suggestions}</ul>
  <p><a href="{return_url}">Back to the study</a></p>
</main>
"""

Json = dict[str, Any]


class Item(NamedTuple):
    key: str
    title: str
    categories: list[str]


def read_catalogue(path: str | Path) -> dict[str, Item]:
    """By id, which is the column `item_id`, or else the first."""
    items = {}
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            key = row.get("item_id") or next(iter(row.values()))
            categories = row.get("categories") or row.get("genres") or ""
            items[key] = Item(key, row.get("title") or key, re.findall(r"[^|]+", categories))
    return items


# The live recommender


def recommend(catalogue: dict[str, Item], name: str, request: Json) -> list[str]:
    history = request.get("history", [])
    picked = [preference["item_id"] for preference in request["preferences"]]
    liked = [catalogue[key] for key in picked + keys_in(history, "chosen") if key in catalogue]
    taste = Counter(category for item in liked for category in item.categories)

    known = {*picked, *keys_in(history, "items")}
    items = list(catalogue.values())
    random.Random(f"{name}/{request['session']}/{request['round']}").shuffle(items)  # settles ties
    items.sort(key=lambda item: sum(taste[category] for category in item.categories), reverse=True)
    unknown = [item.key for item in items if item.key not in known]
    length = request["n"]
    if len(unknown) < length:  # a small catalogue has run out
        return [item.key for item in items[:length]]
    variety = min(latest_variety(history) + ADDED_VARIETY.get(name, 0), SLIDER_TOP)
    far = round(length * variety / SLIDER_TOP)
    return unknown[: length - far] + unknown[len(unknown) - far :]


def keys_in(history: list[Json], part: str) -> list[str]:
    return [key for screen in history for seen in screen["lists"] for key in seen[part]]


def latest_variety(history: list[Json]) -> float:
    for screen in reversed(history):
        answer = screen["answers"].get(SLIDER)
        if isinstance(answer, int | float):
            return max(answer, 0)
    return 0


# The page


def claims_in(token: str, secret: str) -> Json:
    """Raises ValueError unless it is a good HS256 token. With no secret, anyone can make one."""
    header, payload, signature = token.split(".")
    expected = hmac.digest(secret.encode(), f"{header}.{payload}".encode(), "sha256")
    if secret and not hmac.compare_digest(expected, decoded(signature)):
        raise ValueError("wrong signature")
    claims = json.loads(decoded(payload))
    if claims["exp"] < time.time():
        raise ValueError("expired")
    if urlsplit(claims["return_url"]).scheme not in {"http", "https"}:
        raise ValueError("no web address")
    return claims


def decoded(part: str) -> bytes:
    return base64.urlsafe_b64decode(part + "=" * (-len(part) % 4))


def suggest(catalogue: dict[str, Item], name: str, wish: str) -> list[str]:
    """The items that have most of the wish's words."""

    def matches(item: Item) -> int:
        described = " ".join([item.title, *item.categories]).casefold()
        return sum(word in described for word in wish.casefold().split())

    items = list(catalogue.values())
    random.Random(f"{name}/{wish}").shuffle(items)
    items.sort(key=matches, reverse=True)
    return [wording(item, name) for item in items[:SUGGESTIONS]]


def wording(item: Item, name: str) -> str:
    if name == GIVES_REASONS and item.categories:
        return f"You might enjoy {item.title}, if you like {' and '.join(item.categories).lower()}."
    return item.title


# Serving


class Server(ThreadingHTTPServer):
    """With port 0 it takes a free one, which `server_port` then gives."""

    def __init__(self, catalogue: str | Path, port: int = USUAL_PORT, secret: str = "") -> None:
        self.catalogue = read_catalogue(catalogue)
        self.secret = secret
        super().__init__(("127.0.0.1", port), Handler)


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        folder, _slash, name = self.path.rpartition("/")
        secret = self.server.secret
        authorization = self.headers.get("Authorization", "").encode()
        if folder != "/recommend":
            self.send_error(HTTPStatus.NOT_FOUND)
        elif secret and not hmac.compare_digest(authorization, f"Bearer {secret}".encode()):
            self.send_error(HTTPStatus.UNAUTHORIZED)
        else:
            items = recommend(self.server.catalogue, name, json.loads(body))
            self.reply("application/json", json.dumps({"items": items}))

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        folder, _slash, name = address.path.rpartition("/")
        if folder != "/chat":
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        query = dict(parse_qsl(address.query))
        try:
            claims = claims_in(query["token"], self.server.secret)
        except (KeyError, TypeError, ValueError):
            self.send_error(HTTPStatus.FORBIDDEN, "Please open this page from the study")
            return
        wish = query.get("wish", "")
        lines = suggest(self.server.catalogue, name, wish) if wish else []
        page = CHAT_PAGE.format(
            token=escape(query["token"]),
            wish=escape(wish),
            suggestions="".join(f"<li>{escape(line)}</li>" for line in lines),
            return_url=escape(claims["return_url"]),
        )
        self.reply("text/html; charset=utf-8", page)

    def reply(self, content_type: str, text: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments: object) -> None:
        """A log of the addresses would hold people's tokens."""


def main() -> None:
    parser = argparse.ArgumentParser(
        description="A recommender and a chat. Set EXAMPLE_SECRET to require that secret."
    )
    parser.add_argument("catalogue", help="CSV with item_id, title, and categories or genres")
    parser.add_argument("--port", type=int, default=USUAL_PORT)
    arguments = parser.parse_args()
    server = Server(arguments.catalogue, arguments.port, os.environ.get("EXAMPLE_SECRET", ""))
    print(
        f"Serving {len(server.catalogue)} items at http://127.0.0.1:{server.server_port}/",
        flush=True,
    )
    server.serve_forever()


if __name__ == "__main__":
    main()
