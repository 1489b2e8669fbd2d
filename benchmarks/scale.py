"""The main job at 10,000 and 100,000 people, a panel of 2 million, and a large catalogue.

python -m benchmarks.scale
"""

import argparse
import statistics
import time
from typing import NamedTuple
from urllib.parse import urlsplit

from benchmarks.common import (
    ANSWERS,
    Browser,
    Cost,
    cpu_seconds,
    logged_in,
    scratch_site,
    simulated_panel,
    timed,
    write_study,
)
from tests.support.services import Site, eventually

SAMPLE = {"strata": ["activity"], "seed": 1}
ENTRANTS = 300  # people who are kept back, to time their entry into the filled study
LARGE_STUDY = 100_000  # people; at this size the admin's pages are timed too
LARGE_CATALOGUE = 100_000
SEARCH_TRIES = 5
CPU_SECONDS_UNTIL_BUSY = 3  # by then the server's job process is past its imports
# Simulated people are stored as real ones here, so that every page and job takes its usual path.
FILL = """
from surveys.models import Study
from surveys.rehearsal import simulate_participants
study = Study.objects.get()
spare = list(study.participations.order_by("-pk").values_list("pk", flat=True)[:{spare}])
study.participations.exclude(pk__in=spare).update(kind="simulated")
Study.objects.update(simulated=True)
simulate_participants(Study.objects.get(), {{"method-0": {{"": 0.2}}}})
Study.objects.update(simulated=False)
study.participations.update(kind="real")
study.participations.filter(status="complete").update(payable=True, promised=1)
"""
DRAFT_PAGES = ["studies/1/", "studies/1/sample/", "studies/1/planning/", "studies/1/open/"]
RUNNING_PAGES = [
    "",
    "studies/1/",
    "studies/1/results/",
    "studies/1/fieldwork/",
    "studies/1/quality/",
    "studies/1/links/",
    "studies/1/wave/",
    "studies/1/mail/",
    "studies/1/algorithms/",
    "studies/1/recruitment/",
    "studies/1/log/",
    "studies/1/offline/",
    "studies/1/rewards/",
]


class MainJob(NamedTuple):
    seconds: float
    entry_milliseconds: float


def report(name: str, costs: dict[str, Cost]) -> float:
    """Prints each step's cost, and returns the seconds of them all."""
    total = sum(cost.seconds for cost in costs.values())
    steps = [f"{step} {cost.seconds:.1f} s {cost.gigabytes:.2f} GB" for step, cost in costs.items()]
    print(f"{name}: {total:.1f} s;", ", ".join(steps))
    return total


def paths_of_people(site: Site, status: str) -> list[str]:
    return [urlsplit(person["link"]).path for person in site.links() if person["status"] == status]


def entry_milliseconds(site: Site) -> float:
    """The consent page, its POST with the assignment, and the first list."""
    paths = paths_of_people(site, "invited")
    server = site.gunicorn(workers=1)
    seconds = []
    for path in paths[:ENTRANTS]:
        browser = Browser(site.port, path)
        began = time.perf_counter()
        browser.load()
        browser.submit({})
        seconds.append(time.perf_counter() - began)
    site.processes.kill(server)
    return 1000 * statistics.median(seconds)


def time_admin(site: Site, pages: list[str]) -> None:
    server = site.gunicorn(workers=1)
    client = logged_in(site)
    seconds_by_page = {}
    for page in pages * 2:  # the second visit counts, since the first also imports code
        response = client.get(f"{site.url}/admin/{page}").raise_for_status()
        seconds_by_page[page] = response.elapsed.total_seconds()
    site.processes.kill(server)
    timings = [f"/{page} {seconds:.2f} s" for page, seconds in seconds_by_page.items()]
    print("admin pages:", ", ".join(timings))


def slowest_page_during_aggregation(site: Site) -> float:
    """An answer page's milliseconds, while serve recomputes the report."""
    paths = paths_of_people(site, "started")
    # With no earlier job to rest after, the server starts one at once.
    site.shell("from blindtaste.core.models import Job; Job.objects.all().delete()")
    server = site.serve()

    def is_aggregating() -> bool:
        in_children = cpu_seconds(server.pid) - cpu_seconds(server.pid, children=False)
        return in_children > CPU_SECONDS_UNTIL_BUSY

    eventually(is_aggregating)
    seconds = []
    for path in paths:
        browser = Browser(site.port, path)
        browser.load()
        began = time.perf_counter()
        browser.submit(ANSWERS)
        seconds.append(time.perf_counter() - began)
    site.processes.kill(server)
    return 1000 * max(seconds)


