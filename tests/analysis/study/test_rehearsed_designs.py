"""Factors, choosing and the other kinds of arm, from a rehearsal to the export."""

import pandas as pd
import pytest
from django.core.management import call_command

from analysis.engine.analyse import analyse
from analysis.readers.answers import read_tables
from analysis.readers.inputs import FolderReader
from blindtaste.management.commands.analyze import stored_settings
from surveys.models import Exposure, Page
from tests.support.rehearsals import EASE, LENGTH, TASK, Exported, rehearsed
from tests.support.studies import LIKING

OUTSIDE = [
    {"name": "mf", "lists": "alpha-mf.csv"},
    {"name": "chat", "page": "https://example.org/"},
]


def test_effects_on_an_algorithm_a_level_and_a_condition_add_up(studies):
    study = studies.draft(people=0, arms=2, factors=LENGTH)
    effects = ["beta-knn=0.5", "length=short=0.25", "beta-knn/short:liking=1"]
    call_command("simulate", "s", *(f"--effect={effect}" for effect in effects), people=4)
    names = {arm.code: arm.name for arm in study.rehearsal.conditions.all()}
    planted = {(names[arm], topic): sd for arm, topic, sd in study.rehearsal.frozen.true_effects}
    assert planted == {
        ("alpha-mf/long", ""): 0,
        ("alpha-mf/short", ""): 0.25,
        ("beta-knn/long", ""): 0.5,
        ("beta-knn/short", ""): 0.75,
        ("beta-knn/short", "liking"): 1.75,
    }


def test_the_admin_has_a_field_for_each_level_and_condition(studies, owner, as_owner):
    study = studies.draft(owner, people=0, arms=2, factors=LENGTH)
    page = as_owner.get(f"{study.get_absolute_url()}rehearse/").text
    for target in ["beta-knn", "length=short", "beta-knn/short"]:
        assert f"True effect of {target}, in" in page


def test_a_mixed_design_is_described_and_exported_with_its_levels(studies):
    study = rehearsed(studies, {"length=short": 2}, factors=LENGTH, between=["length"])
    exported = Exported(study)
    by_length = exported["long"].groupby("length_level")["liking"].mean()
    assert by_length["short"] > by_length["long"] + 1
    assert exported["wide"]["length_level"].value_counts().to_dict() == {"long": 12, "short": 12}
    assert exported["items_shown"].groupby("algorithm")["rank"].max()["beta-knn/short"] == 2
    assert ["beta-knn/short", "algorithm", "beta-knn"] in exported["conditions"].to_numpy().tolist()
    report = exported.report()
    assert "algorithm (2 levels, within subjects), length (2 levels, between subjects)" in report
    assert "the number of items in a list was 2, 4" in report


def test_only_those_who_choose_have_choices_and_their_questions(studies):
    exported = Exported(rehearsed(studies, arms=1, factors=TASK, constructs=[LIKING, EASE]))
    assert exported["choices"]["algorithm"].tolist() == ["alpha-mf/choose"] * 24
    asked = exported.results.scores.query("construct == 'ease'").set_index("algorithm")["n"]
    assert asked.to_dict() == {"alpha-mf/choose": 24, "alpha-mf/look": 0}
    ranks = exported["choices"]["rank"]
    assert exported.measure("rank chosen")["alpha-mf/choose"] == pytest.approx(ranks.mean())
    assert exported["long"]["rank_chosen"].sum() == ranks.sum()


def test_time_per_list_leaves_out_the_choosing(studies):
    study = rehearsed(studies, arms=1, choose=1, factors=LENGTH)
    on_questions = pd.Series(Page.objects.filter(step__startswith="list").values_list("seconds"))
    found = Exported(study).measure("seconds per list").mean()
    assert found == pytest.approx(on_questions.str[0].mean())


def test_side_by_side_the_better_list_gets_more_of_the_choices(studies):
    study = rehearsed(studies, {"beta-knn": 3}, design="side-by-side", choose=[1, 2])
    shares = Exported(study).measure("share of choices")
    assert shares.sum() == pytest.approx(1)
    assert shares["beta-knn"] > 0.7


def test_an_outside_system_has_a_visit_and_no_items(studies):
    exported = Exported(rehearsed(studies, algorithms=OUTSIDE, choose=1))
    assert (
        set(exported["items_shown"]["algorithm"]) == set(exported["choices"]["algorithm"]) == {"mf"}
    )
    assert list(exported.measure("seconds outside").dropna().index) == ["chat"]
    assert "used a system outside the survey" in exported.report()


