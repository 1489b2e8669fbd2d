"""Real people's choices and actions in the export, and what the blind withholds of them."""

import json

import pytest

from surveys.design.blueprint import Blueprint
from surveys.design.withheld import Withheld
from surveys.fieldwork.progress import Fieldwork
from surveys.models import Page
from surveys.privacy import records
from surveys.taking import withdrawal
from tests.support.rehearsals import EASE, LENGTH, TASK, Exported
from tests.support.studies import LIKING
from tests.support.visitor import Visitor

PLAYED = [{"side": 0, "rank": 2, "act": "played", "times": 1, "seconds": 4.5}]
ON_ITEMS = [
    {"code": "fine", "text": "Fine item?", "type": "yes-no", "place": "item"},
    {"code": "best", "text": "Pick the best.", "type": "pick"},
]


def taken(studies, people=5, **content):
    study = studies.open(people=people, arms=1, **content)
    for link in studies.links(study):
        Visitor(link).finish()
    return study


@pytest.fixture
def acted(studies):
    """One person plays and chooses, one does neither, and one has no script and stops early."""
    study = studies.open(people=3, arms=2, design="between", choose=[0, 1], double_blind=False)
    visitors = [Visitor(link) for link in studies.links(study)]
    for visitor in visitors:
        visitor.submit()
    keen, idle, _stopped = visitors
    keen.submit({"chosen": "0-3", "actions": json.dumps(PLAYED)})
    keen.page.hidden["actions"] = json.dumps(PLAYED)
    idle.submit({"chosen": "", "actions": "[]"})
    keen.finish()
    idle.finish()
    return study


def test_choosing_nothing_has_a_row_and_not_being_asked_has_none(acted):
    choices = Exported(acted)["choices"].sort_values("chosen")
    assert choices["chosen"].tolist() == [0, 1]
    assert choices["rank"].fillna(0).tolist() == [0, 3]
    assert choices["title"].notna().tolist() == [False, True]


def test_actions_add_up_over_a_lists_pages_and_doing_nothing_is_zero(acted):
    actions = Exported(acted)["actions"].sort_values("times")
    assert actions[["action", "times"]].to_numpy().tolist() == [["", 0], ["played", 2]]
    assert actions["seconds"].dropna().tolist() == [9]


def test_without_a_script_what_was_played_is_missing(acted):
    Page.objects.filter(actions=[]).update(actions=None)
    measures = Exported(acted)["measures"]
    assert measures.query("measure == 'items played'")["value"].tolist() == [1]


def test_a_person_gets_their_choice_and_actions_and_can_withdraw_them(acted):
    person = Page.objects.filter(actions=PLAYED).first().participation
    record = records.of_participation(acted, person)
    assert len(record["items_chosen"]) == 1
    assert record["opened_or_played"][0] == {"page": "choose-1", **PLAYED[0]}
    withdrawal.withdraw(person)
    exported = Exported(acted)
    assert exported["choices"]["chosen"].tolist() == [0]
    assert "actions" not in exported.tables


def test_while_blind_a_choice_has_its_rank_and_no_item(studies):
    explained = {"why": {"told": {"explanations": True}, "untold": {"explanations": False}}}
    choices = Exported(taken(studies, factors=explained, choose=1))["choices"]
    assert set(choices["rank"]) == {2}
    assert not {"item_id", "title", "row"} & set(choices)


def test_nothing_tells_which_code_has_the_long_lists_until_unblinding(studies):
    study = taken(studies, factors=LENGTH, choose=1, questions=ON_ITEMS)
    blind = studies.export(study)
    assert not {"choices", "conditions"} & set(blind)
    assert blind["measures"].empty
    assert blind["other_answers"].empty
    assert blind["page_times"].empty
    assert blind["participants"]["seconds"].isna().all()
    assert "rank_chosen" not in blind["long"]
    assert not any("short" in path.read_text() for path in studies.out.rglob("*.[cj]s*"))
    assert (
        records.of_participation(study, study.participations.first())["answers"][2]["page"]
        == "list-2"
    )

    studies.unblind(study)
    named = studies.export(study)
    assert set(named["other_answers"]["question"]) == {"fine", "best"}
    assert {"rank chosen", "seconds per list"} <= set(named["measures"]["measure"])


@pytest.mark.parametrize(
    ("primary", "scored"), [("liking", ["liking"]), ("ease", ["ease", "liking"])]
)
def test_a_construct_for_choosers_waits_unless_it_is_primary(studies, primary, scored):
    study = taken(studies, factors=TASK, constructs=[LIKING, EASE], primary=primary)
    exported = Exported(study)
    assert exported.results.summary.constructs == scored
    assert set(exported["questions"]["construct"]) == set(scored)
    assert "waits for unblinding" in exported.report()


def test_the_page_times_do_not_tell_who_was_asked_about_a_choice_at_the_end(studies):
    regret = {"code": "regret", "text": "I regret {chosen}.", "place": "end"}
    study = taken(studies, people=2, factors=TASK, design="between", questions=[regret])
    assert Exported(study)["page_times"].empty
    studies.unblind(study)
    assert "end" in set(Exported(study)["page_times"]["step"])


def test_the_funnel_does_not_tell_who_had_a_page_to_choose_on(studies):
    study = studies.open(people=2, arms=1, factors=TASK, design="between")
    for link in studies.links(study):
        Visitor(link).submit()
    funnel = [(page.page, page.reached, page.stopped) for page in Fieldwork(study).funnel]
    assert funnel == [("List 1", 2, 2), ("Last page", 0, 0)]


def test_ranks_do_not_tell_rows_from_a_list_that_has_a_repeated_item_once(studies):
    looks = {"look": {"rows": {"layout": "rows"}, "flat": {"layout": "list"}}}
    lists = {"alpha-mf.csv": "row,item_id\nA,100\nA,101\nB,100\nB,102\n"}
    study = taken(studies, files=lists, factors=looks, questions=["known"])
    assert Exported(study)["other_answers"].empty
    studies.unblind(study)
    assert sorted(Exported(study)["other_answers"].groupby("algorithm")["rank"].max()) == [3, 4]


def test_actions_on_a_list_with_no_answers_do_not_tell_who_chose(studies):
    study = taken(studies, factors=TASK, design="between")
    assert Withheld(Blueprint(study)).actions
    assert "actions" not in Exported(study).tables


def test_skipped_pages_of_items_do_not_tell_which_codes_share_an_algorithm(studies):
    looks = {"look": {"grid": {"layout": "grid"}, "list": {"layout": "list"}}}
    study = taken(studies, people=1, factors=looks, questions=["known"])
    assert set(Exported(study)["page_times"]["step"]) == {"list-1", "list-2"}
    studies.unblind(study)
    assert "item-2" in set(Exported(study)["page_times"]["step"])
