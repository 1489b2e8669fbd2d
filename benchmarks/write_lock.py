"""How long another writer waits for SQLite's lock, while a study of a million people is handled.

python -m benchmarks.write_lock [--people N]
"""

import argparse
import sqlite3
import time
from contextlib import closing

from benchmarks.common import scratch_site, simulated_panel, write_study
from tests.support.services import Site

SECONDS_BETWEEN_WRITES = 0.02
IN_THE_SHELL = """
from surveys.building import deleting
from surveys.fieldwork.mail import messages, sending
from surveys.models import Study
study = Study.objects.get()
"""
STEPS = {
    "import": ["load_study", "study.yaml"],
    "open": ["open_study", "s"],
    "top up": [
        "shell",
        "-c",
        IN_THE_SHELL
        + "from surveys.fieldwork import top_ups; top_ups.draw(study, {'light': 10**6}, 2)",
    ],
    "queue mail": [
        "shell",
        "-c",
        IN_THE_SHELL + "sending.start(messages.draft(study, 'invitation'))",
    ],
    "stop mail": ["shell", "-c", IN_THE_SHELL + "sending.stop(study)"],
    "erase a person": ["person", "user-7", "--erase"],
    "close": ["close_study", "s"],
    "anonymise": ["anonymise", "s", "--force"],
    "delete": ["shell", "-c", IN_THE_SHELL + "deleting.delete(study)"],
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=1_000_000)
    people = parser.parse_args().people
    with scratch_site() as site:
        site.env["EMAIL_URL"] = "smtp://127.0.0.1:1"  # no job runs, so nothing is sent
        write_study(site.folder, 1, sample={"strata": ["activity"], "size": people})
        simulated_panel(people + people // 10).to_csv(site.folder / "panel.csv", index=False)
        for arm in range(3):  # one list for everyone, so that only the panel is large
            (site.folder / f"method-{arm}.csv").write_text(f"item_id\n{arm}\n")
        for name, command in STEPS.items():
            began = time.perf_counter()
            wait = longest_wait(site, command)
            print(
                f"{name}: {time.perf_counter() - began:.1f} s; longest wait {wait:.2f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
