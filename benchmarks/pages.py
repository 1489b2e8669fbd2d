"""Participants' pages beside oTree's, in one run: python -m benchmarks.pages OTREE_PROGRAM
OTREE_PROJECT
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
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from benchmarks.common import ANSWERS, Browser, cpu_seconds, scratch_site, write_study
from tests.support.services import Site

ONE_BY_ONE, CROWD, AT_ONCE = 600, 384, 64
Start = Callable[
    [Site, int], tuple[int, list[str]]
]  # gives the server's process id, and each person's first path


def start_blindtaste(site: Site, people: int) -> tuple[int, list[str]]:
    paths = [
        urlsplit(row["link"]).path for row in site.open_study(write_study(site.folder, people))
    ]
    return (
        site.gunicorn(workers=3, threads=4) if "DATABASE_URL" in site.env else site.serve()
    ).pid, paths


def start_otree(program: Path, project: Path, site: Site, people: int) -> tuple[int, list[str]]:
    folder, database = shutil.copytree(project, site.folder / "otree"), site.env.get("DATABASE_URL")
    env = site.env | {"OTREE_PRODUCTION": "1", "PATH": f"{program.parent}:{site.env['PATH']}"}
    if database:
        with psycopg.connect(database, autocommit=True) as connection:
            connection.execute("create database postgres2")
        database = env["DATABASE_URL"] = f"{database}2".replace("postgres://", "postgresql://")
    for arguments in (["resetdb", "--noinput"], ["create_session", "recs", str(people)]):
        subprocess.run([program, *arguments], cwd=folder, env=env, check=True, capture_output=True)
    with closing(
        psycopg.connect(database) if database else sqlite3.connect(folder / "db.sqlite3")
    ) as connection:
        paths = [
            f"/InitializeParticipant/{code}"
            for (code,) in connection.execute("select code from otree_participant")
        ]
    return site.processes.start(
        program, "prodserver", f"127.0.0.1:{site.port}", port=site.port, cwd=folder, env=env
    ).pid, paths


def consented(site: Site, path: str) -> Browser:
    browser = Browser(site.port, path)
    browser.load()
    browser.submit({})
    browser.connection.close()
    return browser


def answer_three_lists(browser: Browser) -> None:
    for _list in range(3):
        browser.submit(ANSWERS)
    browser.connection.close()
    if "Thank" not in browser.html:
        raise RuntimeError("the study did not end")


def first_page_kilobytes(site: Site, html: str) -> float:
    assets = re.findall(r'<(?:link|script|img)[^>]*(?:href|src)="(/[^"]+)"', html)
    with site.client() as client:
        return (
            len(html.encode())
            + sum(client.get(site.url + path).num_bytes_downloaded for path in assets)
        ) / 1000


def measure(name: str, start: Start) -> tuple[float, float]:
    with scratch_site() as site:
        server, paths = start(site, ONE_BY_ONE + 20)
        for path in paths[ONE_BY_ONE:]:
            answer_three_lists(consented(site, path))
        browsers = [consented(site, path) for path in paths[:ONE_BY_ONE]]
        size = first_page_kilobytes(site, browsers[0].html)
        before = cpu_seconds(server)
        for browser in browsers:
            answer_three_lists(browser)
        cpu = (cpu_seconds(server) - before) / (3 * ONE_BY_ONE) * 1000
    with scratch_site(postgresql=True) as site:
        _server, paths = start(site, CROWD)
        with ThreadPoolExecutor(AT_ONCE) as pool:
            browsers = list(pool.map(partial(consented, site), paths))
            began = time.perf_counter()
            list(pool.map(answer_three_lists, browsers))
        rate = 3 * CROWD / (time.perf_counter() - began)
    print(
        f"{name}: {cpu:.2f} ms CPU per answer page; {rate:.0f} pages a second with {AT_ONCE} at "
        f"once; first list page {size:.1f} KB"
    )
    return cpu, rate


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "otree", type=Path, nargs="*", help="without these two, only blindtaste is measured"
    )
    otree = [path.absolute() for path in parser.parse_args().otree]
    ours = measure("blindtaste", start_blindtaste)
    if otree:
        theirs = measure("oTree", partial(start_otree, *otree))
        print(
            f"CPU: {ours[0] / theirs[0]:.2f} of oTree's. Pages a second: {ours[1] / theirs[1]:.1f} "
            "times oTree's."
        )
