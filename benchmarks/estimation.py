"""CPU time of weights, scores and differences for 100,000 people, 4 algorithms and 6 constructs."""

import statistics
import time

import numpy as np
import pandas as pd

from analysis.engine import scores
from analysis.engine.estimate import start
from analysis.engine.inputs import Settings, Tables
from benchmarks.common import simulated_panel

PEOPLE = 100_000
ARMS = 4
CONSTRUCTS = 6
ITEMS_PER_CONSTRUCT = [1, 3]
RUNS = 3
AGE_BAND = 20  # years
SETTINGS = Settings(strata="activity", rake=["gender", "age"])


def simulated_people() -> pd.DataFrame:
    panel = simulated_panel(PEOPLE)
    age_band = (panel["age"] // AGE_BAND).astype("str")
    attributes = panel[["activity", "gender"]]
    return attributes.assign(participant=panel["user_id"], age=age_band, included=True)


def simulated_questions(items: int) -> pd.DataFrame:
    rows = []
    for construct in range(CONSTRUCTS):
        rows += [(f"c{construct}_{item}", f"c{construct}") for item in range(items)]
    questions = pd.DataFrame(rows, columns=["question", "construct"])
    return questions.assign(reversed=0, min=1, max=5)


def simulated_responses(people: pd.DataFrame, questions: pd.DataFrame) -> pd.DataFrame:
    """Everyone answers every question about every algorithm, at random."""
    algorithms = [f"method-{arm}" for arm in range(ARMS)]
    cells = pd.MultiIndex.from_product([people["participant"], algorithms, questions["question"]])
    columns = {
        name: pd.Categorical.from_codes(cells.codes[level], cells.levels[level])
        for level, name in enumerate(["participant", "algorithm", "question"])
    }
    values = np.random.default_rng(0).integers(1, 6, len(cells))
    return pd.DataFrame(columns).assign(position=0, value=values)


def even_population(people: pd.DataFrame) -> pd.DataFrame:
    """Each variable's categories are equally large."""
    rows = []
    for variable in ("activity", "gender", "age"):
        categories = people[variable].unique()
        rows += [(variable, category, 1 / len(categories)) for category in categories]
    return pd.DataFrame(rows, columns=["variable", "category", "count"])


def simulated_tables(items: int) -> Tables:
    people = simulated_people()
    questions = simulated_questions(items)
    responses = simulated_responses(people, questions)
    return Tables(responses, questions, people, even_population(people))


def main() -> None:
    for items in ITEMS_PER_CONSTRUCT:
        tables = simulated_tables(items)
        seconds = []
        for _run in range(RUNS):
            began = time.process_time()
            results = scores.tables_of(start(tables, SETTINGS))
            seconds.append(time.process_time() - began)
        answers = len(tables.responses)
        differences = results.differences["p"].count()
        median = statistics.median(seconds)
        print(f"{answers:,} answers, {differences} differences: {median:.2f} s CPU")


if __name__ == "__main__":
    main()
