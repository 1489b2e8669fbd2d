import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from blindtaste.client import Client
from tests.support.api import lists, posted
from tests.support.studies import write_study
from tests.support.visitor import Visitor

pytestmark = pytest.mark.processes


def test_200_people_race_for_50_places_and_50_vouchers(site_on_each_database):
    site = site_on_each_database
    codes = "code\n" + "".join(f"GIFT-{number}\n" for number in range(50))
    reward = {"vouchers": "v.csv", "release": "at-once"}
    options = {
        "fieldwork": {"entries_per_address": 200},
        "reward": reward,
        "files": {"v.csv": codes},
    }
    (row,) = site.open_study(
        write_study(site.folder, people=0, arms=2, design="between", capacity=50, **options)
    )
    site.gunicorn(workers=2, threads=8)
    everyone_is_ready = threading.Barrier(200)

    def race(_person):
        with site.client() as client:
            visitor = Visitor(row["link"], client)
            everyone_is_ready.wait(120)
            visitor.finish()
            return visitor

    with ThreadPoolExecutor(200) as pool:
        visitors = list(pool.map(race, range(200)))
    assert Counter(visitor.page.outcome for visitor in visitors) == {"complete": 50, "full": 150}
    assert {page.status for visitor in visitors for page in visitor.seen} == {200}
    assert (
        len(
            {
                word
                for visitor in visitors
                for word in visitor.page.text.split()
                if word.startswith("GIFT-")
            }
        )
        == 50
    )
    site.run("export", "s", "--out", "out")
    assert list(pd.read_csv(site.folder / "out/scores.csv")["n"]) == [25, 25]


def test_50_invitations_at_once_for_one_user_give_one_participation(site_on_each_database):
    site = site_on_each_database
    site.create_admin()
    site.open_study(write_study(site.folder, **posted(sample={"strata": ["plan"]})))
    token = site.run("create_token", "admin")
    site.gunicorn(workers=2, threads=8)
    everyone_is_ready = threading.Barrier(50)

    def race(_request):
        with Client(site.url, token) as client:
            client.status("s")
            everyone_is_ready.wait(120)
            return client.invite("s", "one user", lists(), {"plan": "new"}).link

    with ThreadPoolExecutor(50) as pool:
        (link,) = set(pool.map(race, range(50)))
    with Client(site.url, token) as client:
        assert client.links("s")["link"].tolist() == [link]
        assert [stratum.population for stratum in client.status("s").strata] == [1]
