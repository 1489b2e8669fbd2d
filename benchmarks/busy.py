"""A server with much on: many studies, a huge catalogue, and a long job.

python -m benchmarks.busy
"""

import json
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pandas as pd
import psutil
import yaml

from benchmarks.common import (
    ANSWERS,
    LIST_LENGTH,
    cpu_seconds,
    scratch_site,
    write_study,
)
from benchmarks.pages import LISTS, consented
from benchmarks.scale import FILL
from blindtaste.client import Client
from tests.support.services import Site, eventually

PEOPLE_IN_ALL = 180  # shared out among the studies
WAITING = 20
CHANGES = 10
LONG_JOB_PEOPLE = 100_000
OPEN_STUDIES = """
from django.core.management import call_command
for number in range({count}):
    call_command("load_study", f"study-{{number}}.yaml")
    call_command("open_study", f"s{{number}}")
"""
FIRST_PATHS = """
from surveys.models import Participation
for person in Participation.objects.order_by("user_id", "study"):
    print(person.path)
"""
RETITLE = """
from surveys.models import Study
study = Study.objects.get()
study.title = {{"en": "Title {number}"}}
study.save()
"""


def page_milliseconds(studies: int) -> float:
    """The CPU for an answer page, when each is of another study than the last."""
    with scratch_site() as site:
        study_file = write_study(site.folder, PEOPLE_IN_ALL // studies)
        study = yaml.safe_load(study_file.read_text())
        for number in range(studies):
            numbered = study | {"slug": f"s{number}"}
            (site.folder / f"study-{number}.yaml").write_text(yaml.safe_dump(numbered))
        site.shell(OPEN_STUDIES.format(count=studies))
        paths = site.shell(FIRST_PATHS).split()
        pid = site.serve().pid
        browsers = [consented(site, path) for path in paths]
        before = cpu_seconds(pid, children=False)
        for browser in browsers * LISTS:
            browser.submit(ANSWERS)
            browser.connection.close()
        used = cpu_seconds(pid, children=False) - before
    return used / (len(browsers) * LISTS) * 1000


class HeldRecommender(BaseHTTPRequestHandler):
    """Keeps everyone waiting until it is released."""

    released = threading.Event()

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.released.wait()
        reply = json.dumps({"items": list(range(LIST_LENGTH))}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_arguments: object) -> None:
        pass


def megabytes(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1e6


def catalogue_memory(items: int) -> None:
    HeldRecommender.released.clear()
    with scratch_site() as site, ThreadingHTTPServer(("127.0.0.1", 0), HeldRecommender) as live:
        threading.Thread(target=live.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{live.server_port}"
        site.env["BLINDTASTE_ENDPOINTS"] = address
        algorithms = [
            {"name": "live", "endpoint": f"http://{address}/"},
            {"name": "random", "builtin": "random"},
        ]
        people = 1 + WAITING + CHANGES
        study_file = write_study(site.folder, people, 0, items, algorithms=algorithms)
        first, *paths = [urlsplit(person["link"]).path for person in site.open_study(study_file)]
        pid = site.serve().pid
        consented(site, first)

        at_first = megabytes(pid)
        for path in paths[:WAITING]:
            consented(site, path)
        with_people_waiting = megabytes(pid)
        HeldRecommender.released.set()
        for number, path in enumerate(paths[WAITING:]):
            site.shell(RETITLE.format(number=number))
            consented(site, path)
        after_changes = megabytes(pid)
        live.shutdown()
    per_person = (with_people_waiting - at_first) / WAITING
    per_change = (after_changes - with_people_waiting) / CHANGES
    print(
        f"{items:,} items: {at_first:.0f} MB, and {per_person:.2f} MB per waiting person, "
        f"{per_change:.2f} MB per change of settings"
    )


def job_state(site: Site, name: str) -> str:
    """Of the job that has this name; empty before there is one."""
    with closing(sqlite3.connect(site.folder / "home/blindtaste.sqlite3")) as database:
        row = database.execute("SELECT state FROM core_job WHERE name = ?", [name]).fetchone()
    return row[0] if row else ""


def upload_beside_a_long_job() -> None:
    with scratch_site() as site:
        site.create_admin()
        site.open_study(write_study(site.folder, LONG_JOB_PEOPLE, arms=4))
        site.shell(FILL.format(spare=0))
        site.serve()
        client = Client(site.url, site.run("create_token", "admin").strip())
        lists = pd.DataFrame({"item_id": range(LIST_LENGTH)})
        draft = {"slug": "draft", "algorithms": [{"name": "a", "lists": "a.csv"}]}
        client.create(draft, {"a.csv": lists})
        with ThreadPoolExecutor() as pool:
            exporting = pool.submit(client.table, "s", "scores")
            eventually(lambda: job_state(site, "prepare-export") == "running")
            uploading = pool.submit(client.upload, "draft", "panel", site.folder / "panel.csv")
            eventually(lambda: job_state(site, "add-files"))
            began = time.perf_counter()
            eventually(lambda: job_state(site, "add-files") != "queued")
            waited = time.perf_counter() - began
            if exporting.done():
                raise RuntimeError("the long job ended first")
            uploading.result()
    print(f"beside a long export, an upload's job starts after {waited:.1f} s")


def main() -> None:
    few, many = page_milliseconds(20), page_milliseconds(60)
    print(f"answer page with 20 studies in turn: {few:.2f} ms of CPU; with 60: {many:.2f} ms")
    for items in [10_000, 1_000_000]:
        catalogue_memory(items)
    upload_beside_a_long_job()


if __name__ == "__main__":
    main()
