import re
import shutil
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po

from tests.support.services import ROOT, program
from tests.support.visitor import Visitor

CATALOGUES = sorted((ROOT / "blindtaste/locale").glob("*/LC_MESSAGES/django.po"))


def messages(path):
    with path.open("rb") as file:
        return {message.id: message for message in read_po(file) if message.id}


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
    link = studies.links(studies.open(title=None, constructs=None, item_kind="film"))[0]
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


def test_every_message_is_translated_with_its_placeholders(tmp_path):
    program("xgettext")
    for folder in ["blindtaste", "panels", "surveys", "analysis", "templates"]:
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "locale")
        )
    (tmp_path / "locale").mkdir()
    code = (
        "from django.conf import settings\n"
        "from django.core.management import execute_from_command_line\n"
        "settings.configure()\n"
        "execute_from_command_line(['', 'makemessages', '-l', 'xx'])"
    )
    subprocess.run([sys.executable, "-I", "-c", code], cwd=tmp_path, check=True)
    wanted = messages(tmp_path / "locale/xx/LC_MESSAGES/django.po")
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
    assert 'lang="zh-hant"' in Visitor(studies.links(study)[0]).page.html.splitlines()[1]
