"""The main job at 10,000 and 100,000 people, a panel of 2 million, and a large catalogue: python -m
benchmarks.scale
"""

import argparse
import os
import re
import statistics
import time
from functools import partial
from urllib.parse import urlsplit

from benchmarks.common import (
    ANSWERS,
    Browser,
    cpu_seconds,
    scratch_site,
    simulated_panel,
    write_study,
)
from tests.support.services import PASSWORD, Site, eventually

SAMPLE = {"strata": ["activity"], "seed": 1}
ENTRANTS = 300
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
ADMIN_PAGES = [
    "",
    "studies/1/",
    *(
        f"studies/1/{page}/"
        for page in [
            "results",
            "fieldwork",
            "quality",
            "links",
            "wave",
            "mail",
            "algorithms",
            "recruitment",
            "log",
            "offline",
            "rewards",
        ]
    ),
]


def timed(site: Site, *arguments: object) -> tuple[float, float]:
    """Seconds, and the most memory in GB."""
    began, process = time.perf_counter(), site.start(*arguments)
    _pid, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise RuntimeError(site.processes.log.read_text())
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e9


def report(name: str, steps: dict[str, tuple[float, float]]) -> float:
    total = sum(seconds for seconds, _memory in steps.values())
    print(
        f"{name}: {total:.1f} s;",
        ", ".join(
            f"{step} {seconds:.1f} s {memory:.2f} GB" for step, (seconds, memory) in steps.items()
        ),
    )
    return total


def entry_milliseconds(site: Site) -> float:
    """The consent page, its POST with the assignment, and the first list."""
    paths = [urlsplit(row["link"]).path for row in site.links() if row["status"] == "invited"]
    server, times = site.gunicorn(workers=1), []
    for path in paths[:ENTRANTS]:
        browser, began = Browser(site.port, path), time.perf_counter()
        browser.load()
        browser.submit({})
        times.append(time.perf_counter() - began)
    site.processes.kill(server)
    return 1000 * statistics.median(times)


def time_admin(site: Site, pages: list[str]) -> None:
    server, client, found = site.gunicorn(workers=1), site.client(), {}
    client.get(f"{site.url}/admin/")
    login = {
        "username": "admin",
        "password": PASSWORD,
        "csrfmiddlewaretoken": client.cookies["csrftoken"],
    }
    client.post(f"{site.url}/admin/login/", data=login)
    for page in pages * 2:  # the first visit also imports code
        found[page] = (
            client.get(f"{site.url}/admin/{page}").raise_for_status().elapsed.total_seconds()
        )
    site.processes.kill(server)
    print("admin pages:", ", ".join(f"/{page} {seconds:.2f} s" for page, seconds in found.items()))


def page_during_aggregation(site: Site) -> float:
    """The slowest answer page, in ms, while serve recomputes the report."""
    paths = [urlsplit(row["link"]).path for row in site.links() if row["status"] == "started"]
    site.shell("from blindtaste.core.models import Job; Job.objects.all().delete()")
    server, times = site.serve(), []
    eventually(lambda: cpu_seconds(server.pid) - cpu_seconds(server.pid, children=False) > 3)
    for path in paths:
        browser = Browser(site.port, path)
        browser.load()
        began = time.perf_counter()
        browser.submit(ANSWERS)
        times.append(time.perf_counter() - began)
    site.processes.kill(server)
    return 1000 * max(times)


def main_job(people: int, postgresql: bool) -> tuple[float, float]:
    with scratch_site(postgresql) as site:
        run = partial(timed, site)
        study = write_study(
            site.folder,
            people + ENTRANTS,
            arms=4,
            sample=SAMPLE,
            weighting={"rake": ["gender", "age"]},
        )
        steps = {"import": run("load_study", study)}
        if people >= 100_000:
            site.create_admin()
            time_admin(
                site, [f"studies/1/{page}" for page in ["", "sample/", "planning/", "open/"]]
            )
        steps["sample"] = run("open_study", "s")
        site.shell(FILL.format(spare=ENTRANTS))
        steps["aggregate"] = run("aggregate", "s")
        entry = entry_milliseconds(site)
        if people >= 100_000:
            time_admin(site, ADMIN_PAGES)
            print(
                f"slowest answer page during an aggregation: {page_during_aggregation(site):.0f} ms"
            )
        site.run("close_study", "s")
        site.run("unblind", "s")
        steps["export"] = run("export", "s", "--out", "out")
        (site.folder / "pay.csv").write_text(site.run("payments", "s"))
        steps["list payments"] = run("payments", "s")
        steps["record payments"] = run("payments", "s", "--paid", "pay.csv")
        steps["anonymise"] = run("anonymise", "s", "--force")
    print(f"entry with {people:,} enrolled: {entry:.1f} ms")
    return report(f"{people:,} people", steps), entry


def large_panel(people: int, postgresql: bool) -> float:
    with scratch_site(postgresql) as site:
        study = write_study(
            site.folder, 1, sample=SAMPLE | {"strata": ["activity", "age"], "size": 3000}
        )
        simulated_panel(people).to_csv(site.folder / "panel.csv", index=False)
        for arm in range(3):
            (site.folder / f"method-{arm}.csv").write_text(f"item_id\n{arm}\n")
        return report(
            f"panel of {people:,}",
            {"import": timed(site, "load_study", study), "draw": timed(site, "open_study", "s")},
        )


def catalogue_search(postgresql: bool) -> None:
    with scratch_site(postgresql) as site:
        (row,) = site.open_study(
            write_study(site.folder, 1, items=100_000, preferences={"count": 3})
        )
        site.gunicorn(workers=1)
        client = site.client()
        client.post(row["link"], data={"step": "consent"})
        for query in ["film", "number 99999", "nothing like it"]:
            search, times = {"step": "preferences", "query": query, "search": "1"}, []
            for _try in range(5):
                began = time.perf_counter()
                response = client.post(row["link"], data=search, follow_redirects=True)
                times.append(time.perf_counter() - began)
            found = len(re.findall('name="item-', response.text))
            print(
                f"search for “{query}” in 100,000 items: {found} shown, "
                f"{1000 * statistics.median(times):.0f} ms"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    postgresql = parser.parse_args().postgresql
    catalogue_search(postgresql)
    small, large = (large_panel(people, postgresql) for people in (200_000, 2_000_000))
    print(f"ten times the panel takes {large / small:.1f} times as long")
    (_, first_entry), (medium, _), (large, last_entry) = (
        main_job(people, postgresql) for people in (100, 10_000, 100_000)
    )
    print(
        f"ten times the people take {large / medium:.1f} times as long; entry costs "
        f"{last_entry / first_entry:.2f} times as much"
    )
