"""An item that a person meets twice is asked about once, and its answer is stored at each place."""

import pytest

from surveys.design.blueprint import Blueprint
from surveys.design.shown_lists import Card, ShownList
from surveys.models import Page, Participation, Study
from surveys.taking.question_layout import QuestionLayout
from tests.support.rehearsals import TASK, Exported
from tests.support.visitor import Visitor, middle

OVERLAPPING = {
    "alpha-mf.csv": "item_id\n100\n101\n102\n",
    "beta-knn.csv": "item_id\n102\n200\n101\n",
}
REORDERED = {"alpha-mf.csv": "item_id\n100\n101\n102\n", "beta-knn.csv": "item_id\n102\n100\n101\n"}
EXPLAINED = {
    "alpha-mf.csv": "item_id,explanation\n100,Funny\n101,Short\n",
    "beta-knn.csv": "item_id,explanation\n101,Popular\n100,Funny\n",
}


def start(studies, files, questions=("liked",), **options):
    study = studies.open(
        people=1, arms=2, personal=False, files=files, questions=list(questions), **options
    )
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    return visitor


def likes_odd_titles(page, question):
    if "yes" not in question.options:
        return middle(page, question)
    return "yes" if int(question.label.split(":")[0][-1]) % 2 else "no"


def labels_asked(visitor):
    on_items = [page for page in visitor.seen if (page.step or "").startswith("item")]
    return sorted(field.label for page in on_items for field in page.fields.values())


def stored_by_place():
    """The item and its answer at every place of every list."""
    person = Participation.objects.get()
    pairs = []
    for shown in person.exposures.all():
        answers = person.pages.get(step=f"item-{shown.position}").answers["liked"]
        pairs += zip(shown.items, answers[shown.side], strict=True)
    return pairs


def as_answered(pairs):
    return [(key, "yes" if int(key) % 2 else "no") for key, _answer in pairs]


@pytest.mark.parametrize("design", ["within", "side-by-side"])
def test_an_item_in_two_lists_is_asked_about_once_and_stored_twice(studies, design):
    visitor = start(studies, OVERLAPPING, design=design)
    assert visitor.finish(likes_odd_titles) == "complete"
    assert labels_asked(visitor) == [
        f"Title {key}: I would like it." for key in (100, 101, 102, 200)
    ]
    stored = stored_by_place()
    assert len(stored) == 6
    assert stored == as_answered(stored)


def test_a_card_keeps_its_rank_when_others_are_left_out(studies):
    visitor = start(studies, OVERLAPPING, design="side-by-side")
    right = Participation.objects.get().exposures.get(side=1).items
    rank = right.index("200" if "200" in right else "100") + 1
    assert visitor.page.html.count('data-side="1"') == 1
    assert f'data-side="1" data-rank="{rank}"' in visitor.page.html


@pytest.mark.parametrize("constructs", [["trust"], []])
def test_a_page_with_nothing_left_to_ask_is_stored_unseen(studies, constructs):
    visitor = start(studies, REORDERED, constructs=constructs, questions=["liked", "known"])
    assert visitor.finish(likes_odd_titles) == "complete"
    assert "item-2" not in [page.step for page in visitor.seen]
    stored = stored_by_place()
    assert stored == as_answered(stored)


def test_a_second_press_before_a_passed_page_changes_nothing(studies):
    visitor = start(studies, REORDERED)
    visitor.answer()
    rating = visitor.page
    visitor.answer()
    assert visitor.submit(dict.fromkeys(rating.fields, "1"), page=rating).step == "list-2"
    assert Page.objects.count() == 3


def test_another_explanation_makes_another_question_except_whether_it_was_known(studies):
    visitor = start(studies, EXPLAINED, questions=["liked", "known"])
    visitor.finish()
    assert labels_asked(visitor) == [
        "Title 100: I knew this already.",
        "Title 100: I would like it.",
        "Title 101: I knew this already.",
        "Title 101: I would like it.",
        "Title 101: I would like it.",
    ]


