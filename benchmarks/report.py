"""The report of a usual study and of wide ones, through the commands and the admin.

python -m benchmarks.report
"""

import time
from pathlib import Path

import httpx
import numpy as np
import pandas as pd

from benchmarks.common import logged_in, scratch_site, timed, write_study

PEOPLE = 300
VISITS = 5
SECONDS_BETWEEN_RELOADS = 2
SAMPLE = {"strata": ["activity"]}
LIST_CONSTRUCTS = [
    *["satisfaction", "novelty", "serendipity", "trust", "accuracy", "diversity"],
    *["transparency", "intention-to-use", "personalisation", "timeliness"],
]
LENGTHS = {"length": {"short": {"list_length": 5}, "long": {}}}
DECISION = {"baseline": "method-0", "margin": 0.25, "guardrails": ["trust"]}
OWN_CONSTRUCTS = [
    {"name": name, "questions": [{"code": f"{name}_{n}", "text": f"Claim {n}."} for n in range(3)]}
    for name in ["calm", "fun"]
]
ATTRIBUTES = [f"attribute_{number}" for number in range(50)]
STUDIES: dict[str, dict[str, object]] = {
    "3 algorithms, 4 constructs, a decision": {"arms": 3, "decision": DECISION},
    "6 by 2 conditions, 10 constructs": {
        "arms": 6,
        "factors": LENGTHS,
        "algorithms_per_person": 4,
        "constructs": LIST_CONSTRUCTS,
    },
    "12 algorithms, 12 constructs, 50 attributes": {
        "arms": 12,
        "constructs": LIST_CONSTRUCTS + OWN_CONSTRUCTS,
        "attributes": ATTRIBUTES,
        "subgroups": ATTRIBUTES[:10],
    },
}
FILL = """
from surveys.models import Study
from surveys.rehearsal import simulate_participants
Study.objects.update(simulated=True)
Study.objects.get().participations.update(kind="simulated")
simulate_participants(Study.objects.get(), {"method-1": {"": 0.3}})
"""


def add_attributes(panel_file: Path) -> None:
    panel = pd.read_csv(panel_file)
    rng = np.random.default_rng(0)
    attributes = {name: rng.choice(list("abcd"), len(panel)) for name in ATTRIBUTES}
    panel.assign(**attributes).to_csv(panel_file, index=False)


def measure(name: str, content: dict[str, object]) -> None:
    with scratch_site() as site:
        site.create_admin()
        study_file = write_study(site.folder, PEOPLE, sample=SAMPLE, **content)
        if "attributes" in content:
            add_attributes(site.folder / "panel.csv")
        site.open_study(study_file)
        site.shell(FILL)
        site.run("close_study", "s")
        site.run("unblind", "s")
        aggregating = timed(site, "aggregate", "s").seconds
        exporting = timed(site, "export", "s", "--out", site.folder / "out").seconds

        began = time.perf_counter()
        site.serve()
        client = logged_in(site)

        def results_page() -> httpx.Response:
            return client.get(f"{site.url}/admin/studies/1/results/").raise_for_status()

        while "Refresh" in results_page().headers:
            time.sleep(SECONDS_BETWEEN_RELOADS)
        drawing = time.perf_counter() - began
        page = min((results_page() for _visit in range(VISITS)), key=lambda page: page.elapsed)
    charts = page.text.count('class="drawing"')
    print(
        f"{name}: aggregate {aggregating:.1f} s, export {exporting:.1f} s; "
        f"{charts} charts drawn {drawing:.1f} s after "
        f"starting serve; page {page.elapsed.total_seconds():.2f} s, {len(page.content) // 1000} KB"
    )


if __name__ == "__main__":
    for name, content in STUDIES.items():
        measure(name, content)
