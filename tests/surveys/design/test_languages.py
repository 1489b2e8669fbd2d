import ast
import re
from functools import cache

import pytest
from django.utils import translation

from surveys.building import editing
from surveys.building.lifecycle import open_study
from surveys.design import bank, labels, languages
from surveys.design.blueprint import Blueprint
from surveys.design.labels.names import MESSAGES, NAMES
from surveys.fieldwork.mail import messages as mail
from tests.support.admin import submit
from tests.support.messages import extracted, messages
from tests.support.services import ROOT
from tests.support.visitor import Visitor

CATALOGUES = sorted((ROOT / "blindtaste/locale").glob("*/LC_MESSAGES/django.po"))
PARTICIPANTS_PATH = (
    "templates/404.html",
    "templates/500.html",
    "templates/crispy/",
    "templates/surveys/participant/",
    "surveys/design/questions/",
    "surveys/fieldwork/mail/messages.py",
    "surveys/taking/",
    "surveys/views/",
)
FOR_RESEARCHERS = ("surveys/taking/closing.py", "surveys/taking/quality.py")
FROM_DJANGO = {"not-a-number", "too-low", "too-high", "too-long", "bad-character"}
EVERY_LANGUAGE = pytest.mark.parametrize("language", languages.FOR_PARTICIPANTS)


@pytest.fixture(scope="module")
def wanted(tmp_path_factory):
    return extracted(tmp_path_factory.mktemp("source"))


@cache
def refusing_lines(file):
    """Those of the functions that refuse something, which only researchers are told."""
    lines = set()
    if file.endswith(".py"):
        for node in ast.walk(ast.parse((ROOT / file).read_text("utf-8"))):
            if isinstance(node, ast.FunctionDef) and "raise Refusal" in ast.unparse(node):
                lines.update(range(node.lineno, node.end_lineno + 1))
    return lines


def participants_meet(message):
    return any(
        file.startswith(PARTICIPANTS_PATH)
        and file not in FOR_RESEARCHERS
        and line not in refusing_lines(file)
        for file, line in message.locations
    )


def as_looked_up(message):
    singular = message.id[0] if message.pluralizable else message.id
    return f"{message.context}\x04{singular}" if message.context else singular


def marks(text):
    """Placeholders, apart from the kind of item, which a translation may do without."""
    return set(labels.PLACEHOLDER.findall(text)) - set(labels.ALWAYS_FILLED)


def name_languages(study, *codes):
    with editing.editing(study):
        study.languages = list(codes)


def trust(study):
    return study.questions.get(code="trust_1")


@pytest.mark.parametrize(
    ("header", "question"),
    [
        ("zh-CN,en;q=0.5", "这些电影中"),
        ("zh-TW", "這些電影中"),
        ("zh-Hant-HK", "這些電影中"),
        ("fr, zh;q=0.3", "这些电影中"),
        ("fr", "Many of these films"),
    ],
)
def test_the_language_follows_the_browser(studies, header, question):
    link = studies.links(studies.open(title=None, constructs=["novelty"], item_kind="film"))[0]
    assert Visitor(link, Accept_Language=header).submit().fields["q1"].label.startswith(question)


def test_a_switched_language_stays_with_the_participation(studies):
    link = studies.links(studies.open(title=None, constructs=None))[0]
    visitor = Visitor(link + "?lang=zh-hant", Accept_Language="en")
    visitor.submit()
    elsewhere = Visitor(link, Accept_Language="en")
    assert "請" in elsewhere.submit().text
    elsewhere.get(link)
    elsewhere.finish()
    for page in elsewhere.seen:
        assert 'lang="zh-hant"' in page.html
        assert not re.search(r"Continue|Page \d|agree|Thank|Withdraw", page.text)


def test_own_text_can_be_in_any_language(studies):
    study = studies.open(
        languages=["de"], title={"en": "Films", "de": "Filme"}, consent="Only in English"
    )
    page = Visitor(studies.links(study)[0], Accept_Language="de-AT").page
    assert "Filme" in page.text
    assert "Only in English" in page.text
    assert 'lang="de"' in page.html


def test_the_admin_speaks_chinese(studies, owner, as_owner):
    home = studies.draft(owner).get_absolute_url()
    assert "问卷" in as_owner.get(home, headers={"Accept-Language": "zh-CN"}).text