def test_a_form_with_a_field_for_every_place_keeps_each_answer(studies):
    visitor = start(studies, REORDERED, design="side-by-side")
    by_side = {1: "yes", 2: "no"}
    visitor.submit({f"q1-{side}-{rank}": by_side[side] for side in by_side for rank in (1, 2, 3)})
    assert Page.objects.get().answers == {"liked": [["yes"] * 3, ["no"] * 3]}


def test_someone_who_stands_on_a_page_with_nothing_left_is_asked_in_full(studies):
    visitor = start(studies, REORDERED)
    visitor.answer()
    Participation.objects.update(step="item-2")
    assert len(visitor.get(visitor.page.link).fields) == 3
    assert visitor.finish() == "complete"


def layout_of(studies, code, *lists):
    study = studies.draft(questions=[code])
    asked = Blueprint(study).questions[code]
    shown = [ShownList("", "", cards, index) for index, cards in enumerate(lists)]
    return asked, QuestionLayout(study, Participation(), [asked], shown, "en")


def test_an_item_twice_in_one_list_has_one_field(studies):
    heat = Card("Heat", key="1")
    asked, layout = layout_of(studies, "liked", [heat, Card("Up", key="2"), heat])
    assert layout.answer_from(asked, ["yes", "no"]) == [["yes", "no", None]]


@pytest.mark.parametrize(
    ("lengths", "stored"), [((1, 2), [[1], [2, 3]]), ((0, 3), [[], [1, 2, 3]])]
)
def test_cards_without_keys_are_not_merged_in_lists_of_any_length(studies, lengths, stored):
    asked, layout = layout_of(studies, "liked", *([Card("")] * length for length in lengths))
    assert layout.answer_from(asked, [1, 2, 3]) == stored


def in_two_rows(studies, **options):
    rows = "item_id,row\n100,Funny\n101,Funny\n100,Short\n"
    files = {"alpha-mf.csv": rows, "beta-knn.csv": rows}
    return start(studies, files, layout="rows", **options)


def test_an_item_in_two_rows_has_one_box_in_a_pick(studies):
    visitor = in_two_rows(studies, questions=["picks"], constructs=[])
    (field,) = visitor.page.fields.values()
    assert field.options == ["1", "2", "none"]


def test_an_item_that_is_ticked_in_two_rows_is_one_choice(studies):
    page = in_two_rows(studies, choose=2).submit({"chosen": ["0-1", "0-3"]})
    assert "Please choose 1 more." in page.text
    assert page.fields["chosen"].checked == ["0-1"]


def test_nobody_must_choose_more_items_than_the_rows_have(studies):
    visitor = in_two_rows(studies, choose=3)
    assert visitor.submit({"chosen": ["0-2", "0-3"]}).step == "item-1"


def test_an_item_in_two_rows_counts_once_in_its_lists_rate(studies):
    rows = {"alpha-mf.csv": "item_id,row\n101,Funny\n100,Funny\n101,Short\n102,Short\n"}
    looks = {"look": {"rows": {"layout": "rows"}, "plain": {"layout": "list"}}}
    options = {"files": rows, "factors": looks, "questions": ["liked"], "double_blind": False}
    study = studies.open(people=0, arms=1, **options)
    Visitor(studies.links(study)[0]).finish(likes_odd_titles)
    rates = Exported(study)["measures"].query("measure == 'liked rate'")
    assert rates["value"].tolist() == pytest.approx([1 / 3] * 2)


def test_liking_is_asked_again_after_choosing(studies):
    study = studies.open(people=0, arms=1, factors=TASK, questions=["liked"])
    visitor = Visitor(studies.links(study)[0])
    visitor.finish()
    assert {"item-1", "item-2"} <= {page.step for page in visitor.seen}


def test_a_list_whose_items_came_before_does_not_seem_quicker(studies):
    visitor = start(studies, REORDERED, double_blind=False)
    visitor.finish()
    Page.objects.exclude(seconds=0).update(seconds=30)
    times = Exported(Study.objects.get())["measures"].query("measure == 'seconds per list'")
    assert times["value"].tolist() == [30, 30]
