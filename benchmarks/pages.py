"""Participants' pages beside oTree's, in one run.

python -m benchmarks.pages OTREE_PROGRAM OTREE_PROJECT
"""

import argparse
import re
import shutil
import sqlite3
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from benchmarks.common import ANSWERS, Browser, cpu_seconds, scratch_site, write_study
from tests.support.services import Site

LISTS = 3  # that each person answers
# Numbers of people.
WARM_UP = 20
ONE_BY_ONE = 150
CROWD = 384
AT_ONCE = 64
ASSET = re.compile(r'<(?:link|script|img)[^>]*(?:href|src)="(/[^"]+)"')


@dataclass(frozen=True)
class Server:
    pid: int
    first_paths: list[str]  # one for each person


@dataclass(frozen=True)
class Speed:
    cpu_milliseconds: float  # for one answer page
    pages_a_second: float


Start = Callable[[Site, int], Server]  # starts a study for so many people


def start_blindtaste(site: Site, people: int, layout: str = "list") -> Server:
    invitations = site.open_study(write_study(site.folder, people, arms=LISTS, layout=layout))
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
    """On SQLite: the milliseconds of CPU for an answer page, and the first list page's size."""
    with scratch_site() as site:
        server = start(site, ONE_BY_ONE + WARM_UP)
        for path in server.first_paths[ONE_BY_ONE:]:
            answer_lists(consented(site, path))
        browsers = [consented(site, path) for path in server.first_paths[:ONE_BY_ONE]]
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


def measure(name: str, start: Start) -> Speed:
    cpu_milliseconds, kilobytes = measure_one_by_one(start)
    pages_a_second = measure_crowd(start)
    print(
        f"{name}: {cpu_milliseconds:.2f} ms CPU per answer page; "
        f"{pages_a_second:.0f} pages a second with {AT_ONCE} at once; "
        f"first list page {kilobytes:.1f} KB"
    )
    return Speed(cpu_milliseconds, pages_a_second)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "otree", type=Path, nargs="*", help="without these two, only blindtaste is measured"
    )
    otree = [path.absolute() for path in parser.parse_args().otree]
    ours = measure("blindtaste", start_blindtaste)
    for layout in ["grid", "rows"]:
        milliseconds, kilobytes = measure_one_by_one(partial(start_blindtaste, layout=layout))
        print(f"  as {layout}: {milliseconds:.2f} ms CPU; first list page {kilobytes:.1f} KB")
    if not otree:
        return
    program, project = otree
    theirs = measure("oTree", partial(start_otree, program, project))
    cpu_ratio = ours.cpu_milliseconds / theirs.cpu_milliseconds
    speed_ratio = ours.pages_a_second / theirs.pages_a_second
    print(f"CPU: {cpu_ratio:.2f} of oTree's. Pages a second: {speed_ratio:.1f} times oTree's.")


if __name__ == "__main__":
    main()