def test_every_message_is_translated_with_its_placeholders(wanted):
    assert len(CATALOGUES) == 2
    assert len(wanted) > 500
    for translated in map(messages, CATALOGUES):
        done = {
            text for text, message in translated.items() if message.string and not message.fuzzy
        }
        assert wanted.keys() - done == set()
        for text, message in translated.items():
            marks = r"%\(\w+\)s|\{\w+\}|%%"
            assert set(re.findall(marks, text)) == set(re.findall(marks, message.string)), text


def test_switching_the_language_keeps_the_ticks_and_stores_no_answer(studies):
    study = studies.open(title=None, constructs=["trust"])
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    page = visitor.submit({"q1": 4, "switch": "zh-hans"})
    assert page.fields["q1"].checked == ["4"]
    assert "同意" in page.text
    assert 'role="alert"' not in page.html
    assert visitor.submit({"q1": 4, "q2": 4, "q3": 4, "switch": "zh-hant"}).step == "list-1"
    assert '<html lang="zh-hant"' in Visitor(studies.links(study)[0]).page.html


# The languages that only participants have


def test_every_message_that_participants_meet_has_a_name(wanted):
    met = {as_looked_up(message) for message in wanted.values() if participants_meet(message)}
    assert len(met) > 100
    assert met - set(NAMES) == set()


def test_every_name_stands_for_a_message_of_its_own_that_is_in_use(wanted):
    assert len(NAMES) == len(MESSAGES)
    in_source = set(map(as_looked_up, wanted.values()))
    assert {name for name, message in MESSAGES.items() if message not in in_source} == FROM_DJANGO


@EVERY_LANGUAGE
def test_every_name_is_translated_with_its_placeholders(language):
    translated = labels.translations(language)
    assert set(translated) == set(MESSAGES)
    for name, text in translated.items():
        assert marks(text) == marks(labels.standard(name, "en")), name


@EVERY_LANGUAGE
def test_the_whole_bank_is_translated_with_its_points_and_placeholders(language):
    contents = bank.contents()
    english = {texts[0] for texts in contents["item_kinds"].values()}
    english |= {scale["labels"][0] for scale in contents["scales"].values()}
    translated = bank.translations(language)
    assert set(translated) == english | set(bank.wordings())
    for original, text in translated.items():
        assert text.count("|") == original.count("|"), text
        assert marks(text) == marks(original), text


@EVERY_LANGUAGE
def test_the_attention_check_names_the_label_that_it_accepts(language):
    check = bank.version(bank.contents()["questions"]["attention"]["text"], language)
    points = bank.version(bank.contents()["scales"]["agree-5"]["labels"], language).split("|")
    assert re.search(rf"[„«“‘「]\s?{points[1]}\s?[“»”’」]", check)


def test_a_portuguese_study_has_no_english_from_consent_to_debrief(studies):
    study = studies.open(
        language="pt-br", title="Filmes", constructs=["trust"], item_kind="film", choose=1
    )
    visitor = Visitor(studies.links(study)[0], Accept_Language="en")
    assert visitor.finish() == "complete"
    text = " ".join(page.text for page in visitor.seen)
    assert "sugestões de filmes" in text
    assert "Eu experimentaria filmes que não conheço" in text
    assert "Discordo totalmente" in text
    assert not re.search(r"\b(the|of|you|your|and|agree|list|choose)\b", text, re.IGNORECASE)


@pytest.mark.parametrize(
    ("kind", "answer", "error"),
    [
        ("number", "", "Bitte beantworten Sie diese Frage."),
        ("number", "x", "Bitte geben Sie eine Zahl ein."),
        ("number", "1e13", "Der Wert darf höchstens"),
        ("number", "-1e13", "Der Wert muss mindestens"),
        ("text", "x" * 10_001, "höchstens 10000 Zeichen (derzeit 10001)"),
        ("text", "x\0", "unzulässiges Zeichen"),
    ],
    ids=["empty", "no number", "high", "low", "long", "null"],
)
def test_errors_are_translated(studies, kind, answer, error):
    question = {"code": "own", "text": "Frage", "type": kind, "place": "before"}
    study = studies.open(language="de", people=1, questions=[question])
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    assert error in visitor.submit({"q1": answer}).text


