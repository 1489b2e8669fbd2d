"""An R script that fits the constructs and the path model in lavaan, on an export's files."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import pandas as pd

from analysis.engine.inputs import Tables
from analysis.engine.results import Results
from blindtaste.core.tables.csv_text import csv_chunks
from surveys.path_model import Model, constructs_in, routes_to

FILE_NAME = "lavaan.R"
WITH_ITS_TABLES = [FILE_NAME, "participants.csv", "responses.csv"]
LONGEST_STEM = 20
MOST_NAMED_EFFECTS = 200  # lavaan differentiates each one numerically


def can_be_written(results: Results) -> bool:
    return results.summary.estimated and bool(results.scores["n"].any())


def r_names(names: Iterable[str], prefix: str) -> dict[str, str]:
    """The number keeps them apart, whatever is left of the names."""
    stems = {name: re.sub(r"\W+", "_", name, flags=re.ASCII)[:LONGEST_STEM] for name in names}
    return {
        name: f"{prefix}{number}_{stem}".rstrip("_")
        for number, (name, stem) in enumerate(stems.items(), 1)
    }


def r_string(text: str) -> str:
    """In ASCII, so that it means the same in every locale."""
    escaped = re.sub(r"[^ !#-\[\]-~]", lambda letter: rf"\U{{{ord(letter[0]):x}}}", text)
    return f'"{escaped}"'


def r_lines(name: str, lines: Iterable[str]) -> str:
    return f"{name} <- '\n" + "".join(f"  {line}\n" for line in lines) + "'"


def model_in(results: Results) -> Model:
    """The one that was fitted."""
    slopes = results.regression
    if slopes.empty:
        return {}
    return {
        str(name): list(own) for name, own in slopes.groupby("outcome", sort=False)["construct"]
    }


class Script:
    def __init__(self, results: Results) -> None:
        rated = results.scores[results.scores["n"] > 0]
        self.questions = results.questions[results.questions["construct"].isin(rated["construct"])]
        self.items = r_names(self.questions["question"], "q")
        self.factors = r_names(self.questions["construct"], "f")
        self.model = model_in(results)
        self.in_model = constructs_in(self.model) or list(self.factors)[:1]

        # Rows that lack an item are left out of the model, and with them some conditions.
        asked = rated[rated["construct"].isin(self.in_model)].groupby("algorithm").size()
        conditions = list(asked.index[asked == len(self.in_model)])
        decision = results.settings.decision
        conditions.sort(key=lambda name: not (decision and name == decision.baseline))
        self.dummies = r_names(dummies_among(conditions, results), "c")

    def item_table(self) -> str:
        questions = self.questions
        turns = (questions["min"] + questions["max"]).map("{:g}".format)
        is_alone = ~questions["construct"].duplicated(keep=False)
        columns = {
            "row.names": map(r_string, self.items.values()),
            "code": map(r_string, self.items),
            "alone": is_alone.map({True: "TRUE", False: "FALSE"}),
            "turn": turns.where(questions["reversed"].astype(bool), "NA"),
        }
        lines = [f"  {name} = c({', '.join(cells)})" for name, cells in columns.items()]
        return "items <- data.frame(\n" + ",\n".join(lines) + "\n)"

    def condition_list(self) -> str:
        entries = [f"{dummy} = {r_string(name)}" for name, dummy in self.dummies.items()]
        return f"conditions <- c({', '.join(entries)})"

    def measurement(self, constructs: Iterable[str]) -> Iterator[str]:
        for construct in constructs:
            codes = self.questions.loc[self.questions["construct"] == construct, "question"]
            yield f"{self.factors[construct]} =~ {' + '.join(map(self.items.__getitem__, codes))}"

    def regressions(self) -> Iterator[str]:
        """Each coefficient is labelled `from.to`."""
        for construct in self.in_model:
            factor = self.factors[construct]
            predictors = [self.factors[name] for name in self.model.get(construct, [])]
            terms = [f"{name}.{factor} * {name}" for name in [*predictors, *self.dummies.values()]]
            if terms:
                yield f"{factor} ~ {' + '.join(terms)}"

    def covariances(self) -> Iterator[str]:
        """Constructs that only the conditions lead to may go together for other reasons too."""
        first = [self.factors[name] for name in self.in_model if name not in self.model]
        for place, factor in enumerate(first[:-1], 1):
            yield f"{factor} ~~ {' + '.join(first[place:])}"

    def indirect_effects(self) -> list[str]:
        effects = []
        for dummy in self.dummies.values():
            for outcome in self.model:
                for via in routes_to(outcome, self.model):
                    route = [dummy, *(self.factors[name] for name in [*via, outcome])]
                    slopes = [f"{start}.{end}" for start, end in pairwise(route)]
                    effects.append(f"{'.'.join(route)} := {' * '.join(slopes)}")
        return effects[:MOST_NAMED_EFFECTS]

    def study_part(self) -> str:
        structure = [
            *self.measurement(self.in_model),
            *self.regressions(),
            *self.covariances(),
            *self.indirect_effects(),
        ]
        parts = [
            self.item_table(),
            self.condition_list(),
            r_lines("measurement", self.measurement(self.factors)),
            r_lines("structure", structure),
        ]
        return "\n\n".join(parts)


def dummies_among(conditions: list[str], results: Results) -> list[str]:
    """All but the first. Side by side, each group that never met another has its own first."""
    groups = results.settings.groups if results.summary.side_by_side else []
    members = [[name for name in conditions if name in group] for group in groups or [conditions]]
    return [name for names in members for name in names[1:]]


def script(results: Results) -> bytes:
    frame = Path(__file__).with_name(FILE_NAME).read_text(encoding="utf-8")
    return frame.replace("@STUDY@", Script(results).study_part()).encode()


def files(tables: Tables, results: Results) -> Iterator[tuple[str, Iterable[bytes]]]:
    """The script, beside the two tables that it reads, for answers that are in no export.

    People are numbered, since their ids may be addresses.
    """
    if not can_be_written(results):
        return
    weights = results.weights
    numbers = pd.Series(range(1, len(weights) + 1), weights.index)
    people = pd.DataFrame({"participant": numbers, "weight": weights, "included": 1})
    responses = tables.responses[tables.responses["participant"].isin(numbers.index)]
    responses = responses.set_index("participant").rename(index=numbers).reset_index()
    yield FILE_NAME, [script(results)]
    yield "participants.csv", csv_chunks(people)
    yield "responses.csv", csv_chunks(responses)