def main_job(people: int, postgresql: bool) -> MainJob:
    """A study's whole life, from its import to its anonymising."""
    costs = {}
    with scratch_site(postgresql) as site:
        weighting = {"rake": ["gender", "age"]}
        study_file = write_study(
            site.folder, people + ENTRANTS, arms=4, sample=SAMPLE, weighting=weighting
        )
        costs["import"] = timed(site, "load_study", study_file)
        if people >= LARGE_STUDY:
            site.create_admin()
            time_admin(site, DRAFT_PAGES)

        costs["sample"] = timed(site, "open_study", "s")
        site.shell(FILL.format(spare=ENTRANTS))
        costs["aggregate"] = timed(site, "aggregate", "s")
        entry = entry_milliseconds(site)
        if people >= LARGE_STUDY:
            time_admin(site, RUNNING_PAGES)
            slowest = slowest_page_during_aggregation(site)
            print(f"slowest answer page during an aggregation: {slowest:.0f} ms")

        site.run("close_study", "s")
        site.run("unblind", "s")
        costs["export"] = timed(site, "export", "s", "--out", "out")
        (site.folder / "pay.csv").write_text(site.run("payments", "s"))
        costs["list payments"] = timed(site, "payments", "s")
        costs["record payments"] = timed(site, "payments", "s", "--paid", "pay.csv")
        costs["anonymise"] = timed(site, "anonymise", "s", "--force")
    print(f"entry with {people:,} enrolled: {entry:.1f} ms")
    return MainJob(report(f"{people:,} people", costs), entry)


def large_panel(people: int, postgresql: bool) -> float:
    """The seconds to import a panel and to draw a sample from it."""
    with scratch_site(postgresql) as site:
        sample = SAMPLE | {"strata": ["activity", "age"], "size": 3000}
        study_file = write_study(site.folder, 1, sample=sample)
        simulated_panel(people).to_csv(site.folder / "panel.csv", index=False)
        for arm in range(3):  # one list for everyone, so that only the panel is large
            (site.folder / f"method-{arm}.csv").write_text(f"item_id\n{arm}\n")
        costs = {
            "import": timed(site, "load_study", study_file),
            "draw": timed(site, "open_study", "s"),
        }
    return report(f"panel of {people:,}", costs)


def catalogue_search(postgresql: bool) -> None:
    with scratch_site(postgresql) as site:
        study_file = write_study(site.folder, 1, items=LARGE_CATALOGUE, preferences={"count": 3})
        (person,) = site.open_study(study_file)
        site.gunicorn(workers=1)
        client = site.client()
        client.post(person["link"], data={"step": "consent"})
        for query in ["film", "number 99999", "nothing like it"]:
            search = {"step": "preferences", "query": query, "search": "1"}
            seconds = []
            for _try in range(SEARCH_TRIES):
                began = time.perf_counter()
                response = client.post(person["link"], data=search, follow_redirects=True)
                seconds.append(time.perf_counter() - began)
            shown = response.text.count('name="item-')
            milliseconds = 1000 * statistics.median(seconds)
            print(
                f"search for “{query}” in {LARGE_CATALOGUE:,} items: {shown} shown, "
                f"{milliseconds:.0f} ms"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    postgresql = parser.parse_args().postgresql

    catalogue_search(postgresql)

    small_panel_seconds = large_panel(200_000, postgresql)
    large_panel_seconds = large_panel(2_000_000, postgresql)
    panel_ratio = large_panel_seconds / small_panel_seconds
    print(f"ten times the panel takes {panel_ratio:.1f} times as long")

    small = main_job(100, postgresql)
    medium = main_job(10_000, postgresql)
    large = main_job(LARGE_STUDY, postgresql)
    job_ratio = large.seconds / medium.seconds
    entry_ratio = large.entry_milliseconds / small.entry_milliseconds
    print(
        f"ten times the people take {job_ratio:.1f} times as long; entry costs "
        f"{entry_ratio:.2f} times as much"
    )


if __name__ == "__main__":
    main()
