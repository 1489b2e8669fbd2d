"""The report on paper, as Chromium prints it."""

import subprocess

import pytest

from analysis.engine.results import Results
from analysis.models import Report
from analysis.report.document import Document
from blindtaste.demo.readers import simulated_tables
from blindtaste.demo.studies import finished_study
from surveys.design.bank import CORE_CONSTRUCTS
from surveys.design.questions import text
from tests.support import services
from tests.support.rehearsals import Exported, rehearsed

pytestmark = pytest.mark.drawn


@pytest.fixture
def printed(served, browser, tmp_path):
    def text_of_each_page(results, paper):
        page = browser.new_page()
        page.set_content(Document(results).html().decode())
        page.pdf(path=tmp_path / "report.pdf", format=paper)
        command = [services.program("pdftotext"), tmp_path / "report.pdf", "-"]
        *pages, _rest = subprocess.check_output(command, text=True).split("\f")
        return [" ".join(words.split()) for words in pages]

    return text_of_each_page


def test_the_demos_decision_is_its_first_page(printed):
    study = finished_study(simulated_tables())
    results = Results.from_stored(Report.objects.get(study=study).results)
    for paper in ["A4", "Letter"]:
        first, second, *_others = printed(results, paper)
        for part in ["Ship same-shelf.", "prefer", "Guardrails", "(simulated)", "the margin of"]:
            assert part in first
        assert "At a glance" not in first
        assert "At a glance" in second


def test_a_study_of_two_arms_takes_three_pages_and_speaks_of_no_weights(studies, printed):
    study = rehearsed(studies, {"alpha-mf": 0.6}, 40, constructs=None)
    results = Exported(study).results
    assert len(results.summary.constructs) == 4
    assert len(printed(results, "Letter")) <= 3
    report = Document(results).html().decode()
    assert "paired t-test" in report
    for word in ["effective n", "jackknife", ">weights<"]:
        assert word not in report.lower()


def test_long_comments_and_several_notes_leave_the_decision_on_one_page(
    studies, printed, monkeypatch
):
    monkeypatch.setattr(
        text, "SIMULATED", [f"Remark {n}. " + "Much to say. " * 40 for n in range(5)]
    )
    remarks = [
        {"code": place, "type": "text", "text": "Why?", "place": place} for place in ["list", "end"]
    ]
    decision = {"baseline": "beta-knn", "margin": 0.25, "guardrails": ["trust", "novelty"]}
    study = rehearsed(
        studies, {}, 12, constructs=CORE_CONSTRUCTS, questions=remarks, decision=decision
    )
    first, second, *others = printed(Exported(study).results, "Letter")
    assert first.count("Remark") == 6
    assert "self-selection" in first
    assert second.startswith("At a glance")
    assert len(others) <= 1