def test_mail_is_translated(studies):
    study = studies.open(language="nl", title="Films", people=1)
    message = mail.compose(mail.draft(study, "invitation"), "a@example.org", "/p/1/")
    assert message.subject == "Uitnodiging: Films"
    assert "Geen uitnodigingen meer van ons ontvangen: http" in message.body
    assert translation.get_language() == "en"


def test_a_broken_link_is_explained_in_the_browsers_language(client):
    page = client.get("/p/12ab", headers={"Accept-Language": "fr-CA"})
    assert page.status_code == 404
    assert "Page introuvable" in page.text
    assert '<html lang="fr"' in page.text


def test_a_german_browser_gets_the_admin_in_english(studies, owner, as_owner):
    study = studies.draft(owner, language="de", people=0)
    page = as_owner.get(study.get_absolute_url(), headers={"Accept-Language": "de"})
    assert page["Content-Language"] == "en"


@pytest.mark.parametrize(
    ("settings", "offered"),
    [
        ({"title": None}, ["en", "zh-hans", "zh-hant"]),
        ({"title": {"en": "Films", "ja": "映画"}}, ["en", "ja"]),
        ({"languages": ["es"]}, ["en", "es"]),
    ],
)
def test_a_study_gets_a_further_language_only_by_naming_it(studies, settings, offered):
    study = studies.draft(people=0, constructs=["trust"], **settings)
    assert Blueprint(study).languages == offered
    assert set(trust(study).text) == {*bank.LANGUAGES, *offered}


@pytest.mark.parametrize(
    ("header", "language"),
    [("pt", "pt-br"), ("pt-PT, en;q=0.5", "pt-br"), ("de-AT", "de"), ("it", "en")],
)
def test_a_browser_gets_the_closest_language_offered(header, language):
    assert languages.browser_language(["en", "pt-br", "de"], header) == language


def test_a_region_of_chinese_gets_its_script(studies):
    study = studies.open(language="zh-tw", people=1, constructs=["trust"])
    text = Visitor(studies.links(study)[0]).submit().text
    assert "這個清單" in text
    assert "繼續" in text


def test_a_language_that_we_lack_gets_the_bank_in_english(studies):
    study = studies.draft(language="it", languages=["de"], people=0, constructs=["trust"])
    assert Blueprint(study).questions["trust_1"].text("it").startswith("I would try")


def test_naming_a_language_later_translates_the_banks_questions(studies, owner, as_owner):
    study = studies.draft(owner, people=0, constructs=["trust"])
    submit(as_owner, study.get_absolute_url() + "texts/", languages="en, de")
    assert trust(study).text["de"].startswith("Ich würde")
    assert trust(study).paired_text["de"].startswith("Aus welcher Liste")


@pytest.mark.parametrize("field", ["text", "paired_text"])
def test_a_reworded_question_is_not_translated(studies, field):
    study = studies.draft(people=0, constructs=["trust"])
    study.questions.filter(code="trust_1").update(**{field: {"en": "My own words."}})
    name_languages(study, "de")
    assert "de" not in trust(study).text | trust(study).paired_text


def test_a_question_reworded_in_the_main_language_is_not_translated(studies):
    study = studies.draft(language="de", people=0, constructs=["trust"])
    study.questions.filter(code="trust_1").update(text=trust(study).text | {"de": "Meine Worte."})
    name_languages(study, "fr")
    assert "fr" not in trust(study).text


def test_dropping_a_language_keeps_only_the_researchers_own_translations(studies):
    study = studies.draft(languages=["de", "fr"], people=0, constructs=["trust"])
    study.questions.filter(code="trust_1").update(text=trust(study).text | {"de": "Meine Worte."})
    name_languages(study, "en")
    assert trust(study).text["de"] == "Meine Worte."
    assert "fr" not in trust(study).text


def test_opening_translates_a_draft_that_lacks_its_language(studies):
    study = studies.draft(people=0, constructs=["trust"])
    study.language = "de"
    study.save()
    open_study(study)
    assert "de" in trust(study).text


def test_a_study_that_opened_with_the_bank_in_english_keeps_it(studies):
    study = studies.open(people=1, constructs=["trust"], questions=["attention"])
    study.language = "de"
    study.save()
    text = Visitor(studies.links(study)[0]).submit().text
    assert "choose “Disagree” here" in text
    assert "Strongly disagree" in text
    assert "Stimme" not in text
