"""The demo's two studies: one finished by simulated participants, and one that anybody can take."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import yaml

from analysis import tasks
from blindtaste.demo.readers import BOOKS, simulated_tables
from surveys import rehearsal
from surveys.building import deleting, editing, lifecycle, unblinding
from surveys.design import bank
from surveys.importing.studyfile.loading import load_study
from surveys.models import Study
from surveys.taking import closing

FINISHED = "demo-finished"
RUNNING = "demo-open"
RESPONSE_RATE = 0.8
# How much each algorithm moves the answers about a construct. "" stands for every other one.
TRUE_EFFECTS = {
    "bestsellers": {"": 0.15, "novelty": -0.7, "serendipity": -0.4, "trust": 0.3},
    "same-shelf": {"": 0.8, "novelty": 0.1, "serendipity": 0.3, "trust": 0.8},
    "hidden-gems": {"": 0.1, "novelty": 0.8, "serendipity": 0.4, "trust": -0.2},
}
ALGORITHMS = list(TRUE_EFFECTS)
REMARK = {"code": "remark", "type": "text", "text": "Anything to add?", "required": False}

Tables = Mapping[str, pd.DataFrame]


def create_studies() -> tuple[Study, Study]:
    """The finished study and the open one. What an earlier run completed is kept."""
    interrupted = Study.objects.filter(slug=FINISHED, simulated=True, unblinded_at=None)
    for study in interrupted:
        deleting.delete(study)
    opened = Study.objects.exclude(state=Study.State.DRAFT)
    finished = opened.filter(slug=FINISHED).first()
    running = opened.filter(slug=RUNNING).first()
    if finished and running:
        return finished, running
    tables = simulated_tables()
    return finished or finished_study(tables), running or running_study(tables)


def finished_study(tables: Tables) -> Study:
    study = load(
        tables,
        slug=FINISHED,
        title="Classic books (simulated participants)",
        constructs=bank.CORE_CONSTRUCTS,
        decision={"baseline": "bestsellers", "margin": 0.25, "guardrails": ["trust"]},
        questions=[REMARK],
        layout="grid",
        panel="panel.csv",
        sample={"strata": ["reading"], "size": 180, "allocation": "equal", "seed": 1},
        weighting={"rake": ["age"]},
        offline={"history": "history.csv", "holdout": "holdout.csv"},
    )
    with editing.editing(study):
        study.simulated = True
    lifecycle.open_study(study)
    rehearsal.simulate_participants(study, TRUE_EFFECTS, response_rate=RESPONSE_RATE)
    closing.close_study(study)
    unblinding.unblind(study)
    tasks.queue(study, inline=True)
    return study


def running_study(tables: Tables) -> Study:
    lists = {algorithm: one_list_for_everyone(tables[algorithm]) for algorithm in ALGORITHMS}
    title = {
        "en": "Which books would you read?",
        "zh-hans": "你想读哪些书？",
        "zh-hant": "你想讀哪些書？",
    }
    study = load(
        lists,
        slug=RUNNING,
        title=title,
        constructs=["satisfaction", "novelty"],
        questions=["favourite"],
        layout="grid",
    )
    lifecycle.open_study(study)
    return study


def one_list_for_everyone(lists: pd.DataFrame) -> pd.DataFrame:
    """The first reader's list, without the id."""
    return lists.loc[lists["user_id"] == "reader-1", ["book_id"]]


def load(tables: Tables, **settings: object) -> Study:
    """Loads a study as a researcher would: from a study file, with its tables beside it."""
    settings["catalogue"] = BOOKS.name
    settings["algorithms"] = [{"name": name, "lists": f"{name}.csv"} for name in ALGORITHMS]
    with tempfile.TemporaryDirectory() as folder:
        for name, frame in tables.items():
            frame.to_csv(Path(folder, f"{name}.csv"), index=False)
        shutil.copyfile(BOOKS, Path(folder, BOOKS.name))
        study_file = Path(folder, "study.yaml")
        study_file.write_text(yaml.safe_dump(settings), encoding="utf-8")
        return load_study(study_file)
