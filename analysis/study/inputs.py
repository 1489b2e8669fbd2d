"""What the engine takes, made from what a study has collected: the tables and the settings."""

import numpy as np
import pandas as pd

from analysis.engine.inputs import (
    CONDITION_COLUMNS,
    MEASURE_COLUMNS,
    QUESTION_COLUMNS,
    Decision,
    Settings,
    Tables,
)
from analysis.study import derived, evaluation, people, targets, watching
from analysis.study.collected import LEFT, RIGHT, Collected
from analysis.study.comments import comments_table
from analysis.study.facts import facts_of
from blindtaste.core.i18n.translation import Message, gettext_noop
from blindtaste.core.tables.columns import plain
from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.models import Status, Study
from surveys.path_model import constructs_in

WAITS_FOR_UNBLINDING = gettext_noop(
    "Whatever would tell which code has which level waits for unblinding: this may include "
    "choices, times, and questions about single items or that only some were asked."
)


def settings_of(collected: Collected) -> Settings:
    """A model or a decision waits for any of its constructs that the blind withholds."""
    study = collected.study
    blueprint = collected.blueprint
    constructs = {asked.construct for asked in scored_questions(collected)}
    directed = study.constructs.filter(name__in=constructs).exclude(better="")
    return Settings(
        strata=strata_column(study),
        rake=[people.category_column(study, name) for name in targets.raking_names(study)],
        importance=people.attribute_column(study.importance) if study.importance else None,
        primary=next(iter(blueprint.constructs), None),
        composite=study.composite,
        algorithms=sorted(blueprint.arm_label(condition) for condition in blueprint.conditions),
        groups=labelled_groups(blueprint),
        better=dict(directed.values_list("name", "better")),
        watched_alpha=watching.alpha_of(study),
        model=study.path_model if constructs.issuperset(constructs_in(study.path_model)) else {},
        decision=decision_of(blueprint) if constructs.issuperset(study.guardrails) else None,
        subgroups=subgroup_columns(collected),
        study=facts_of(collected),
    )


def decision_of(blueprint: Blueprint) -> Decision | None:
    study = blueprint.study
    for condition in blueprint.conditions:
        if condition.name == study.baseline and study.margin is not None:
            return Decision(blueprint.arm_label(condition), study.margin, study.guardrails)
    return None


def subgroup_columns(collected: Collected) -> list[str]:
    study = collected.study
    names = study.subgroups or [*targets.strata_names(study), *targets.raking_names(study)]
    attributes = [*study.frozen.attributes, *collected.blueprint.profile]
    columns = {plain(name): people.attribute_column(name) for name in attributes}
    return list(dict.fromkeys(columns.get(plain(name), name) for name in names))


def labelled_groups(blueprint: Blueprint) -> list[list[str]]:
    """Sorted by label, so that their order tells nothing."""
    if len(blueprint.groups) < 2:
        return []
    labels = [blueprint.arm_label(condition) for condition in blueprint.conditions_by_code]
    return sorted(sorted(labels[place] for place in group) for group in blueprint.groups)


def strata_column(study: Study) -> str | None:
    if not (targets.strata_names(study) and targets.stratum_sizes(study)):
        return None
    return people.ACROSS_ARMS if targets.strata_cross_arms(study) else people.STRATUM


def tables_of(collected: Collected) -> Tables:
    measures = stacked([*derived.measures(collected), *evaluation.shown_measures(collected)])
    return Tables(
        responses=responses_table(collected),
        questions=questions_table(scored_questions(collected), collected.study.language),
        participants=collected.participants,
        population=people.population_table(collected.study),
        measures=measures,
        assignments=assignments_table(collected),
        conditions=conditions_table(collected),
        person_questions=person_questions_table(collected),
        person_responses=person_responses_table(collected),
        comments=comments_table(collected) if collected.study.baseline else pd.DataFrame(),
        notes=[Message(WAITS_FOR_UNBLINDING)] if collected.withheld.anything else [],
    )


def conditions_table(collected: Collected) -> pd.DataFrame:
    """A row per condition and factor. It has none while the study is blind."""
    blueprint = collected.blueprint
    rows = []
    if not collected.hides_roles:
        for condition in blueprint.conditions:
            label = blueprint.arm_label(condition)
            rows += [(label, *level) for level in blueprint.levels_of(condition).items()]
    return pd.DataFrame(rows, columns=CONDITION_COLUMNS)


def stacked(measures: list[pd.DataFrame]) -> pd.DataFrame:
    """One table of them all, with its words as categories: a large study has millions of rows."""
    parts = [part for part in measures if len(part)]
    if not parts:
        return pd.DataFrame(columns=MEASURE_COLUMNS)
    dtypes = {name: categories_in(parts, name) for name in ("algorithm", "measure", "kind")}
    return pd.concat([part.astype(dtypes) for part in parts], ignore_index=True)


