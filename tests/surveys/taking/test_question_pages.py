"""How questions stand on a page: rows of labels, clearing, errors, and the chosen titles."""

import re

import pytest

from surveys.models import Page
from surveys.taking.scale_labels import scale_labels
from surveys.taking.steps.questions import quoted
from tests.support.visitor import Visitor

GERMAN = "Stimme überhaupt nicht zu|Stimme nicht zu|Stimme eher nicht zu|Weder noch|Stimme eher zu"
OPTIONAL = {"code": "fun", "text": "Fun?", "required": False, "dont_know": True}


def start(studies, **options):
    visitor = Visitor(studies.links(studies.open(people=1, arms=2, **options))[0])
    visitor.submit()
    return visitor


@pytest.mark.parametrize(
    ("labels", "arrangement"),
    [
        (GERMAN, "level"),
        (f"{GERMAN}|Stimme zu|Stimme voll und ganz zu", "staggered"),
        ("非常不同意|不同意|有点不同意|中立|有点同意|同意|非常同意", "staggered"),
        ("1 Äußerst unwahrscheinlich|2|3|4|5|6|7|8|9|10|11 Sicher", "ends"),
        ("1 Never|2|3|4|5 Sometimes|6|7|8|9 Always", "thirds"),
        ("|".join(["Outstanding"] * 11), "turned"),
    ],
)
def test_labels_are_arranged_by_the_room_that_their_words_need(labels, arrangement):
    assert scale_labels(list(enumerate(labels.split("|"), 1))).arrangement == arrangement


def test_labels_that_fit_in_no_row_stand_below_each_other(studies):
    labels = [f"{word} Donaudampfschifffahrtsgesellschaft" for word in "ABCDE"]
    page = start(studies, scale="long", scales=[{"name": "long", "labels": labels}]).page
    assert page.html.count('class="options"') == 2


def test_questions_on_one_scale_share_one_row_of_labels(studies):
    page = start(studies, questions=[{"code": "fun", "text": "Fun?", "scale": "agree-7"}]).page
    assert page.html.count('class="points"') == 2
    assert page.html.index('class="points"') < page.html.index("Good list.")
    assert page.html.rindex('class="points"') > page.html.index("Fun?")


def test_only_an_optional_answer_can_be_cleared(studies):
    fields = start(studies, questions=[OPTIONAL]).page.fields
    assert [field.can_be_cleared for field in fields.values()] == [False, False, True]


def test_dont_know_stays_last(studies):
    html = start(studies, questions=[OPTIONAL]).page.html
    assert re.findall(r'name="q3" value="(.?)"', html) == [*"12345", "", "?"]


def test_a_cleared_answer_is_stored_as_left_out(studies):
    visitor = start(studies, questions=[OPTIONAL])
    visitor.submit({"q3": "4"})
    assert visitor.submit({"q3": ""}).fields["q3"].checked == [""]
    visitor.submit({"q1": "1", "q2": "1", "q3": ""})
    assert Page.objects.get().answers["fun"] is None


def error_links(page):
    links = dict(re.findall(r'<a href="#([\w-]+)">(.*?)</a>', page.html))
    assert all(f'id="{target}"' in page.html for target in links)
    return list(links.values())


def test_errors_link_to_their_questions(studies):
    visitor = start(studies, questions=[{"code": "n", "type": "number", "text": "<b>How many?"}])
    assert error_links(visitor.submit({"q1": "3"})) == ["Bad list.", "&lt;b&gt;How many?"]


def test_an_error_on_an_item_names_it(studies):
    visitor = start(studies, questions=["liked"], length=2)
    second = visitor.page.lists[0][1]
    assert error_links(visitor.submit({"q1-1-1": "no"})) == [f"{second}: I would like it."]


@pytest.mark.parametrize("questions", [[], ["liked"]])
def test_the_title_tells_of_an_error(studies, questions):
    visitor = start(studies, questions=questions)
    assert "<title>A study</title>" in visitor.page.html
    assert "<title>Error: A study</title>" in visitor.submit().html


def test_titles_are_quoted_and_joined():
    assert quoted(["Up"]) == "“Up”"
    assert quoted(["Up", "Heat", "50%"]) == "“Up”, “Heat” and “50%”"


@pytest.mark.parametrize("place", ["item", "list", "end"])
def test_each_person_reads_their_own_choice_as_text(studies, place):
    question = {"code": "why", "place": place, "text": "Why {chosen}?"}
    question["choices"] = ["I know {chosen}", "No reason"]
    titles = "".join(f"{key},<i>{key % 100}\n" for key in range(100, 300))
    study = studies.open(
        people=2,
        arms=2,
        personal=False,
        design="between",
        choose=1,
        questions=[question],
        files={"items.csv": f"item_id,title\n{titles}"},
    )
    for number, link in enumerate(studies.links(study)):
        visitor = Visitor(link)
        visitor.submit()
        visitor.submit({"chosen": f"0-{number + 1}"})
        visitor.finish()
        html = "".join(page.html for page in visitor.seen)
        assert f"Why “&lt;i&gt;{number}”?" in html
        assert f"I know “&lt;i&gt;{number}”" in html


def test_someone_who_took_nothing_is_still_asked_how_hard_the_choice_was(studies):
    visitor = start(studies, choose=[0, 1], constructs=["choice-difficulty"])
    assert len(visitor.submit().fields) == 3


@pytest.mark.parametrize("place", ["before", "item", "list", "end"])
def test_a_page_of_text_stands_alone_and_stores_no_answer(studies, place):
    note = {"code": "note", "type": "page", "place": place, "text": "Take a **break**."}
    visitor = start(studies, questions=[note, "liked"])
    assert visitor.finish() == "complete"
    texts = [page for page in visitor.seen if "<strong>break</strong>" in page.html]
    assert len(texts) == (2 if place in {"item", "list"} else 1)
    for page in texts:
        assert (page.fields, page.lists) == ({}, [])
        assert Page.objects.get(step=page.step).answers == {}


def test_a_page_of_text_names_the_chosen_title_as_text(studies):
    note = {"code": "note", "type": "page", "text": "You took {chosen}."}
    titles = "".join(f"{key},<i>*Up*\n" for key in range(100, 300))
    files = {"items.csv": f"item_id,title\n{titles}"}
    visitor = start(studies, choose=1, questions=[note], files=files)
    visitor.finish()
    assert any("You took “&lt;i&gt;*Up*”." in page.html for page in visitor.seen)
