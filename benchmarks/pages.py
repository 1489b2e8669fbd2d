"""Participants' pages beside oTree's, in one run.

python -m benchmarks.pages MOVIELENS [OTREE_PROGRAM OTREE_PROJECT] [--crowd]

MOVIELENS has movies.csv, panel.csv, and in lists/ a file of personal lists for each algorithm.
"""

import argparse
import re
import shutil
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import psycopg
import yaml

from benchmarks.common import ANSWERS, LIST_LENGTH, Browser, cpu_seconds, scratch_site
from tests.support.services import Site

LISTS = 3  # that each person answers
# Numbers of people.
ONE_BY_ONE = 100
CROWD = 384
AT_ONCE = 64
ALGORITHMS = ["popular", "item-knn", "implicit-mf"]
LAYOUTS = ["list", "grid", "rows"]
RUNS = 3
SECONDS_TO_START = 4  # for both servers to load their second process
ASSET = re.compile(r'<(?:link|script|img)[^>]*(?:href|src)="(/[^"]+)"')


@dataclass(frozen=True)
class Server:
    pid: int
    first_paths: list[str]  # one for each person


Start = Callable[[Site, int], Server]  # starts a study for so many people


def write_study(folder: Path, movielens: Path, people: int, layout: str) -> Path:
    for name in ["movies.csv", "panel.csv"]:
        shutil.copy(movielens / name, folder)
    for name in ALGORITHMS:
        lists = pd.read_csv(movielens / f"lists/{name}.csv")
        if layout == "rows":
            in_first_row = lists.groupby("user_id").cumcount() < LIST_LENGTH / 2
            lists["row"] = np.where(in_first_row, "For tonight", "For the weekend")
        lists.to_csv(folder / f"{name}.csv", index=False)
    study = {
        "slug": "s",
        "catalogue": "movies.csv",
        "panel": "panel.csv",
        "algorithms": [{"name": name, "lists": f"{name}.csv"} for name in ALGORITHMS],
        "sample": {"size": people},
        "layout": layout,
    }
    study_file = folder / "study.yaml"
    study_file.write_text(yaml.safe_dump(study))
    return study_file


def start_blindtaste(movielens: Path, layout: str, site: Site, people: int) -> Server:
    invitations = site.open_study(write_study(site.folder, movielens, people, layout))
    paths = [urlsplit(invitation["link"]).path for invitation in invitations]
    on_postgresql = "DATABASE_URL" in site.env
    process = site.gunicorn(workers=3, threads=4) if on_postgresql else site.serve()
    return Server(process.pid, paths)


def start_otree(program: Path, project: Path, site: Site, people: int) -> Server:
    folder = shutil.copytree(project, site.folder / "otree")
    env = site.env | {"OTREE_PRODUCTION": "1", "PATH": f"{program.parent}:{site.env['PATH']}"}
    if "DATABASE_URL" in env:
        env["DATABASE_URL"] = second_database(env["DATABASE_URL"])
    for arguments in (["resetdb", "--noinput"], ["create_session", "recs", str(people)]):
        subprocess.run([program, *arguments], cwd=folder, env=env, check=True, capture_output=True)
    paths = otree_paths(folder, env.get("DATABASE_URL"))
    address = f"127.0.0.1:{site.port}"
    process = site.processes.start(
        program, "prodserver", address, port=site.port, cwd=folder, env=env
    )
    return Server(process.pid, paths)


def second_database(url: str) -> str:
    """Makes oTree a database of its own beside ours, and gives its address as oTree spells it."""
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("create database postgres2")
    return f"{url}2".replace("postgres://", "postgresql://")


def otree_paths(folder: Path, database_url: str | None) -> list[str]:
    if database_url:
        connection = psycopg.connect(database_url)
    else:
        connection = sqlite3.connect(folder / "db.sqlite3")
    with closing(connection):
        codes = connection.execute("select code from otree_participant")
        return [f"/InitializeParticipant/{code}" for (code,) in codes]


def consented(site: Site, path: str) -> Browser:
    browser = Browser(site.port, path)
    browser.load()
    browser.submit({})
    browser.connection.close()
    return browser


def answer_lists(browser: Browser) -> None:
    for _list in range(LISTS):
        browser.submit(ANSWERS)
    browser.connection.close()
    if "Thank" not in browser.html:
        raise RuntimeError("the study did not end")


def page_kilobytes(site: Site, html: str) -> float:
    """With its style sheets, scripts and images."""
    with site.client() as client:
        assets = [client.get(site.url + path) for path in ASSET.findall(html)]
    asset_bytes = sum(asset.num_bytes_downloaded for asset in assets)
    return (len(html.encode()) + asset_bytes) / 1000


def measure_one_by_one(start: Start) -> tuple[float, float]:
    """On a new server: the milliseconds of CPU for an answer page, and the first one's size."""
    with scratch_site() as site:
        server = start(site, ONE_BY_ONE)
        time.sleep(SECONDS_TO_START)
        browsers = [consented(site, path) for path in server.first_paths]
        kilobytes = page_kilobytes(site, browsers[0].html)
        cpu_before = cpu_seconds(server.pid)
        for browser in browsers:
            answer_lists(browser)
        cpu_used = cpu_seconds(server.pid) - cpu_before
    return cpu_used / (LISTS * ONE_BY_ONE) * 1000, kilobytes


def measure_crowd(start: Start) -> float:
    """On PostgreSQL: the answer pages served in a second."""
    with scratch_site(postgresql=True) as site:
        server = start(site, CROWD)
        with ThreadPoolExecutor(AT_ONCE) as pool:
            browsers = list(pool.map(partial(consented, site), server.first_paths))
            began = time.perf_counter()
            list(pool.map(answer_lists, browsers))  # the list raises any browser's error
        seconds = time.perf_counter() - began
    return LISTS * CROWD / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("movielens", type=Path)
    parser.add_argument("otree", type=Path, nargs="*", help="without these, only blindtaste")
    parser.add_argument("--crowd", action="store_true", help="many at once, on PostgreSQL")
    options = parser.parse_args()
    starts = {layout: partial(start_blindtaste, options.movielens, layout) for layout in LAYOUTS}
    if options.otree:
        starts["oTree"] = partial(start_otree, *(path.absolute() for path in options.otree))
    if options.crowd:
        for name in starts.keys() & {"list", "oTree"}:
            print(f"{name}: {measure_crowd(starts[name]):.0f} pages a second, {AT_ONCE} at once")
        return

    # In turn, so that a slow minute of the machine falls on all alike.
    runs = [
        {name: measure_one_by_one(start) for name, start in starts.items()} for _ in range(RUNS)
    ]
    cpu = {name: statistics.median(run[name][0] for run in runs) for name in starts}
    for name, milliseconds in cpu.items():
        ratio = (
            f"; oTree costs {cpu['oTree'] / milliseconds:.1f} times that" if options.otree else ""
        )
        size = f"first list page {runs[0][name][1]:.0f} KB"
        print(f"{name}: {milliseconds:.2f} ms of CPU per answer page{ratio}; {size}")


if __name__ == "__main__":
    main()
