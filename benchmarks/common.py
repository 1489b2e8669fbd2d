"""Simulated studies, a site in a scratch folder, and a lean client."""

import http.client
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import numpy as np
import pandas as pd
import psutil
import yaml

from tests.support.services import Postgres, Processes, Site

ANSWERS = {f"q{number}": 1 + number % 5 for number in range(1, 13)}


@contextmanager
def scratch_site(postgresql: bool = False) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder, Processes(folder) as processes:
        site = Site(processes)
        if postgresql:
            site.env["DATABASE_URL"] = Postgres(processes).url
        site.run("migrate")
        yield site


def user_ids(people: int) -> pd.Series:
    return "user-" + pd.Series(np.arange(people)).astype("str")


def simulated_panel(people: int) -> pd.DataFrame:
    rng, users = np.random.default_rng(0), user_ids(people)
    activity = rng.choice(["light", "medium", "heavy"], people, p=[0.6, 0.3, 0.1])
    columns = {
        "activity": activity,
        "gender": rng.choice(["F", "M"], people),
        "age": rng.integers(18, 80, people),
    }
    return pd.DataFrame({"user_id": users, "email": users + "@example.org", **columns})


def simulated_catalogue(items: int) -> pd.DataFrame:
    rng, ids = np.random.default_rng(0), pd.Series(np.arange(items)).astype("str")
    genres = ["|".join(f"Genre {k}" for k in set(rng.integers(0, 18, 3))) for _item in range(items)]
    return pd.DataFrame(
        {"item_id": ids, "title": "Example film title number " + ids + " (1999)", "genres": genres}
    )


def simulated_items(people: int, each: int, items: int, seed: int) -> pd.DataFrame:
    """Different items for each person, mostly popular ones."""
    steps = np.random.default_rng(seed).geometric(min(20 * each / items, 0.5), (people, each))
    chosen = np.minimum(steps, items // each).cumsum(axis=1) - 1
    return pd.DataFrame(
        {
            "user_id": user_ids(people).repeat(each).array,
            "item_id": pd.Series(chosen.ravel()).astype("str"),
        }
    )


def write_study(
    folder: Path, people: int, arms: int = 3, items: int = 10_000, **content: Any
) -> Path:
    """The standard study: lists of 10 items, with 12 questions each."""
    simulated_catalogue(items).to_csv(folder / "items.csv", index=False)
    simulated_panel(people).to_csv(folder / "panel.csv", index=False)
    for arm in range(arms):
        lists = simulated_items(people, 10, items, arm).assign(
            rank=np.tile(np.arange(1, 11), people)
        )
        lists.to_csv(folder / f"method-{arm}.csv", index=False)
    algorithms = [{"name": f"method-{arm}", "lists": f"method-{arm}.csv"} for arm in range(arms)]
    study = {
        "slug": "s",
        "catalogue": "items.csv",
        "panel": "panel.csv",
        "algorithms": algorithms,
    } | content
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    return folder / "study.yaml"


def cpu_seconds(pid: int, children: bool = True) -> float:
    parent, total = psutil.Process(pid), 0.0
    for process in [parent, *(parent.children(recursive=True) if children else [])]:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:2])
    return total


class Browser:
    """Costs little CPU itself, since it shares the machine with the server."""

    def __init__(self, port: int, path: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.path, self.html = path, ""

    def load(self, body: str | None = None) -> None:
        headers = {"Content-Type": "application/x-www-form-urlencoded"} if body is not None else {}
        self.connection.request("GET" if body is None else "POST", self.path, body, headers)
        response = self.connection.getresponse()
        self.html = response.read().decode()
        if response.status in {302, 303, 307}:
            self.path = urlsplit(response.headers["Location"]).path
            self.load()
        elif response.status != 200 or body is not None:
            raise RuntimeError(f"{response.status} for {self.path}")

    def submit(self, answers: dict[str, int]) -> None:
        step = re.search(r'name="step" value="(.*?)"', self.html)
        self.load(urlencode(answers | ({"step": step[1]} if step else {})))