def test_a_recommenders_own_items_have_their_titles_and_rows(studies):
    study = rehearsed(studies, invited=2, choose=4)
    Exposure.objects.update(
        items=["100", "x", "101", "102"],
        own_items={"x": {"title": "Made up"}},
        rows=["New", "New", "Old", "Old"],
    )
    columns = ["title", "row", "row_number", "place_in_row"]
    exported = Exported(study)
    for name in ["items_shown", "choices"]:
        assert exported[name][columns].head(3).to_numpy().tolist() == [
            ["Title 100", "New", 1, 1],
            ["Made up", "New", 1, 2],
            ["Title 101", "Old", 2, 1],
        ]


def test_the_lists_seen_are_measured_at_their_own_length(studies):
    holdout = "user_id,item_id\n" + "".join(f"u{n:03},{100 + n}\n" for n in range(12))
    files = {"holdout.csv": holdout}
    study = rehearsed(
        studies, people=12, factors=LENGTH, offline={"holdout": "holdout.csv"}, files=files
    )
    exported = Exported(study)
    precision = exported.measure("precision")
    assert precision[["alpha-mf/short", "alpha-mf/long"]].tolist() == pytest.approx([1 / 2, 1 / 4])
    assert "From the files, by algorithm" in exported.report()


def about_person(place):
    questions = [
        {"code": f"keen_{place}", "text": "I am keen."},
        {"code": f"cool_{place}", "text": "I am not.", "reversed": True},
    ]
    return {"name": "attitude", "place": place, "questions": questions}


def test_a_construct_about_the_person_is_scored_once_at_each_place(studies):
    constructs = [about_person("before"), LIKING, about_person("end")]
    exported = Exported(rehearsed(studies, {"alpha-mf": 1, "beta-knn": 1}, constructs=constructs))
    wide = exported["wide"]
    plain = (wide["keen_before"] + 6 - wide["cool_before"]).astype(float) / 2
    assert wide["attitude_before"].tolist() == plain.tolist()
    assert set(exported["responses"]["question"]) == {"good", "bad"}
    scales = exported.results.person_constructs.set_index("place")
    assert scales.loc["before", "estimate"] == pytest.approx(plain.mean())
    items = [wide["keen_before"].var(), wide["cool_before"].var()]
    assert scales.loc["before", "alpha"] == pytest.approx(2 * (1 - sum(items) / (2 * plain).var()))
    assert scales.loc["change", "low"] > 0
    assert "About the participants" in exported.report()


def test_analysing_an_export_gives_the_studys_own_figures(studies):
    study = rehearsed(
        studies,
        design="side-by-side",
        factors=TASK,
        between=["task"],
        constructs=[about_person("before"), LIKING, EASE],
    )
    own = studies.export(study)
    settings = stored_settings(studies.out)
    again = analyse(read_tables(FolderReader(studies.out), settings), settings)
    for name in ["differences", "person_constructs", "measure_scores"]:
        estimates = getattr(again, name)["estimate"].tolist()
        assert estimates == pytest.approx(own[name]["estimate"].tolist(), nan_ok=True)
    assert again.subgroup_tests.empty


def test_similar_lists_follow_a_persons_own_favourites(studies):
    keys = range(100, 300)
    table = "item_id,similar_id,score\n" + "".join(f"{key},{399 - key},1\n" for key in keys)
    algorithms = [{"name": "knn", "similar": "similar.csv"}, OUTSIDE[0]]
    files = {"similar.csv": table}
    exported = Exported(
        rehearsed(studies, None, 6, algorithms=algorithms, files=files, preferences={"count": 1})
    )
    picks = exported["preferences"].set_index("participant")["item_id"].astype(int)
    tops = exported["items_shown"].query("algorithm == 'knn' and rank == 1")
    assert tops.set_index("participant")["item_id"].astype(int).to_dict() == (399 - picks).to_dict()


def test_only_what_a_card_offers_is_played_and_more_from_a_better_list(studies):
    rows = "".join(f"{key},Song {key},https://example.org/{key}.mp3\n" for key in range(100, 300))
    files = {"items.csv": "item_id,title,audio\n" + rows}
    exported = Exported(rehearsed(studies, {"beta-knn": 2}, files=files))
    assert set(exported["actions"]["action"]) - {""} == {"played"}
    played = exported.measure("items played")
    assert played["beta-knn"] > played["alpha-mf"]


