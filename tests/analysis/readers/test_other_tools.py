"""Answers that were collected elsewhere."""

import shutil
import subprocess
import sys

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from blindtaste.api import Refusal, analyze
from tests.support.reference import REFERENCE, tables

LABELS = {
    1: "Strongly disagree",
    2: "disagree",
    3: "Neither agree nor disagree",
    4: "4 - Agree",
    5: "Strongly Agree (5)",
}


@pytest.mark.parametrize("layout", ["per list", "per person", "per person, algorithm first"])
def test_wide_layouts_with_labels_give_the_same_scores(layout):
    responses, questions, participants, population = tables("within")
    labelled = responses.assign(value=responses["value"].map(LABELS))
    if layout == "per list":
        wide = labelled.pivot(
            index=["participant", "algorithm"], columns="question", values="value"
        )
    else:
        pattern = "{1}_{0}" if "first" in layout else "{0}.{1}"
        wide = labelled.pivot(
            index="participant", columns=["question", "algorithm"], values="value"
        )
        wide.columns = [pattern.format(*column) for column in wide.columns]
    wide = wide.fillna("Don't know").reset_index().merge(participants)
    wide = wide.rename(columns={"participant": "ResponseId"})
    weighting = {"strata": "activity", "rake": ["age"], "importance": "importance"}
    from_wide = analyze(wide, questions, population=population, **weighting)
    from_long = analyze(responses, questions, participants, population, **weighting)
    pd.testing.assert_frame_equal(from_wide.scores, from_long.scores)


def test_a_real_side_by_side_study_gives_its_published_first_impressions(real_data, tmp_path):
    shutil.copy(real_data / "steinmann-books/responses.csv", tmp_path)
    labels = (
        "Much more A than B|Bit more A than B|About the same|Bit more B than A|Much more B than A"
    )
    (tmp_path / "questions.csv").write_text(
        f"question,construct,min,max,labels\nanswer_to_1,first impression,1,5,{labels}\n"
    )
    options = ["--pair", "rotation_state", "--algorithms", "II,UU,ALS"]
    call_command("analyze", tmp_path, "--out", tmp_path / "out", *options)
    counts = pd.read_csv(tmp_path / "out/details/win_shares.csv")[["a", "b", "win_n", "loss_n"]]
    assert counts.to_numpy().tolist() == [
        ["ALS", "II", 18, 5],
        ["ALS", "UU", 26, 6],
        ["II", "UU", 5, 19],
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("p001,als,9,novelty_1,6", "6 is outside the question's scale"),
        ("p001,als,9,novelty_1,maybe", "“maybe” is neither a number nor a known label"),
        ("p001,als,9,novelty_9,3", "“novelty_9” is not in the questions table"),
        ("p999,als,9,novelty_1,3", "“p999” is not in the participants table"),
        ("p001,als,8,novelty_1,3", "a second answer to “novelty_1”"),
    ],
)
def test_a_faulty_answer_is_named_and_nothing_is_written(tmp_path, row, cause):
    folder = shutil.copytree(REFERENCE / "between", tmp_path / "in")
    (folder / "responses.csv").write_text(
        f"participant,algorithm,position,question,value\np001,als,8,novelty_1,3\n{row}\n"
    )
    with pytest.raises(CommandError) as error:
        call_command("analyze", folder, "--out", tmp_path / "out")
    assert f"responses.csv, row 3: {cause}" in str(error.value)
    assert not (tmp_path / "out").exists()


def test_a_missing_weighting_column_is_named():
    with pytest.raises(Refusal, match="participants has no column “height”"):
        analyze(*tables("between"), rake=["height"])


def test_the_notebook_function_needs_no_django():
    code = f"""
import sys, pandas as pd
from blindtaste.api import analyze
folder = r"{REFERENCE}/within/"
results = analyze(pd.read_csv(folder + "responses.csv"), pd.read_csv(folder + "questions.csv"))
print(round(results.scores.estimate[0], 4), "django" in sys.modules)
"""
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.stdout == "3.879 False\n"


def test_tables_as_people_type_them_give_the_same_scores():
    responses, questions, participants, population = tables("between")
    all_but_first = participants.assign(included=[0] + [1] * 89)
    clean = analyze(responses, questions, all_but_first, population, strata="activity")

    full_width_digits = dict(enumerate("０１２３４５"))
    total = population.query("variable == 'activity'")["count"].sum()
    total_row = pd.DataFrame([{"variable": "activity", "category": "Total", "count": total}])
    # The same accent is one character in the population, and two among the participants.
    accented = population.assign(category=population["category"] + "ö")
    typed = analyze(
        responses.assign(value=responses["value"].map(full_width_digits)),
        questions.rename(columns={"reversed": "Reverse scored"}),
        participants.assign(excluded=[1] + [0] * 89, activity=participants["activity"] + "o\u0308"),
        pd.concat([accented, total_row]),
        strata="activity",
    )
    pd.testing.assert_frame_equal(typed.scores, clean.scores)


def test_slips_that_would_change_the_scores_are_refused_or_named():
    responses, questions, participants, _population = tables("within")
    wide = responses.pivot(index="participant", columns=["question", "algorithm"], values="value")
    wide = wide.set_axis([".".join(column) for column in wide.columns], axis=1).reset_index()
    labels = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    words = dict(enumerate(labels, 1))
    for answers, asked, cause in [
        (
            wide.rename(columns={"trust_1.als": "turst_1.als"}),
            questions,
            "“als” an algorithm, but it has no column for: trust_1",
        ),
        (wide.assign(trust_1_time=3), questions, "“trust_1_time” makes “time” an algorithm"),
        (
            responses.assign(value=responses["value"].map(words)),
            questions.assign(max=7),
            "only five of a seven-point",
        ),
        (responses.replace({"algorithm": {"popular": "ALS"}}), questions, "in another case"),
        (responses, questions.head(0), "questions has a header but no rows"),
        ("responses.csv", questions, "must be a DataFrame"),
    ]:
        with pytest.raises(Refusal, match=cause):
            analyze(answers, asked)
    notes = analyze(
        responses,
        questions.rename(columns={"reversed": "flip"}),
        participants.assign(weight=range(240)),
    ).notes
    assert "Not used: flip" in str(notes[0])
    assert "weight column is not used" in str(notes[1])
    assert "Nobody has completed" in str(analyze(responses.head(0), questions).notes[0])
