"""The style sheets share one file of tokens, and they and the templates stay easy to read."""

import re
import subprocess
import sys

import pytest

from tests.support.services import ROOT
from tests.support.visitor import Visitor

STATIC = ROOT / "blindtaste/static/blindtaste"
TOKENS = STATIC / "tokens.css"
SHEETS = sorted(set(STATIC.glob("*.css")) - {TOKENS})
TEMPLATES = sorted((ROOT / "templates").rglob("*.html"))

LITERAL_COLOUR = re.compile(r"#[0-9a-f]{3,8}\b|\b(?:rgb|hsl|oklch)a?\(|\b(?:white|black)\b", re.I)
SET_BY_THE_STOCK_ADMIN = {"--font-family-monospace"}
LONG_LINE = 120


def read(*paths):
    return "\n".join(path.read_text("utf-8") for path in paths)


def defined_in(css):
    return set(re.findall(r"^ *(--[\w-]+):", css, re.MULTILINE))


def used_in(css):
    return set(re.findall(r"var\((--[\w-]+)", css))


def format_check(template):
    command = [sys.executable, "-m", "djlint", "-", "--check"]
    return subprocess.run(command, input=template, cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize("sheet", SHEETS, ids=lambda sheet: sheet.name)
def test_colours_come_only_from_the_tokens(sheet):
    values = re.findall(r"^ +[\w-]+: (.*);$", read(sheet), re.MULTILINE)
    assert values
    assert [value for value in values if LITERAL_COLOUR.search(value)] == []


@pytest.mark.parametrize("sheet", [TOKENS, *SHEETS], ids=lambda sheet: sheet.name)
def test_each_declaration_has_a_line_of_its_own(sheet):
    css = re.sub(r"/\*.*?\*/", "", read(sheet), flags=re.DOTALL)
    assert re.findall(r".*[{;] *\S.*", css) == []


def test_the_sheets_use_all_the_tokens_and_no_others():
    sheets = read(*SHEETS)
    own = defined_in(sheets) - defined_in(read(TOKENS))  # such as a poster's width
    assert used_in(sheets) - own - SET_BY_THE_STOCK_ADMIN == defined_in(read(TOKENS))


def test_the_admin_loads_the_tokens(as_owner):
    assert "blindtaste/tokens.css" in as_owner.get("/admin/", follow=True).text


def test_a_participants_page_loads_the_tokens(studies):
    link = studies.links(studies.open())[0]
    assert "blindtaste/tokens.css" in Visitor(link).page.html


def test_the_report_file_holds_every_token_that_it_uses(studies):
    study = studies.open()
    for link in studies.links(study)[:3]:
        Visitor(link).finish()
    studies.export(study)
    report = read(studies.out / "report.html")
    assert "--ink" in used_in(report)
    assert used_in(report) <= defined_in(report)
    assert 'rel="stylesheet"' not in report


def test_under_one_line_in_a_hundred_is_long():
    lines = read(TOKENS, *SHEETS, *TEMPLATES).splitlines()
    long_lines = [line for line in lines if len(line) > LONG_LINE]
    assert len(long_lines) < len(lines) / 100


def test_the_format_check_tells_an_indented_template_from_a_flat_one():
    indented = "{% if ready %}\n  <ul>\n    <li>One</li>\n  </ul>\n{% endif %}\n"
    flat = re.sub(r"\n +", "\n", indented)
    assert format_check(indented).returncode == 0
    assert format_check(flat).returncode == 1
