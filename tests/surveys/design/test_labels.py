import html
import re

import pytest
from django.utils.translation import gettext

from blindtaste.core.errors import Refusal
from surveys.building import giveaways
from surveys.building.lifecycle import open_study
from surveys.design import labels
from surveys.design.blueprint import Blueprint
from surveys.design.labels.names import REPLACEABLE
from surveys.fieldwork.mail import messages as mail
from surveys.models import Event
from tests.support.admin import Form, submit
from tests.support.services import ROOT
from tests.support.visitor import Visitor

AWKWARD = '<i>"5%s" 100% %(x)s &lt; {'


def first_page(studies, study, **headers):
    return Visitor(studies.links(study)[0], **headers).page


def address(study):
    return study.get_absolute_url() + "labels/"


def stored(study):
    study.refresh_from_db()
    return study.labels


def fixes(study):
    return list(study.events.filter(action=Event.Action.WORDING).values_list("detail", flat=True))


@pytest.mark.parametrize(
    ("language", "agree", "decline"),
    [
        ("en", "Start", "Leave"),
        ("de", "Los", "Nein, danke"),
        ("de-at", "Los", "Nein, danke"),
        ("it", "Inizia", "Leave"),
    ],
)
def test_a_label_replaces_the_wording_in_its_own_language(studies, language, agree, decline):
    own = {"agree": {"en": "Start", "de": "Los", "it": "Inizia"}, "decline": "Leave"}
    study = studies.open(people=1, languages=["de", "de-at", "it"], labels=own)
    assert f"{agree} {decline}" in first_page(studies, study, Accept_Language=language).text


def test_placeholders_and_the_kind_of_item_are_filled(studies):
    own = {"progress": "{number}/{total}", "choose-exactly": "Take {count} of the {items}"}
    study = studies.open(people=1, arms=2, item_kind="film", choose=2, labels=own)
    text = Visitor(studies.links(study)[0]).submit().text
    assert "1/4" in text
    assert "Take 2 of the films" in text


def test_a_variant_names_the_kind_of_item_in_its_own_language(studies):
    own = {"agree": {"de": "Zeig mir {items}"}}
    study = studies.open(people=1, item_kind="book", languages=["de-at"], labels=own)
    assert "Zeig mir Bücher" in first_page(studies, study, Accept_Language="de-AT").text


def test_every_label_stays_the_text_that_was_typed(studies):
    own = {name: " ".join([*labels.placeholders(name), AWKWARD, name]) for name in REPLACEABLE}
    study = studies.open(people=1, arms=2, choose=1, reward={"amount": 2}, labels=own)
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    visitor.submit()
    visitor.answer()
    visitor.submit()
    visitor.answer()
    assert visitor.finish() == "complete"
    pages = "".join(page.html for page in visitor.seen)
    shown = set(re.findall(rf"{re.escape(html.escape(AWKWARD))} ([a-z-]+)", pages))
    assert shown >= {"agree", "reward-offer", "progress", "too-few", "required", "complete-title"}
    assert pages.count("100%") == pages.count(html.escape(AWKWARD))


def test_a_label_with_no_placeholder_stays_text_in_a_block(studies):
    study = studies.open(people=1, labels={"progress": "<i>"})
    page = Visitor(studies.links(study)[0]).submit()
    assert "&lt;i&gt;" in page.html
    assert "<i>" not in page.html


def test_labels_reach_mail_as_plain_text(studies):
    own = {"invitation-subject": "Q&A, 5%: {title}", "mail-footer": "Stop > {link}"}
    study = studies.open(people=1, labels=own)
    message = mail.compose(mail.draft(study, "invitation"), "a@example.org", "/p/1/")
    assert message.subject == "Q&A, 5%: A study"
    assert "Stop > http" in message.body
    assert gettext("Invitation: {title}") == "Invitation: {title}"


def test_labels_end_with_the_request(studies):
    labelled = studies.open(people=1, labels={"agree": "Go"})
    other = studies.open(people=1, slug="other")
    assert "I agree" not in first_page(studies, labelled).text
    assert gettext("I agree, start") == "I agree, start"
    assert "I agree" in first_page(studies, other).text


