"""The report of a usual study and of a wide one, through the commands and the admin.

python -m benchmarks.report
"""

import time

import httpx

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
STUDIES: dict[str, dict[str, object]] = {
    "3 algorithms, 4 constructs, a decision": {"arms": 3, "decision": DECISION},
    "6 by 2 conditions, 10 constructs": {
        "arms": 6,
        "factors": LENGTHS,
        "algorithms_per_person": 4,
        "constructs": LIST_CONSTRUCTS,
    },
}
FILL = """
from surveys.models import Study
from surveys.rehearsal import simulate_participants
Study.objects.update(simulated=True)
Study.objects.get().participations.update(kind="simulated")
simulate_participants(Study.objects.get(), {"method-1": {"": 0.3}})
"""


def measure(name: str, content: dict[str, object]) -> None:
    with scratch_site() as site:
        site.create_admin()
        site.open_study(write_study(site.folder, PEOPLE, sample=SAMPLE, **content))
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
