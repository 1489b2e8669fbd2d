"""The demo: public-domain books, simulated readers, and three toy ways of choosing
books for them.
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from analysis import tasks
from surveys import rehearsal
from surveys.building import editing, lifecycle
from surveys.importing.studyfile.loading import load_study
from surveys.models import Study
from surveys.taking import closing

FINISHED, RUNNING = "demo-finished", "demo-open"
BOOKS = Path(__file__).with_name("books.csv")
READERS, LIST_LENGTH = 600, 8
TRUE_EFFECTS = {
    "bestsellers": {"": 0.15, "novelty": -0.7, "serendipity": -0.4, "trust": 0.4},
    "same-shelf": {"": 0.8, "novelty": 0.1, "serendipity": 0.3, "trust": 0.45},
    "hidden-gems": {"": 0.1, "novelty": 0.8, "serendipity": 0.4, "trust": -0.2},
}


def simulated_tables() -> dict[str, pd.DataFrame]:
    rng, books = np.random.default_rng(1), pd.read_csv(BOOKS)
    genres = books["genres"].str.get_dummies("|").to_numpy()
    fame = 1 / (books.index.to_numpy() + 4)
    tables: dict[str, list[Any]] = {
        name: [] for name in ["panel", "history", "holdout", *TRUE_EFFECTS]
    }
    for number in range(1, READERS + 1):
        user, taste = f"reader-{number}", genres @ rng.dirichlet([0.5] * genres.shape[1]) + 0.02
        reading = str(rng.choice(["light", "regular", "avid"], p=[0.55, 0.3, 0.15]))
        tables["panel"].append(
            {"user_id": user, "reading": reading, "age": int(rng.integers(18, 76))}
        )
        read = rng.choice(
            len(books),
            {"light": 7, "regular": 10, "avid": 15}[reading],
            False,
            taste * fame / (taste @ fame),
        )
        read = rng.permutation(read)
        for name, part in {"holdout": read[:3], "history": read[3:]}.items():
            tables[name] += [
                {"user_id": user, "book_id": book + 1, "rating": 3 + min(int(taste[book] * 6), 2)}
                for book in part
            ]
        alike = genres @ genres[read[3:]].mean(axis=0)
        for name, score in {
            "bestsellers": fame,
            "same-shelf": alike + fame,
            "hidden-gems": alike - 12 * fame,
        }.items():
            ranking = [book for book in np.argsort(-score) if book not in read[3:]][:LIST_LENGTH]
            tables[name] += [{"user_id": user, "book_id": book + 1} for book in ranking]
    return {name: pd.DataFrame(rows) for name, rows in tables.items()}


def load(tables: dict[str, pd.DataFrame], **content: Any) -> Study:
    content |= {
        "catalogue": BOOKS.name,
        "algorithms": [{"name": name, "lists": f"{name}.csv"} for name in TRUE_EFFECTS],
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, frame in tables.items():
            frame.to_csv(Path(folder, f"{name}.csv"), index=False)
        Path(folder, BOOKS.name).write_bytes(BOOKS.read_bytes())
        Path(folder, "study.yaml").write_text(yaml.safe_dump(content), encoding="utf-8")
        return load_study(Path(folder, "study.yaml"))


def finished_study(tables: dict[str, pd.DataFrame]) -> Study:
    study = load(
        tables,
        slug=FINISHED,
        title="Classic books (simulated participants)",
        primary="satisfaction",
        panel="panel.csv",
        sample={"strata": ["reading"], "size": 180, "allocation": "equal", "seed": 1},
        weighting={"rake": ["age"]},
        offline={"history": "history.csv", "holdout": "holdout.csv"},
    )
    with editing.editing(study):
        study.simulated = True
    lifecycle.open_study(study)
    rehearsal.simulate_participants(study, TRUE_EFFECTS, response_rate=0.8)
    closing.close_study(study)
    lifecycle.unblind(study)
    tasks.queue(study, inline=True)
    return study


def running_study(tables: dict[str, pd.DataFrame]) -> Study:
    one_reader = {
        name: tables[name].loc[tables[name]["user_id"] == "reader-1", ["book_id"]]
        for name in TRUE_EFFECTS
    }
    title = {
        "en": "Which books would you read?",
        "zh-hans": "你想读哪些书？",
        "zh-hant": "你想讀哪些書？",
    }
    study = load(
        one_reader,
        slug=RUNNING,
        title=title,
        constructs=["satisfaction", "novelty"],
        questions=["favourite"],
    )
    lifecycle.open_study(study)
    return study


def create_studies() -> tuple[Study, Study]:
    """What an earlier run made is kept, unless it was interrupted."""
    for study in Study.objects.filter(slug=FINISHED, simulated=True, unblinded_at=None):
        editing.delete(study)
    ready = Study.objects.exclude(state=Study.State.DRAFT)
    finished, running = ready.filter(slug=FINISHED).first(), ready.filter(slug=RUNNING).first()
    tables = {} if finished and running else simulated_tables()
    return finished or finished_study(tables), running or running_study(tables)