def test_labels_end_with_a_request_that_fails(studies, monkeypatch, client):
    study = studies.open(people=1, labels={"fault-title": "Oops"})
    monkeypatch.setattr("surveys.taking.steps.show", None)
    client.raise_request_exception = False
    assert "Oops" in Visitor(studies.links(study)[0], client).page.text
    assert gettext("Something went wrong on our side") == "Something went wrong on our side"


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ({"contineu": "Next"}, "unknown key “contineu”. Did you mean: continue"),
        ({"progress": "{page}"}, "{page} cannot be filled in here. These can: {number}, {total}"),
        ({"continue": {"de": "{0.x}"}}, "{0.x} cannot be filled in here"),
        ({"mail-footer": "Bye"}, "must contain {link}"),
        ({"list-name": "A list"}, "must contain {name}"),
        ({"continue": "x" * 501}, "at most 500 characters"),
    ],
)
def test_a_bad_label_is_refused_with_its_place(studies, own, cause):
    with pytest.raises(Refusal, match=rf"study.yaml.*labels.*{re.escape(cause)}"):
        studies.draft(people=0, labels=own)


def test_labels_come_back_from_a_downloaded_study(studies):
    own = {"yes": "Sure", "agree": {"en": "Start", "de": "Los"}}
    again = studies.reload(studies.draft(people=0, labels=own))
    assert again.labels == {"yes": {"en": "Sure"}, "agree": {"en": "Start", "de": "Los"}}


def test_a_label_takes_no_language_off_the_offer(studies):
    study = studies.draft(people=0, title=None, constructs=None, labels={"continue": "Next"})
    assert Blueprint(study).languages == ["en", "zh-hans", "zh-hant"]


def test_a_label_that_names_an_algorithm_is_warned_of(studies):
    study = studies.draft(people=0)
    name = study.algorithms.first().name
    study.labels = {"continue": {"en": f"On to {name}"}}
    assert name in next(giveaways.in_own_text(Blueprint(study)))


def test_the_manual_lists_every_name():
    manual = (ROOT / "docs/languages.md").read_text("utf-8")
    assert [name for name in REPLACEABLE if f"`{name}`" not in manual] == []


# In the admin


def test_the_page_is_reached_from_the_texts_before_and_after_opening(studies, owner, as_owner):
    study = studies.draft(owner, people=0)
    texts = study.get_absolute_url() + "texts/"
    assert address(study) in as_owner.get(texts).text
    open_study(study)
    assert address(study) in as_owner.get(texts).text


def test_each_box_shows_the_standard_wording_of_its_language(studies, owner, as_owner):
    study = studies.draft(owner, people=0, language="de", languages=["zh-hans"])
    page = as_owner.get(address(study)).text
    assert 'placeholder="Seite {number} von {total}"' in page
    assert 'placeholder="继续"' in page


def test_a_folded_group_counts_its_labels(studies, owner, as_owner):
    study = studies.draft(owner, people=0, languages=["en"], labels={"required": "Do answer."})
    assert "Error messages (1 replaced)" in as_owner.get(address(study)).text


def test_a_drafts_labels_are_set_and_cleared_unlogged(studies, owner, as_owner):
    study = studies.draft(owner, people=0, languages=["de"], labels={"agree": "Go"})
    submit(as_owner, address(study), continue_de="Weiter so", agree_en="")
    assert stored(study) == {"continue": {"de": "Weiter so"}}
    assert fixes(study) == []


def test_a_fix_after_opening_is_shown_and_logged_once(studies, owner, as_owner):
    own = {"dont-know": {"en": "No idea", "de": "Keine Ahnung"}}
    question = {"code": "own", "text": "Fine?", "dont_know": True}
    study = studies.open(owner, people=1, languages=["de"], questions=[question], labels=own)
    visitor = Visitor(studies.links(study)[0])
    assert "No idea" in visitor.submit().text
    form = Form(as_owner, address(study))
    form.send(**{"dont-know_en": "Unsure"})
    assert "Nothing was saved" not in form.send(**{"dont-know_en": "Unsure"}).text
    assert "Unsure" in visitor.get().text
    assert stored(study) == {"dont-know": {"en": "Unsure", "de": "Keine Ahnung"}}
    assert fixes(study) == ["labels dont-know [en]: “No idea” → “Unsure”"]


def test_a_stale_form_overwrites_nothing(studies, owner, as_owner):
    study = studies.draft(owner, people=0, languages=["en"])
    stale = Form(as_owner, address(study))
    submit(as_owner, address(study), continue_en="Next")
    assert "Nothing was saved" in stale.send(agree_en="Go").text
    assert stored(study) == {"continue": {"en": "Next"}}


def test_a_bad_placeholder_comes_back_with_its_cause(studies, owner, as_owner):
    study = studies.draft(owner, people=0, languages=["en"])
    page = submit(as_owner, address(study), progress_en="{page}", continue_en="Next")
    assert "{page} cannot be filled in here" in page.text
    assert stored(study) == {}