def categories_in(parts: list[pd.DataFrame], column: str) -> pd.CategoricalDtype:
    words = {word for part in parts for word in part[column].unique()}
    return pd.CategoricalDtype(pd.Index(sorted(words), dtype="str"))


def scored_questions(collected: Collected) -> list[Asked]:
    return [asked for asked in collected.questions if asked.construct]


def person_questions(collected: Collected) -> list[Asked]:
    return [asked for asked in collected.questions if asked.person_construct]


def questions_table(questions: list[Asked], language: str) -> pd.DataFrame:
    rows = []
    for asked in questions:
        options = asked.type.options(asked, language)
        labels = [label.replace("|", "/") for _value, label in options]
        row = (
            asked.code,
            asked.construct or asked.person_construct,
            int(asked.question.reversed),
            asked.points[0],
            asked.points[-1],
            asked.text(language),
            "|".join(labels),
        )
        rows.append(row)
    return pd.DataFrame(rows, columns=QUESTION_COLUMNS)


def responses_table(collected: Collected) -> pd.DataFrame:
    return graded_answers(collected, scored_questions(collected), pages_with_arms(collected))


def person_questions_table(collected: Collected) -> pd.DataFrame:
    questions = person_questions(collected)
    places = [asked.question.place for asked in questions]
    return questions_table(questions, collected.study.language).assign(place=places)


def person_responses_table(collected: Collected) -> pd.DataFrame:
    return graded_answers(collected, person_questions(collected), collected.pages[["participant"]])


def graded_answers(
    collected: Collected, questions: list[Asked], pages: pd.DataFrame
) -> pd.DataFrame:
    """A row per answer to these questions, with the columns that `pages` has for its page."""
    codes = [asked.code for asked in questions]
    values = as_numbers(collected.answered.answers, codes)
    is_answered = ~np.isnan(values)
    counts = is_answered.sum(axis=1)
    responses = pd.DataFrame({name: column.array.repeat(counts) for name, column in pages.items()})
    question = np.broadcast_to(np.arange(len(codes), dtype=np.int16), values.shape)[is_answered]
    return responses.assign(
        question=pd.Categorical.from_codes(question, pd.Index(codes, dtype="str")),
        value=values[is_answered].astype(np.int8),
    )


def as_numbers(answers: pd.DataFrame, codes: list[str]) -> np.ndarray:
    """A row per page and a column per code, with NaN for no answer and for "don't know"."""
    numbers = np.empty((len(answers), len(codes)), np.float32)
    for column, code in enumerate(codes):
        numbers[:, column] = pd.to_numeric(answers[code], errors="coerce")
    return numbers


def pages_with_arms(collected: Collected) -> pd.DataFrame:
    """A row per page, with the `algorithm` that it showed, or side by side `left` and `right`."""
    exposures = collected.exposures

    def lists_on(side: int, arm_column: str) -> pd.DataFrame:
        lists = exposures.loc[exposures["side"] == side, ["participant", "position", "algorithm"]]
        return lists.rename(columns={"algorithm": arm_column})

    if collected.study.paired:
        arm_columns = ["left", "right"]
        screens = lists_on(LEFT, "left").merge(lists_on(RIGHT, "right"))
    else:
        arm_columns = ["algorithm"]
        screens = lists_on(LEFT, "algorithm")
    pages = collected.pages[["participant", "position"]].merge(screens, how="left")
    return pages[["participant", *arm_columns, "position"]]


def assignments_table(collected: Collected) -> pd.DataFrame:
    """A row per list that a person was given, and whether they got as far as seeing it."""
    persons = collected.people
    furthest_by_person = persons["step"].map(furthest_positions(collected.blueprint)).to_numpy()
    lists = collected.exposures[["participant", "position", "algorithm"]]
    furthest = furthest_by_person[lists["participant"].cat.codes]
    assignments = lists.assign(reached=(lists["position"] <= furthest).astype(int))
    if not collected.study.blind:
        return assignments
    # Which arm's recommender failed could give its name away.
    failed = persons.loc[persons["status"] == Status.FAILED, "pseudonym"]
    return assignments[~assignments["participant"].isin(failed)]


def furthest_positions(blueprint: Blueprint) -> dict[str, int]:
    """By step: the position of the last list that someone who stands there has been shown."""
    furthest = 0
    by_step = {}
    for key, step in blueprint.steps.items():
        if not step.is_text:
            furthest = max(furthest, step.position)
        by_step[key] = furthest
    return by_step
