"""People who keep answering against real servers, and try again when a page fails."""

import threading
import time
import zlib

import httpx
import pandas as pd

from tests.support.services import eventually
from tests.support.visitor import Page


class Crowd:
    def __init__(self, site, links, at_once=4):
        self.site = site
        self.links = iter(links)
        self.leaving = False
        self.acknowledged = {}
        self.repeated = []
        self.errors = 0
        self.finished = 0
        self.threads = [threading.Thread(target=self.work, daemon=True) for _ in range(at_once)]
        for thread in self.threads:
            thread.start()

    def work(self):
        with self.site.client() as client:
            while not self.leaving and (link := next(self.links, None)):
                self.take(client, link)

    def until_it_works(self, send):
        for _attempt in range(600):
            try:
                if (response := send()).status_code < 500:
                    return response
            except httpx.TransportError:
                pass
            self.errors += 1
            time.sleep(0.2)
        raise AssertionError("the site never came back")

    def take(self, client, link):
        while not (
            page := Page(self.until_it_works(lambda: client.get(link)).text, link, 200)
        ).outcome:
            if (link, page.step) in self.acknowledged:
                self.repeated.append((link, page.step))
            answers = {
                name: 1 + zlib.crc32(f"{link}{page.step}{name}".encode()) % 5
                for name in page.fields
            }
            data = page.hidden | answers
            assert self.until_it_works(
                lambda data=data: client.post(link, data=data, follow_redirects=False)
            ).is_redirect
            self.acknowledged[link, page.step] = list(answers.values())
            time.sleep(0.1)
        self.finished += 1

    def answers_more(self, pages=12):
        wanted = len(self.acknowledged) + pages
        eventually(lambda: len(self.acknowledged) >= wanted)

    def meets_errors(self):
        before = self.errors
        eventually(lambda: self.errors > before + 4)

    def check_export(self):
        """Each acknowledged answer is there once, and no acknowledged page was ever shown again."""
        self.leaving = True
        for thread in self.threads:
            thread.join(120)
        self.site.run("export", "s", "--out", "out")
        responses = pd.read_csv(self.site.folder / "out/responses.csv")
        given = {}
        for (link, _step), values in self.acknowledged.items():
            given.setdefault(link, []).extend(values)
        assert sorted(responses.groupby("participant")["value"].agg(list)) == sorted(given.values())
        assert self.repeated == []
        assert self.finished == len(given)
