import re
import subprocess
import sys

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from surveys.models import Page, Participation
from surveys.taking import flow
from tests.support.studies import maker_of
from tests.support.visitor import Visitor

OUR_SCRIPTS = re.compile(r'<script[^>]* src="/static/blindtaste/\w+\.js"[^>]*></script>')


def test_consent_then_each_list_then_thanks(studies):
    visitor = Visitor(studies.links(studies.open())[5])
    assert visitor.finish() == "complete"
    assert [page.step for page in visitor.seen] == ["consent", "list-1", "list-2", "list-3", None]
    lists = sorted(page.lists[0] for page in visitor.seen[1:4])
    assert lists == [
        [f"Title {shelf + 5 + rank}" for rank in range(4)] for shelf in (100, 200, 300)
    ]
    assert "Criticism is welcome and never affects any reward" in visitor.seen[1].text
    assert "Page 2 of 3" in visitor.seen[2].text


def test_a_page_cannot_be_passed_without_rating_and_keeps_its_answers(studies):
    visitor = Visitor(studies.links(studies.open())[0])
    page = visitor.submit()
    assert [field.options for field in page.fields.values()] == [list("12345")] * 2
    assert [field.checked for field in page.fields.values()] == [[], []]
    for wrong in [{}, {"q2": "6"}, {"q2": "?"}]:
        again = visitor.submit({"q1": "4"} | wrong)
        assert again.step == "list-1"
        assert again.lists == page.lists
        assert again.fields["q1"].checked == ["4"]
        assert "Please" in again.text
    assert not Page.objects.exists()


def test_each_page_is_saved_and_the_link_resumes_on_any_device_with_no_cookie(studies):
    link = studies.links(studies.open())[0]
    first = Visitor(link)
    first.submit()
    overnight = first.submit({"q1": "5", "q2": "1"})
    assert Page.objects.get().answers == {"good": 5, "bad": 1}
    other = Visitor(link, Client(enforce_csrf_checks=True))
    assert other.page.lists == overnight.lists
    assert other.submit({"q1": "2", "q2": "2"}, overnight).step == "list-3"


def test_double_submit_and_back_keep_the_first_answer(studies):
    visitor = Visitor(studies.links(studies.open())[0])
    consent = visitor.page
    first = visitor.submit()
    visitor.submit({"q1": "5", "q2": "1"})
    assert visitor.submit({"q1": "1", "q2": "5"}, first).step == "list-2"
    assert visitor.submit({"decline": "1"}, consent).step == "list-2"
    assert [page.answers for page in Page.objects.all()] == [{"good": 5, "bad": 1}]


def test_a_double_submit_on_an_open_link_makes_one_participation(studies):
    link = studies.links(studies.open(people=0))[0]
    consent = Visitor(link).page
    assert Visitor(link).submit(page=consent).url == Visitor(link).submit(page=consent).url
    assert Participation.objects.count() == 1


def test_get_and_head_change_nothing(studies):
    private = studies.links(studies.open())[0]
    shared = studies.links(studies.open(slug="o", people=0))[0]
    with CaptureQueriesContext(connection) as queries:
        for url in [private, private + "withdraw/", private + "?lang=zh-hans", shared]:
            assert Client().get(url).status_code == Client().head(url).status_code == 200
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_two_studies_in_one_browser_keep_apart(studies):
    client = Client()
    one = Visitor(studies.links(studies.open(slug="a", people=0))[0], client)
    two = Visitor(studies.links(studies.open(slug="b", people=0))[0], client)
    while not one.page.outcome:
        one.answer()
        two.answer()
    complete = Participation.objects.filter(status="complete")
    assert [person.pages.count() for person in complete] == [3, 3]


def test_declining_can_be_taken_back(studies):
    visitor = Visitor(studies.links(studies.open())[0])
    assert visitor.submit({"decline": "1"}).outcome == "declined"
    visitor.get(visitor.page.url + "?again")
    assert visitor.finish() == "complete"


def test_an_unknown_link_is_not_found(db):
    token = "0" * 32
    assert Client().get(f"/p/{token}/").status_code == 404
    assert Client().get(f"/s/{token}/").status_code == 404


def test_researchers_text_stays_text(studies):
    attack = '<script>alert(1)</script>"{{ 7|add:7 }}'
    items = "item_id,title,description\n" + "".join(
        f"{n},{attack[:25]} {n},<b>x</b>\n" for n in range(100, 400)
    )
    consent = f"{attack} **bold** [x](javascript:alert(1)) ![i](https://example.org/pixel.png)"
    question = {"code": "c", "text": attack, "choices": [attack, "b"]}
    files = {"items.csv": items}
    study = studies.open(title=attack, consent=consent, questions=[question], files=files)
    visitor = Visitor(studies.links(study)[0])
    assert visitor.finish() == "complete"
    html = "".join(page.html for page in visitor.seen)
    html = OUR_SCRIPTS.sub("", html)
    assert not any(tag in html for tag in ["<script", "<b>", 'href="javascript', "<img"])
    assert "<strong>bold</strong>" in html
    assert Page.objects.first().answers["c"] == attack


