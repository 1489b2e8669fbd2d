"""Rehearses a small study, and gives its tables under the conditions' names."""

import pandas as pd

from analysis.exports.tables import exporting
from analysis.report.document import Document
from surveys import rehearsal
from surveys.building import unblinding

LENGTH = {"length": {"short": {"list_length": 2}, "long": {"list_length": 4}}}
TASK = {"task": {"choose": {"choose": 1}, "look": {}}}
EASE = {"name": "ease", "questions": [{"code": "easy", "text": "{chosen} was easy to choose."}]}


class Exported:
    """A study's results and tables, without the files."""

    def __init__(self, study):
        with exporting(study) as export:
            self.results = export.results
            self.tables = {name: pd.concat(parts) for name, parts in export.tables()}

    def __getitem__(self, name):
        return self.tables[name]

    def measure(self, name):
        """By condition."""
        scores = self.results.measure_scores
        return scores[scores["measure"] == name].set_index("algorithm")["estimate"]

    def report(self):
        return Document(self.results).html().decode()


def rehearsed(studies, effects=None, invited=24, **content):
    """`effects` gives each target's shift on every topic."""
    study = studies.draft(**({"people": 0, "arms": 2} | content))
    planted = {target: {"": shift} for target, shift in (effects or {}).items()}
    copy = rehearsal.rehearse(study, planted, invited)
    unblinding.unblind(copy)
    return copy
