"""A new draft from a study, with arm codes and links of its own, and no answers."""

from dataclasses import replace
from typing import Any

import pandas as pd
from django.db import transaction

from blindtaste.core.models import Dataset, User
from blindtaste.core.storage.stored_tables import load_table, store_table
from blindtaste.core.tables.columns import plain
from surveys.building import editing
from surveys.building.editing import settings_of
from surveys.design import references
from surveys.models import Question, Study


def reworded_population(counts: pd.DataFrame, corrected: references.Renamings) -> pd.DataFrame:
    """The population table names a profile question's choices too."""
    rename = references.by_table({plain(code): names for code, names in corrected.items()})
    pairs = zip(counts["variable"], counts["category"], strict=True)
    return counts.assign(
        category=[rename(plain(variable), category) for variable, category in pairs]
    )


def datasets_for_copy(study: Study, corrected: references.Renamings) -> list[Dataset]:
    shared = list(study.datasets.exclude(kind__in=["frame", "outcomes"]))
    if corrected and (population := study.dataset("population")):
        table = load_table(population)
        shared.remove(population)
        shared.append(
            store_table(
                "population", replace(table, frame=reworded_population(table.frame, corrected))
            )
        )
    return shared


def copy(study: Study, owner: User | None, **changes: Any) -> Study:
    corrected = references.corrected_choices(study)
    rename = references.by_table(corrected)
    fresh = {
        "slug": editing.free_slug(f"{study.slug}-copy"),
        "owner": owner,
        "opens_at": None,
        "closes_at": None,
        "quotas": references.of_quotas(study.quotas, rename),
    }
    with transaction.atomic():
        new = editing.create(Study(**settings_of(study) | fresh | changes))
        new.datasets.set(datasets_for_copy(study, corrected))
        for algorithm in study.algorithms.all():
            new.algorithms.create(**settings_of(algorithm)).datasets.set(algorithm.datasets.all())
        for scale in study.scales.all():
            new.scales.create(**settings_of(scale))
        constructs = {
            old.pk: new.constructs.create(**settings_of(old)).pk for old in study.constructs.all()
        }
        questions = []
        for old in study.questions.all():
            question = Question(study=new, **settings_of(old) | references.of_question(old, rename))
            question.construct_id = constructs.get(old.construct_id or 0)
            questions.append(question)
        editing.add_questions(new, questions)
    return new