def test_cards_show_the_details_and_images_send_no_referrer(studies):
    items = "id,title,year,author,genres,description,image\n"
    items += "".join(
        f"{n},Title {n},1900,An author,A|B,About it,https://example.org/{n}.jpg\n"
        for n in range(100, 400)
    )
    page = Visitor(studies.links(studies.open(files={"items.csv": items}))[0]).submit()
    first_item = 100 * maker_of(page.lists[0]) + 100
    assert f"Title {first_item} An author · 1900 A · B About it" in page.text
    assert page.html.count('referrerpolicy="no-referrer"') == 4


def test_bank_questions_name_the_kind_of_item(studies):
    page = Visitor(studies.links(studies.open(constructs=None, item_kind="song"))[0]).submit()
    assert len(page.fields) == 12
    assert page.fields["q4"].label == "Many of these songs are new to me."


def test_a_scale_from_minus_three(studies):
    scale = {"name": "seven", "start": -3, "labels": ["No", "b", "c", "d", "e", "f", "Yes"]}
    study = studies.open(scales=[scale], scale="seven", double_blind=False)
    visitor = Visitor(studies.links(study)[0])
    assert visitor.submit().fields["q1"].options == ["-3", "-2", "-1", "0", "1", "2", "3"]
    assert "No b c" in visitor.page.text
    visitor.finish(lambda page, question: {"q1": 0, "q2": -3}[question.name])
    assert set(studies.export(study)["scores"]["estimate"]) == {1.5}


def test_an_answer_page_takes_at_most_eight_queries(studies):
    first, link = studies.links(studies.open(constructs=None))[:2]
    Visitor(first).finish()  # a server reads the study itself only once
    visitor = Visitor(link)
    visitor.submit()
    for _ in range(3):
        with CaptureQueriesContext(connection) as queries:
            visitor.answer()
        assert len([query for query in queries if "SAVEPOINT" not in query["sql"]]) <= 8


def test_serving_participants_loads_neither_pandas_nor_scipy():
    code = (
        "import sys, blindtaste.wsgi, blindtaste.urls\n"
        "print({'pandas', 'scipy', 'numpy', 'celery'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "set()\n"


def test_an_address_shows_only_its_own_page_and_says_when_that_is_saved(studies):
    visitor = Visitor(studies.links(studies.open())[0])
    first = visitor.submit()
    second = visitor.answer()
    assert first.url != second.url
    back = visitor.get(first.url)
    assert "already saved" in back.text
    assert not back.fields
    assert visitor.submit().lists == second.lists
    assert visitor.get(first.link + "list-3/").lists == second.lists


@pytest.mark.parametrize("pages_ahead", [1, 3])
def test_a_stale_page_from_another_device_is_dropped_with_a_word(studies, pages_ahead):
    link = studies.links(studies.open())[0]
    laptop = Visitor(link)
    phone = Visitor(link)
    laptop.submit()
    phone.get()
    for _page in range(pages_ahead):
        assert "already saved" not in phone.submit({"q1": "5", "q2": "1"}).text
    assert "first answers to it were kept" in laptop.submit({"q1": "1", "q2": "5"}).text
    assert [page.answers for page in Page.objects.all()] == [{"good": 5, "bad": 1}] * pages_ahead


def test_an_unfinished_page_is_remembered_for_its_own_step_only(studies):
    visitor = Visitor(studies.links(studies.open())[0])
    visitor.submit()
    visitor.submit({"q1": "4"})
    assert visitor.response.redirect_chain
    assert Visitor(visitor.page.link).page.fields["q1"].checked == ["4"]
    assert visitor.submit({"q1": "4", "q2": "2"}).fields["q1"].checked == []
    visitor.submit({"q1": "3"})
    visitor.client.post(visitor.page.link + "withdraw/")
    assert Participation.objects.get(status="withdrawn").unsaved == ""


def test_a_request_that_is_overtaken_saves_nothing_and_says_so(studies, monkeypatch):
    link = studies.links(studies.open())[0]
    laptop = Visitor(link)
    laptop.submit()
    phone = Visitor(link)
    save_page = flow.save_page

    def after_the_phone(*arguments):
        monkeypatch.setattr(flow, "save_page", save_page)
        phone.submit({"q1": "5", "q2": "1"})
        return save_page(*arguments)

    monkeypatch.setattr(flow, "save_page", after_the_phone)
    page = laptop.submit({"q1": "1", "q2": "5"})
    assert page.step == "list-2"
    assert "first answers to it were kept" in page.text
    assert Page.objects.get().answers == {"good": 5, "bad": 1}
