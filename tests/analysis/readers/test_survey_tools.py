"""Invented answers, in the layout in which each survey tool exports its own."""

import csv

import pandas as pd
import pytest
from django.core.management import CommandError

QUESTIONS = "question,construct,min,max,text\nsat_1,sat,1,5,I like it\nsat_2,sat,1,5,It suits me\n"
# A row per person: als and then knn, each with both questions.
ANSWERS = [[5, 4, 2, 3], [4, 4, 1, 2], [5, 5, 3, 3]]
SCORES = {"als": 4.5, "knn": pytest.approx(7 / 3)}
ENGLISH = ["", "Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
CHINESE = ["", "很不同意", "不同意", "一般", "同意", "很同意"]


def analyse(studies, rows, *flags, suffix="csv", questions=QUESTIONS):
    folder = studies.folder
    (folder / "questions.csv").write_text(questions)
    if suffix == "xlsx":
        frame = pd.DataFrame(rows, dtype=object)
        frame.to_excel(folder / "responses.xlsx", header=False, index=False, engine="xlsxwriter")
    else:
        with (folder / "responses.csv").open("w", newline="", encoding="utf-8-sig") as file:
            csv.writer(file).writerows(rows)
    printed = studies.command("analyze", folder, "--out", folder / "out", *flags)
    scores = pd.read_csv(folder / "out/scores.csv").set_index("algorithm")
    return scores["estimate"].to_dict(), printed


def in_words(labels):
    return [[labels[value] for value in row] for row in ANSWERS]


def qualtrics_rows(statuses, with_import_ids):
    names = ["StartDate", "Status", "IPAddress", "ResponseId", "Q1_1", "Q1_2", "Q2_1", "Q2_2"]
    texts = ["Start Date", "Response Type", "IP Address", "Response ID"]
    texts += [f"{arm} - {text}" for arm in ["als", "knn"] for text in ["I like it", "It suits me"]]
    import_ids = [f'{{"ImportId":"{name}"}}' for name in names]
    normal, *others = statuses
    answers = [(normal, row) for row in [*ANSWERS, [-99] * 4]]
    answers += [(status, [1, 1, 5, 5]) for status in others]
    rows = [
        ["2026-05-01", status, "192.0.2.1", f"R_{number}", *row]
        for number, (status, row) in enumerate(answers)
    ]
    return [names, texts, *[import_ids] * with_import_ids, *rows]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "statuses", [["IP Address", "Survey Preview", "Survey Test", "Spam"], [0, 1, 2, 8]]
)
def test_qualtrics_has_three_header_rows_in_csv_and_two_in_a_workbook(studies, suffix, statuses):
    rows = qualtrics_rows(statuses, with_import_ids=suffix == "csv")
    scores, printed = analyse(studies, rows, suffix=suffix)
    assert scores == SCORES
    assert "3 people analysed" in printed
    assert "Left out 2, a preview or a test" in printed
    assert "Left out 1, marked as spam" in printed
    assert "Left out 1, no answer" in printed
    assert "Columns passed over: StartDate, IPAddress." in printed


def test_a_qualtrics_question_called_status_marks_nobody_as_a_preview(studies):
    rows = qualtrics_rows([0], with_import_ids=False)
    for row, cell in zip(rows, ["Q9", "Status", 1, 2, 8, 1], strict=True):
        row.append(cell)
    assert analyse(studies, rows)[0] == SCORES


def test_a_matrixs_texts_count_for_more_than_its_numbers(studies):
    rows = qualtrics_rows([0], with_import_ids=True)
    assert analyse(studies, rows, questions=QUESTIONS.replace("sat_", "q"))[0] == SCORES


def test_each_arms_branch_may_have_its_own_copy_of_a_question(studies):
    rows = [["5/1/2026", "als", *row[:2], "", ""] for row in ANSWERS]
    rows += [["5/1/2026", "knn", "", "", *row[2:]] for row in ANSWERS]
    header = ["Timestamp", "Condition", *["I like it", "It suits me"] * 2]
    assert analyse(studies, [header, *rows])[0] == SCORES