def test_a_slider_is_a_measure_and_a_page_of_text_is_in_no_table(studies):
    questions = [
        {"code": "pause", "type": "page", "text": "Take a breath."},
        {"code": "warmth", "type": "slider", "text": "How warm?"},
    ]
    exported = Exported(rehearsed(studies, {"beta-knn": 2}, 8, questions=questions))
    assert exported.measure("warmth").idxmax() == "beta-knn"
    assert Page.objects.filter(answers={}).count() == 16
    assert len(exported["page_times"]) == Page.objects.count() - 16
    assert not any("pause" in table.to_csv() for table in exported.tables.values())


def test_side_by_side_a_slider_shares_the_preference_between_the_lists(studies):
    questions = [{"code": "warmth", "type": "slider", "text": "Warmer?", "minimum": -100}]
    exported = Exported(
        rehearsed(studies, {"beta-knn": 2}, 8, design="side-by-side", questions=questions)
    )
    rights = exported["responses"][["participant", "right"]].drop_duplicates()
    given = exported["other_answers"].merge(rights)
    to_right = (given["value"].astype(float) + 100) / 200
    to_beta = to_right.where(given["right"] == "beta-knn", 1 - to_right).mean()
    assert exported.measure("warmth: preference").tolist() == pytest.approx([1 - to_beta, to_beta])
    assert "warmth: preference" in exported.report()


@pytest.mark.parametrize(("role", "most_answers"), [("known", 1), ("liked", 2)])
def test_simulated_people_answer_again_only_what_real_ones_are_asked_again(
    studies, role, most_answers
):
    told = {"task": {"buy": {"instructions": "Buy."}, "browse": {"instructions": "Browse."}}}
    questions = [{"code": "q", "text": "Yes?", "type": "yes-no", "place": "item", "role": role}]
    study = rehearsed(studies, None, 12, arms=1, factors=LENGTH | told, questions=questions)
    answers = Exported(study)["other_answers"]
    task = answers["algorithm"].str.contains("buy")
    assert answers.groupby(["participant", "rank", task])["value"].nunique().max() == 1
    assert answers.groupby(["participant", "rank"])["value"].nunique().max() == most_answers


def test_side_by_side_each_list_has_answers_for_its_own_items(studies):
    questions = [{"code": "fine", "text": "Fine?", "type": "yes-no", "place": "item"}]
    study = rehearsed(studies, None, 6, design="side-by-side", factors=LENGTH, questions=questions)
    last_ranks = Exported(study)["other_answers"].groupby("algorithm")["rank"].max()
    assert last_ranks[["alpha-mf/long", "alpha-mf/short"]].tolist() == [4, 2]


def test_live_recommenders_need_no_catalogue(studies, settings):
    settings.ALLOWED_ENDPOINTS = ["127.0.0.1:9"]  # a rehearsal calls nothing
    live = [{"name": name, "endpoint": f"http://127.0.0.1:9/{name}"} for name in "ab"]
    shown = Exported(rehearsed(studies, None, 2, algorithms=live, catalogue=None))["items_shown"]
    assert set(shown["own_item"]) == {1}
    assert shown["title"].iloc[0] == "Item 1"


@pytest.mark.parametrize("double_blind", [True, False])
def test_a_study_that_nobody_has_taken_has_empty_tables(studies, double_blind):
    study = studies.open(
        factors=LENGTH,
        between=["length"],
        choose=1,
        constructs=[about_person("before"), LIKING],
        double_blind=double_blind,
    )
    exported = Exported(study)
    assert exported["person_scores"].empty
    assert exported["wide"].empty
    assert ("choices" in exported.tables) != double_blind


def test_names_that_a_spreadsheet_would_run_are_text_and_come_back(studies):
    factors = {"length": {"-2": {"list_length": 2}, "=4": {"list_length": 4}}}
    algorithms = [{"name": "=a", "lists": "alpha-mf.csv"}, {"name": "@b", "lists": "beta-knn.csv"}]
    study = rehearsed(studies, None, 12, algorithms=algorithms, factors=factors, between=["length"])
    own = studies.export(study)
    assert {"'=a", "'=4"} <= set(own["conditions"]["level"])
    settings = stored_settings(studies.out)
    again = analyse(read_tables(FolderReader(studies.out), settings), settings)
    assert again.differences["se"].tolist() == pytest.approx(own["differences"]["se"].tolist())
