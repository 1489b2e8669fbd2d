"""Finds queries that name a batch of rows, for which SQLite would still go through many more.

It prefers an index on a study or a state to a long list of keys. Batch after batch, that takes
quadratic time. Its plans do not depend on the data, so a test of a few rows shows them.
"""

import re

from blindtaste.core.batches import IDS_PER_QUERY

BATCH = re.compile(
    r'"(?P<table>surveys_(?:participation|mail|voucher|item|exposure|page))"'
    r'\."(?P<column>id|key|user_id|pseudonym)" IN \(%s'
)


class PlanWatcher:
    """A wrapper for `connection.execute_wrapper`."""

    def __init__(self):
        self.wasteful = set()

    def __call__(self, execute, sql, params, many, context):
        batch = BATCH.search(sql)
        if batch and not many:
            plan = plan_of_full_batch(context["connection"], batch, params)
            if not uses_keys(plan, batch):
                self.wasteful.add(f"{sql[sql.index(' WHERE ') :]}: {plan}")
        return execute(sql, params, many, context)


def plan_of_full_batch(connection, batch, params):
    before, after = batch.string[: batch.end()], batch.string[batch.end() :]
    further_keys = "".join(f", {number}" for number in range(IDS_PER_QUERY))
    cursor = connection.create_cursor()  # which counts as no query
    rows = cursor.execute(f"EXPLAIN QUERY PLAN {before}{further_keys}{after}", params)
    return [row[-1] for row in rows]


def uses_keys(plan, batch):
    search = rf"SEARCH {batch['table']} .*\b(rowid|{batch['column']})=\?"
    return any(re.match(search, line) for line in plan)
