"""The server's CPU for an invitation, beside that for an answer page of the same study.

python -m benchmarks.invitations [--invited 100000]
"""

import argparse
import json
from collections.abc import Callable, Iterable
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np
import yaml

from benchmarks.common import LIST_LENGTH, cpu_seconds, scratch_site, simulated_catalogue
from benchmarks.pages import LISTS, answer_lists, consented
from tests.support.services import Site

ITEMS = 10_000
WARM_UP = 20
PEOPLE = 300
PLANS = ["free", "premium"]
ALGORITHMS = [f"method-{arm}" for arm in range(LISTS)]
STUDY = {
    "slug": "s",
    "series": "tracker",
    "catalogue": "items.csv",
    "algorithms": [{"name": name, "lists": "api"} for name in ALGORITHMS],
    "sample": {"strata": ["plan"]},
}
# Posting them all would take minutes, so the first is copied.
FILL = """
from surveys.models import Participation, PostedLists, SeenUser
first = Participation.objects.filter(study__slug="{slug}").first()
lists = PostedLists.objects.get(participation=first).lists
ids = [f"{slug}-{{number}}" for number in range({count})]
shared = dict(study=first.study, stratum=first.stratum, invited_at=first.invited_at)
people = Participation.objects.bulk_create(Participation(user_id=id, **shared) for id in ids)
PostedLists.objects.bulk_create((PostedLists(person.pk, lists) for person in people), 1000)
digests = [SeenUser.digest_of(first.study, id) for id in ids]
SeenUser.objects.bulk_create(SeenUser(digest, first.stratum_id) for digest in digests)
"""


class Product:
    """Costs little CPU itself, since it shares the machine with the server."""

    def __init__(self, site: Site, token: str) -> None:
        self.connection = HTTPConnection("127.0.0.1", site.port, timeout=120)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def invite(self, user: int) -> str:
        rng = np.random.default_rng(user)
        lists = {
            name: rng.choice(ITEMS, LIST_LENGTH, replace=False).tolist() for name in ALGORITHMS
        }
        posting = {"user_id": user, "attributes": {"plan": PLANS[user % 2]}, "lists": lists}
        path = "/api/v1/series/tracker/invitations"
        self.connection.request("POST", path, json.dumps(posting), self.headers)
        return urlsplit(json.load(self.connection.getresponse())["link"]).path


def milliseconds_for(pid: int, steps: Iterable[Callable[[], object]]) -> float:
    """Of the web server alone, without the process that runs the jobs."""
    before = cpu_seconds(pid, children=False)
    for step in steps:
        step()
    return (cpu_seconds(pid, children=False) - before) * 1000


def measure(invited: int, postgresql: bool) -> None:
    """In the second month of a tracker with a rest period, which is the dearest case."""
    with scratch_site(postgresql) as site:
        simulated_catalogue(ITEMS).to_csv(site.folder / "items.csv", index=False)
        (site.folder / "study.yaml").write_text(yaml.safe_dump(STUDY))
        site.create_admin()
        site.open_study("study.yaml")
        pid = site.serve().pid
        product = Product(site, site.run("create_token", "admin").strip())
        product.invite(10**6)
        site.run("repeat", "s", "--days", 30)
        product.invite(10**6 + 1)
        for slug in ["s", "tracker-2"]:
            site.shell(FILL.format(slug=slug, count=invited))
        product.connection.close()

        for user in range(PEOPLE, PEOPLE + WARM_UP):
            answer_lists(consented(site, product.invite(user)))
        invitations = [partial(product.invite, user) for user in range(PEOPLE)]
        new = milliseconds_for(pid, invitations) / PEOPLE
        repeated = milliseconds_for(pid, invitations) / PEOPLE
        browsers = [consented(site, invite()) for invite in invitations]
        answering = [partial(answer_lists, browser) for browser in browsers]
        page = milliseconds_for(pid, answering) / (PEOPLE * LISTS)
    database = "PostgreSQL" if postgresql else "SQLite"
    print(
        f"{database}, {invited:,} invited: {new:.1f} ms for an invitation, {repeated:.1f} ms for a "
        f"repeat, {page:.1f} ms for an answer page. Ratio: {new / page:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--invited", type=int, default=100_000, help="already, in each month")
    invited = parser.parse_args().invited
    for postgresql in [False, True]:
        measure(invited, postgresql)


if __name__ == "__main__":
    main()
