"""Simulated studies, a site in a scratch folder, and a lean client."""

import http.client
import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import httpx
import numpy as np
import pandas as pd
import psutil
import yaml

from tests.support.services import PASSWORD, Postgres, Processes, Site

QUESTIONS = 12
LIST_LENGTH = 10
GENRES = 18
ANSWERS = {f"q{number}": 1 + number % 5 for number in range(1, QUESTIONS + 1)}
REDIRECTS = {HTTPStatus.FOUND, HTTPStatus.SEE_OTHER, HTTPStatus.TEMPORARY_REDIRECT}


@contextmanager
def scratch_site(postgresql: bool = False) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder, Processes(folder) as processes:
        site = Site(processes)
        if postgresql:
            site.env["DATABASE_URL"] = Postgres(processes).url
        site.run("migrate")
        yield site


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # the most memory at one time


def timed(site: Site, *command: object) -> Cost:
    began = time.perf_counter()
    process = site.start(*command)
    _pid, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise RuntimeError(site.processes.log.read_text())
    peak_bytes = usage.ru_maxrss * 1024
    return Cost(time.perf_counter() - began, peak_bytes / 1e9)


def as_text(numbers: np.ndarray) -> pd.Series:
    return pd.Series(numbers).astype("str")


def user_ids(people: int) -> pd.Series:
    return "user-" + as_text(np.arange(people))


def simulated_panel(people: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    users = user_ids(people)
    columns = {
        "user_id": users,
        "email": users + "@example.org",
        "activity": rng.choice(["light", "medium", "heavy"], people, p=[0.6, 0.3, 0.1]),
        "gender": rng.choice(["F", "M"], people),
        "age": rng.integers(18, 80, people),
    }
    return pd.DataFrame(columns)


def simulated_catalogue(items: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    ids = as_text(np.arange(items))
    titles = "Example film title number " + ids + " (1999)"
    genres = [up_to_three_genres(rng) for _item in range(items)]
    return pd.DataFrame({"item_id": ids, "title": titles, "genres": genres})


def up_to_three_genres(rng: np.random.Generator) -> str:
    numbers = set(rng.integers(0, GENRES, 3))
    return "|".join(f"Genre {number}" for number in numbers)


def simulated_items(people: int, each: int, items: int, seed: int) -> pd.DataFrame:
    """Different items for each person, mostly popular ones.

    Each person walks down the catalogue in random steps, so no item comes twice.
    """
    rng = np.random.default_rng(seed)
    stop_chance = min(20 * each / items, 0.5)  # a walk covers about a twentieth of the catalogue
    steps = rng.geometric(stop_chance, (people, each))
    longest_step = items // each  # so that no walk runs off the end
    chosen = np.minimum(steps, longest_step).cumsum(axis=1) - 1
    users = user_ids(people).repeat(each)
    return pd.DataFrame({"user_id": users.array, "item_id": as_text(chosen.ravel())})


def write_study(
    folder: Path, people: int, arms: int = 3, items: int = 10_000, **content: object
) -> Path:
    """The standard study: lists of 10 items, with 12 questions each."""
    simulated_catalogue(items).to_csv(folder / "items.csv", index=False)
    simulated_panel(people).to_csv(folder / "panel.csv", index=False)
    ranks = np.tile(np.arange(1, LIST_LENGTH + 1), people)
    algorithms = []
    for arm in range(arms):
        name = f"method-{arm}"
        lists = simulated_items(people, LIST_LENGTH, items, seed=arm)
        if content.get("layout") == "rows":
            lists["row"] = np.where(ranks <= LIST_LENGTH / 2, "For tonight", "For the weekend")
        lists.assign(rank=ranks).to_csv(folder / f"{name}.csv", index=False)
        algorithms.append({"name": name, "lists": f"{name}.csv"})
    study = {"slug": "s", "catalogue": "items.csv", "panel": "panel.csv", "algorithms": algorithms}
    study_file = folder / "study.yaml"
    study_file.write_text(yaml.safe_dump(study | content))
    return study_file


def logged_in(site: Site) -> httpx.Client:
    client = site.client()
    client.get(f"{site.url}/admin/")
    login = {
        "username": "admin",
        "password": PASSWORD,
        "csrfmiddlewaretoken": client.cookies["csrftoken"],
    }
    client.post(f"{site.url}/admin/login/", data=login)
    return client


def cpu_seconds(pid: int, children: bool = True) -> float:
    parent = psutil.Process(pid)
    processes = [parent]
    if children:
        processes += parent.children(recursive=True)
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system
    return total


class Browser:
    """Costs little CPU itself, since it shares the machine with the server."""

    def __init__(self, port: int, path: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.path = path
        self.html = ""

    def load(self) -> None:
        self.connection.request("GET", self.path)
        response = self.receive()
        if response.status != HTTPStatus.OK:
            self.follow(response)

    def submit(self, answers: dict[str, int]) -> None:
        """A form that is accepted leads to another page, so anything else is an error."""
        fields: dict[str, int | str] = dict(answers)
        if step := re.search(r'name="step" value="(.*?)"', self.html):
            fields["step"] = step[1]
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        self.connection.request("POST", self.path, urlencode(fields), headers)
        self.follow(self.receive())

    def receive(self) -> http.client.HTTPResponse:
        response = self.connection.getresponse()
        self.html = response.read().decode()
        return response

    def follow(self, response: http.client.HTTPResponse) -> None:
        if response.status not in REDIRECTS:
            raise RuntimeError(f"{response.status} for {self.path}")
        self.path = urlsplit(response.headers["Location"]).path
        self.load()
