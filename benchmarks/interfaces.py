"""A tracker's life through the Python client, the admin and a notebook, at two sizes.

python -m benchmarks.interfaces
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import yaml

from benchmarks.common import logged_in, scratch_site, timed, write_study
from blindtaste.api import analyze
from blindtaste.client import Client
from tests.support.services import Site

SIZES = [1_000, 10_000]  # people in each month
NOTEBOOK_TABLES = ["responses", "questions", "participants", "population"]
ADMIN_PAGES = ["", "results/", "fieldwork/", "quality/", "links/", "series/", "log/"]
FILL = """
from surveys.models import Study
from surveys.rehearsal import simulate_participants
studies = Study.objects.filter(slug="{slug}")
studies.update(simulated=True)
studies.get().participations.update(kind="simulated")
simulate_participants(studies.get(), {{"method-1": {{"": 0.2}}}})
studies.update(simulated=False)
studies.get().participations.update(kind="real")
"""


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds[name] = time.perf_counter() - began


def run_two_months(site: Site, client: Client, study_file: Path, watch: Stopwatch) -> None:
    tables = {path.name: path for path in site.folder.glob("*.csv")}
    with watch.step("client: create"):
        client.create(yaml.safe_load(study_file.read_text()), tables)
    with watch.step("client: open"):
        client.open("s")
    with watch.step("client: links"):
        client.links("s")
    site.shell(FILL.format(slug="s"))
    with watch.step("client: status"):
        client.status("s")
    with watch.step("client: plan a top-up"):
        client.plan_top_up("s")
    with watch.step("client: close"):
        client.close("s")
    with watch.step("client: repeat"):
        next_slug = client.repeat("s").slug
    site.shell(FILL.format(slug=next_slug))
    client.close(next_slug)
    with watch.step("client: unblind"):
        client.unblind("s", confirm=True)


def read_results(site: Site, client: Client, watch: Stopwatch) -> None:
    with watch.step("client: all tables"):
        tables = client.tables("s")
    with watch.step("client: trend"):
        client.trend("tracker")
    with watch.step("notebook: analyze"):
        analyze(*(tables[name] for name in NOTEBOOK_TABLES), strata="activity")
    admin = logged_in(site)
    for page in ADMIN_PAGES * 2:  # the second visit counts, since the first also imports code
        with watch.step(f"admin: study/{page}"):
            admin.get(f"{site.url}/admin/studies/1/{page}").raise_for_status()
    site.processes.kill(site.server)
    commands = [
        ["status", "s"],
        ["export", "s", "--out", "export"],
        ["analyze", "export", "--out", "analysed"],
        ["trend", "tracker", "--out", "trend"],
    ]
    for command in commands:
        watch.seconds[f"command: {command[0]}"] = timed(site, *command).seconds


def measure(people: int) -> dict[str, float]:
    watch = Stopwatch()
    with scratch_site() as site:
        site.create_admin()
        sample = {"strata": ["activity"], "size": people}
        study_file = write_study(site.folder, 3 * people, series="tracker", sample=sample)
        site.serve()
        with Client(site.url, site.run("create_token", "admin").strip()) as client:
            run_two_months(site, client, study_file, watch)
            read_results(site, client, watch)
    return watch.seconds


if __name__ == "__main__":
    seconds = pd.DataFrame({f"{people:,} people": measure(people) for people in SIZES})
    print(seconds.round(2).to_string())
