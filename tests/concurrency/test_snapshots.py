from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from django.db import connection

from analysis.study import fetching
from surveys.taking.withdrawal import withdraw
from tests.support.visitor import Visitor


def elsewhere(action, *arguments):
    """On a connection of its own, as another request would."""

    def act():
        try:
            return action(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(act).result()


@pytest.mark.django_db(transaction=True)
def test_withdrawals_during_an_export_change_none_of_its_tables(studies, monkeypatch):
    study = studies.open(questions=["picks", "unwanted"], double_blind=False)
    for link in studies.links(study):
        Visitor(link).finish()
    before = studies.export(study)
    leaving = list(study.participations.all())
    read_chunks = fetching.chunks

    def after_a_withdrawal(query, columns):
        elsewhere(withdraw, leaving.pop())
        return read_chunks(query, columns)

    monkeypatch.setattr(fetching, "chunks", after_a_withdrawal)
    during = studies.export(study)
    assert study.participations.filter(status="withdrawn").count() == 3  # people, pages and lists
    for name, table in before.items():
        pd.testing.assert_frame_equal(during[name], table)