@pytest.mark.parametrize(
    ("header", "order"),
    [
        (["1、als—I like it", "It suits me", "2、knn—I like it", "It suits me"], [0, 1, 2, 3]),
        (["1、I like it—als", "knn", "2、It suits me—als", "knn"], [0, 2, 1, 3]),
    ],
)
def test_wenjuanxings_later_rows_may_have_no_number(studies, header, order):
    rows = [
        [number, "61秒", *(row[place] for place in order)] for number, row in enumerate(ANSWERS)
    ]
    assert analyse(studies, [["序号", "所用时间", *header], *rows])[0] == SCORES


def test_google_forms_heads_a_grid_with_its_question_and_row(studies):
    header = [f"{text}  [{arm}]" for arm in ["als", "knn"] for text in ["I like it", "It suits me"]]
    rows = [["2026/05/01 10:15:04 pm CET", *row] for row in in_words(ENGLISH)]
    scores, printed = analyse(studies, [["Timestamp", *header], *rows])
    assert scores == SCORES
    assert "Strongly disagree → 1" in printed


def test_google_forms_between_subjects_has_no_ids(studies):
    rows = [["5/1/2026 10:15:04", "als", *row[:2]] for row in ANSWERS]
    rows += [["5/1/2026 10:15:04", "knn", *row[2:]] for row in ANSWERS]
    header = ["Timestamp", "Version", "Your list [I like it]", "Your list [It suits me]"]
    scores, printed = analyse(studies, [header, *rows], "--column", "algorithm=Version")
    assert scores == SCORES
    assert "6 people analysed" in printed


@pytest.mark.parametrize(
    ("own", "pattern"),
    [
        (["id", "submitdate", "lastpage"], "{arm}[{code}]"),
        (["Response ID", "Date submitted", "Last page"], "{arm} [{text}]"),
        (
            ["id. Response ID", "submitdate. Date submitted", "lastpage. Last page"],
            "{arm}[{code}]. How is this list? [{text}]",
        ),
    ],
)
def test_limesurvey_heads_columns_with_codes_texts_or_both(studies, own, pattern):
    header = [
        pattern.format(arm=arm, code=code, text=text)
        for arm in ["als", "knn"]
        for code, text in [("sat_1", "I like it"), ("sat_2", "It suits me")]
    ]
    rows = [[number, "2026-05-01 10:00:00", 2, *row] for number, row in enumerate(ANSWERS, 1)]
    scores, printed = analyse(studies, [[*own, *header], *rows, [9, "", 1, "", "", "", ""]])
    assert scores == SCORES
    assert "Read as an export from LimeSurvey." in printed
    assert "Left out 1, no answer: row 5." in printed


@pytest.mark.parametrize(
    ("answers", "skipped"), [(in_words(CHINESE), ["(跳过)", "(空)"]), (ANSWERS, [-3, -2])]
)
def test_wenjuanxing_names_a_grid_only_in_its_first_row(studies, answers, skipped):
    header = ["序号", "提交答卷时间", "所用时间", "来自IP"]
    header += ["1、als—I like it", "1、It suits me", "2、knn—I like it", "2、It suits me"]
    rows = [
        [number, "2026/5/1 10:00:00", "61秒", "192.0.2.1(北京)", *row]
        for number, row in enumerate([*answers, skipped * 2], 1)
    ]
    scores, printed = analyse(studies, [header, *rows], suffix="xlsx")
    assert scores == SCORES
    assert "3 people analysed" in printed
    assert "Columns passed over: 提交答卷时间, 所用时间, 来自IP." in printed


def test_a_question_under_another_header_is_asked_for_and_then_read(studies):
    rows = [[number, "als", *row[:2]] for number, row in enumerate(ANSWERS)]
    rows += [[number, "knn", *row[2:]] for number, row in enumerate(ANSWERS)]
    rows.insert(0, ["id", "condition", "Q5", "sat_2"])
    with pytest.raises(CommandError, match=r"(?s)It has: id, condition, Q5.*--column sat_1=HEADER"):
        analyse(studies, rows)
    assert analyse(studies, rows, "--column", "sat_1=Q5")[0] == SCORES


def test_two_columns_for_one_question_are_refused(studies):
    header = ["id", "als_sat_1", "als_sat_2", "sat_1.als"]
    with pytest.raises(CommandError, match="two columns for the question “sat_1”"):
        analyse(studies, [header, [1, 4, 4, 2]])
