"""A small bookshop that asks its users about its suggestions, in a card below them.

It reads BLINDTASTE_URL and BLINDTASTE_TOKEN. Its users and its recommender are simulated.
"""

import argparse
import csv
import os
import random
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from urllib.parse import parse_qs, urlsplit

import httpx

from blindtaste.client import Client, Refusal

HERE = Path(__file__).parent
BOOKS = HERE.parents[1] / "blindtaste/demo/books.csv"
PAGE = Template((HERE / "shop.html").read_text(encoding="utf-8"))
SERIES = "shop"
SHOWN = 4
PATIENCE_SECONDS = 2
STILL_TO_ANSWER = {"invited", "started"}

Book = dict[str, str]


class Shop(ThreadingHTTPServer):
    def __init__(self, port: int, blindtaste_url: str, token: str) -> None:
        super().__init__(("127.0.0.1", port), Visit)
        self.blindtaste_url = blindtaste_url.rstrip("/")
        self.client = Client(blindtaste_url, token, PATIENCE_SECONDS)
        with BOOKS.open(encoding="utf-8") as file:
            self.books = list(csv.DictReader(file))

    def recommend(self, user_id: str) -> list[Book]:
        return random.Random(user_id).sample(self.books, SHOWN)

    def link_for(self, user_id: str, plan: str, shown: list[Book]) -> str:
        """Empty for a user who is not to be asked. The shop goes on if the study cannot."""
        lists = {"live": [book["book_id"] for book in shown]}
        try:
            invitation = self.client.invite(SERIES, user_id, lists, {"plan": plan}, series=True)
        except (Refusal, httpx.HTTPError) as error:
            print(f"Nobody is asked: {error}")
            return ""
        return str(invitation.link) if invitation.status in STILL_TO_ANSWER else ""

    def page_for(self, user_id: str, plan: str) -> str:
        shown = self.recommend(user_id)
        shelf = [
            f"<li><b>{escape(book['title'])}</b> {escape(book['author'])}</li>" for book in shown
        ]
        return PAGE.substitute(
            user=escape(user_id),
            shelf="".join(shelf),
            link=escape(self.link_for(user_id, plan, shown)),
            blindtaste=escape(self.blindtaste_url),
        )


class Visit(BaseHTTPRequestHandler):
    server: Shop

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        if address.path != "/":
            self.send_error(404)
            return
        # A real shop takes these from its own login.
        query = {name: values[0] for name, values in parse_qs(address.query).items()}
        page = self.server.page_for(query.get("user", "guest"), query.get("plan", "premium"))
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page.encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8791)
    port = parser.parse_args().port
    url = os.environ.get("BLINDTASTE_URL", "http://127.0.0.1:8000")
    shop = Shop(port, url, os.environ["BLINDTASTE_TOKEN"])
    print(f"The shop is at http://localhost:{port}/?user=1&plan=premium", flush=True)
    shop.serve_forever()


if __name__ == "__main__":
    main()
