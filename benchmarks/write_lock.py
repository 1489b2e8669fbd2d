"""How long another writer waits for SQLite's lock, while a study of a million people is handled.

python -m benchmarks.write_lock [--people N]
"""

import argparse
import io
import secrets
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing

import pandas as pd

from benchmarks.common import scratch_site, simulated_panel, write_study
from tests.support.services import Site

SECONDS_BETWEEN_WRITES = 0.02
IN_THE_SHELL = """
from surveys.building import deleting
from surveys.fieldwork import top_ups
from surveys.fieldwork.mail import messages, sending
from surveys.models import Study
study = Study.objects.get()
"""
# So many people have finished, and wait for their vouchers.
FINISH = """
from django.db.models.functions import Now
people = study.participations.filter(status="invited").order_by("pk")[:{count}]
finished = study.participations.filter(pk__in=people)
finished.update(status="complete", payable=True, finished_at=Now())
"""
VOUCHERS = 100_000
ADD_LISTS = ["add_file", "s", "lists", "own.csv", "--algorithm", "method-0"]


def in_shell(code: str) -> list[str]:
    return ["shell", "-c", IN_THE_SHELL + code]


STEPS = {
    "import": ["load_study", "study.yaml"],
    "add lists": ADD_LISTS,
    "open": ["open_study", "s"],
    "top up": in_shell("top_ups.draw(study, {'light': 10**6}, 2)"),
    "add a wave's lists": ADD_LISTS,
    "queue mail": in_shell("sending.start(messages.draft(study, 'invitation'))"),
    "stop mail": in_shell("sending.stop(study)"),
    "add vouchers": ["add_file", "s", "vouchers", "vouchers.csv"],
    "release vouchers": ["payments", "s", "--release"],
    "erase a person": ["person", "user-7", "--erase"],
    "close": ["close_study", "s"],
    "anonymise": ["anonymise", "s", "--force"],
    "delete": in_shell("deleting.delete(study)"),
}


def longest_wait(site: Site, command: list[str]) -> float:
    """Takes the lock again and again while the command runs, as participants' pages do."""
    process = site.start(*command)
    longest = 0.0
    path = site.folder / "home/blindtaste.sqlite3"
    with closing(sqlite3.connect(path, timeout=600, isolation_level=None)) as database:
        while process.poll() is None:
            began = time.perf_counter()
            database.execute("BEGIN IMMEDIATE")
            longest = max(longest, time.perf_counter() - began)
            database.execute("COMMIT")
            time.sleep(SECONDS_BETWEEN_WRITES)
    if process.returncode:
        raise RuntimeError(site.processes.log.read_text())
    return longest


def write_files(site: Site, people: int) -> None:
    write_study(site.folder, 1, sample={"strata": ["activity"], "size": people})
    panel = simulated_panel(people + people // 10)
    panel.to_csv(site.folder / "panel.csv", index=False)
    for arm in range(3):  # one list for everyone, so that only the panel is large
        (site.folder / f"method-{arm}.csv").write_text(f"item_id\n{arm}\n")
    codes = pd.DataFrame({"code": [secrets.token_hex(6) for _code in range(VOUCHERS)]})
    codes.to_csv(site.folder / "vouchers.csv", index=False)


def write_personal_lists(site: Site) -> None:
    """Of one item, for those who need them now."""
    needing = pd.read_csv(io.StringIO(site.run("sampled_ids", "s")))
    needing.assign(item_id=0).to_csv(site.folder / "own.csv", index=False)


# What is done before a step, and not timed.
PREPARATIONS: dict[str, Callable[[Site], object]] = {
    "add lists": write_personal_lists,
    "add a wave's lists": write_personal_lists,
    "release vouchers": lambda site: site.run(*in_shell(FINISH.format(count=VOUCHERS))),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=1_000_000)
    people = parser.parse_args().people
    with scratch_site() as site:
        site.env["EMAIL_URL"] = "smtp://127.0.0.1:1"  # no job runs, so nothing is sent
        write_files(site, people)
        for name, command in STEPS.items():
            if name in PREPARATIONS:
                PREPARATIONS[name](site)
            began = time.perf_counter()
            wait = longest_wait(site, command)
            seconds = time.perf_counter() - began
            print(f"{name}: {seconds:.1f} s; longest wait {wait:.2f} s", flush=True)


if __name__ == "__main__":
    main()
