"""A new draft from a study, with arm codes and links of its own, and no answers.

An opened study's settings name each choice by its wording at opening. A draft's go by the present
wording, so whatever names a corrected choice is renamed in the copy.
"""

from dataclasses import replace

import pandas as pd
from django.db import transaction

from blindtaste.core.models import Dataset, User
from blindtaste.core.storage.stored_tables import load_table, store_table
from blindtaste.core.tables.columns import plain
from surveys.building import editing
from surveys.building.draw_order import FRAME_KIND
from surveys.building.editing import settings_of
from surveys.design import references
from surveys.models import Question, Study
from surveys.models.pending_kinds import PENDING_KINDS

KINDS_NOT_COPIED = [FRAME_KIND, "outcomes", *PENDING_KINDS]  # they belong to one run of the study
ON_ITS_OWN = {"series": "", "repeat_people": "", "repeat_days": None, "repeat_times": None}


def copy(study: Study, owner: User | None, **changes: object) -> Study:
    corrected = references.corrected_choices(study)
    rename = references.by_table(corrected)
    own_settings = {
        "slug": editing.free_slug(f"{study.slug}-copy"),
        "owner": owner,
        "opens_at": None,
        "closes_at": None,
        **ON_ITS_OWN,
        "quotas": references.of_quotas(study.quotas, rename),
    }
    settings = settings_of(study) | own_settings | changes
    with transaction.atomic():
        draft = editing.create(Study(**settings))
        draft.datasets.set(datasets_for_copy(study, corrected))
        for algorithm in study.algorithms.all():
            new_algorithm = draft.algorithms.create(
                similar=algorithm.similar, **settings_of(algorithm)
            )
            new_algorithm.datasets.set(algorithm.datasets.all())
        copy_questionnaire(study, draft, rename)
    return draft


def copy_questionnaire(study: Study, draft: Study, rename: references.Rename) -> None:
    for scale in study.scales.all():
        draft.scales.create(**settings_of(scale))
    new_construct_ids = {}
    for construct in study.constructs.all():
        new_construct = draft.constructs.create(**settings_of(construct))
        new_construct_ids[construct.pk] = new_construct.pk
    new_questions = []
    for question in study.questions.all():
        settings = settings_of(question) | references.of_question(question, rename)
        if question.construct_id:
            settings["construct_id"] = new_construct_ids.get(question.construct_id)
        new_questions.append(Question(study=draft, **settings))
    editing.add_questions(draft, new_questions)


def datasets_for_copy(study: Study, corrected: references.Renamings) -> list[Dataset]:
    """The copy shares the study's files, except a population table that may need rewording."""
    datasets = list(study.datasets.exclude(kind__in=KINDS_NOT_COPIED))
    population = study.dataset("population") if corrected else None
    if population:
        table = load_table(population)
        reworded = replace(table, frame=reworded_population(table.frame, corrected))
        datasets.remove(population)
        datasets.append(store_table("population", reworded))
    return datasets


def reworded_population(counts: pd.DataFrame, corrected: references.Renamings) -> pd.DataFrame:
    """The population table names a profile question's choices too."""
    rename = references.by_table({plain(code): names for code, names in corrected.items()})
    cells = zip(counts["variable"], counts["category"], strict=True)
    categories = [rename(plain(variable), category) for variable, category in cells]
    return counts.assign(category=categories)
