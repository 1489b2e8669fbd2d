"""Looks at a running study, as the researcher meets them."""

import math
from datetime import timedelta

import pandas as pd
import pytest
from django.core.management import call_command
from django.utils import timezone

from analysis import tasks
from analysis.report.document import Document
from analysis.stats.boundary import critical_t
from blindtaste.api import analyze
from surveys.models import Study
from surveys.taking import closing
from tests.support.admin import Form, submit
from tests.support.answers import questions, text_of, within
from tests.support.jobs import run_jobs
from tests.support.studies import planted
from tests.support.visitor import Visitor

# Twelve people's gaps, with t = 2.6: enough for the ordinary test, and not for the boundary.
GAPS = [1, 1, 0, 1, -1, 1, 0, 1, 1, 0, 1, 1]
STRICT = "stricter rule that allows for looks"


@pytest.fixture
def run(studies, owner, as_owner):
    return Run(studies, owner, as_owner)


class Run:
    def __init__(self, studies, owner, admin):
        self.studies = studies
        self.owner = owner
        self.admin = admin

    def open(self, **options):
        options = {"people": 0, "arms": 2} | options
        self.study = self.studies.open(self.owner, **options)
        self.url = self.study.get_absolute_url()

    def answer(self, gaps):
        for gap in gaps:
            visitor = Visitor(self.studies.links(self.study)[0])
            assert visitor.finish(planted([3 + gap, 3])) == "complete"

    def look(self):
        return self.admin.post(f"{self.url}results/look/", follow=True)

    def results(self):
        run_jobs()
        tasks.aggregate(self.study.pk)
        return self.admin.get(f"{self.url}results/").text

    def close(self):
        return submit(self.admin, f"{self.url}close/")

    def is_clear(self):
        (clear,) = self.studies.export(self.study)["differences"]["clear"]
        return bool(clear)

    @property
    def state(self):
        return Study.objects.get(pk=self.study.pk).state

    @property
    def looks(self):
        events = self.study.events.filter(action="looked").order_by("pk")
        return list(events.values_list("detail", flat=True))


def test_the_boundary_is_where_the_e_value_reaches_pairs_over_alpha():
    df = 99
    t = critical_t(df, 3, 0.05)
    r = 10 / (10 + df + 1)
    ratio = (1 + t**2 / df) / (1 + r * t**2 / df)
    e_value = math.sqrt(r) * ratio ** ((df + 1) / 2)
    assert e_value == pytest.approx(3 / 0.05)
    assert [critical_t(99, 1, 0.05), critical_t(99, 1, 0.01)] == pytest.approx([3.1, 3.7], abs=0.06)
    assert critical_t(4, 1, 0.01) == math.inf


def test_a_watched_analysis_changes_the_verdict_and_keeps_the_ordinary_figures(tmp_path):
    answers = within(a=[3 + gap for gap in GAPS], b=[3] * 12)
    liking = questions("liking")
    ordinary = analyze(answers, liking)
    watched = analyze(answers, liking, watched=True)
    assert [ordinary.differences["clear"][0], watched.differences["clear"][0]] == [1, 0]
    figures = ["estimate", "low", "high", "p", "p_holm"]
    assert watched.differences[figures].equals(ordinary.differences[figures])
    report = text_of(watched)
    assert "allowing for the looks, the data are compatible with anything from −" in report
    assert sum(STRICT in caution for caution in Document(watched).cautions) == 1
    answers.to_csv(tmp_path / "responses.csv", index=False)
    liking.to_csv(tmp_path / "questions.csv", index=False)
    call_command("analyze", tmp_path, "--out", tmp_path / "out", "--watched")
    assert pd.read_csv(tmp_path / "out/differences.csv")["clear"].tolist() == [0]


def test_with_few_people_the_boundary_has_no_interval_yet():
    answers = within(a=[5, 5, 4, 5, 5], b=[1, 1, 1, 2, 1])
    results = analyze(answers, questions("liking"), watched=True)
    assert Document(results).headlines[0][1].endswith("there are too few people yet.")
    assert "anything from" not in text_of(results)


def test_a_running_study_is_sealed_and_closing_it_opens_the_ordinary_verdict(run):
    run.open(double_blind=False)
    run.answer(GAPS)
    sealed = run.results()
    assert all(text in sealed for text in ["Look now", "Fix the end", "Reliability", "Analysed"])
    assert not any(text in sealed for text in ["alpha-mf", "beta-knn", "<figure", "Download"])
    run.close()
    # The stored report is for the other rule.
    assert "alpha-mf" not in run.admin.get(f"{run.url}results/").text
    page = run.results()
    assert "The list from alpha-mf scores highest." in page
    assert "Nobody looked at the results" in page
    assert STRICT not in page
    assert run.looks == []


def test_a_look_with_no_fixed_end_keeps_the_stricter_rule_after_closing(run):
    run.open()
    run.answer(GAPS)
    run.look()
    run.look()
    assert "No clear difference" in run.results()
    assert run.looks == ["page"]
    submit(run.admin, f"{run.url}results/end/", close_after="13")  # too late
    run.answer([1])
    assert run.state == "closed"
    assert "with no end fixed beforehand" in run.results()
    assert not run.is_clear()
    call_command("analyze", run.studies.out, out=run.studies.folder / "again")
    assert pd.read_csv(run.studies.folder / "again/differences.csv")["clear"].tolist() == [0]


@pytest.mark.parametrize(
    "way", ["aggregate", "export", "export/?format=csv", "export/?format=xlsx", "results/download/"]
)
def test_every_other_way_to_the_results_works_and_is_a_look(run, way):
    run.open()
    run.answer(GAPS)
    if "/" in way:
        assert "counts as a look" in run.admin.get(f"{run.url}export/").text
        assert run.admin.get(run.url + way).getvalue()
    else:
        options = ["--out", run.studies.folder / "out"] if way == "export" else []
        assert "counts as a look" in run.studies.command(way, "s", *options)
    run.close()
    assert len(run.looks) == 1
    assert not run.is_clear()


@pytest.mark.parametrize("end", ["close_after", "capacity", "closes_at"])
def test_looking_costs_nothing_at_an_end_that_was_fixed_first(run, end, monkeypatch):
    run.open()
    run.answer(GAPS[:6])
    tomorrow = timezone.localdate() + timedelta(days=1)
    value = tomorrow.isoformat() if end == "closes_at" else "12"
    submit(run.admin, f"{run.url}results/end/", **{end: value})
    assert "looking costs nothing" in run.results()
    run.look()
    assert "before the study&#x27;s fixed end" in run.results()
    run.answer(GAPS[6:])
    if end == "closes_at":
        later = timezone.now() + timedelta(days=3)
        # No server runs, so the export must notice.
        monkeypatch.setattr(timezone, "now", lambda: later)
    if end == "capacity":
        assert "stricter rule" not in run.admin.get(f"{run.url}close/").text
        run.close()
    assert run.is_clear()
    assert run.state == "closed"
    assert "it ran to that end" in run.results()


def test_closing_before_the_fixed_end_warns_and_keeps_the_stricter_rule(run):
    run.open(fieldwork={"close_after": 30})
    run.answer(GAPS)
    run.look()
    assert "it keeps the stricter rule" in run.admin.get(f"{run.url}close/").text
    run.close()
    assert not run.is_clear()
    assert "closed before its fixed end" in run.results()


def test_moving_the_end_after_a_look_asks_first_and_keeps_the_stricter_rule(run):
    run.open(fieldwork={"close_after": 30, "closes_at": "2099-01-01T10:00:30"})
    run.answer(GAPS)
    loaded_before_the_look = Form(run.admin, f"{run.url}recruitment/")
    run.look()
    assert "Saved." in submit(run.admin, f"{run.url}recruitment/", finish_minutes="5").text
    question = submit(run.admin, f"{run.url}recruitment/", close_after="12")
    assert "stricter rule for verdicts stays" in question.text
    loaded_before_the_look.send(close_after="12")
    assert run.state == "open"
    Form(run.admin, f"{run.url}recruitment/").send_and_confirm(close_after="12")
    assert run.state == "closed"
    assert not run.is_clear()


def test_a_stale_look_button_opens_nothing_once_the_end_is_gone(run):
    run.open(fieldwork={"close_after": 30})
    sealed = Form(run.admin, f"{run.url}results/")
    submit(run.admin, f"{run.url}recruitment/", close_after="")
    answer = run.admin.post(f"{run.url}results/look/", sealed.values, follow=True)
    assert "nothing was opened" in answer.text
    assert run.looks == []


@pytest.mark.parametrize("read", [False, True])
def test_reopening_is_a_look_if_the_results_were_read(run, read):
    run.open(fieldwork={"close_after": 6})
    run.answer(GAPS[:6])
    if read:
        run.results()
    assert ("counts as a look" in run.admin.get(f"{run.url}reopen/").text) == read
    submit(run.admin, f"{run.url}reopen/")
    run.answer(GAPS[6:])
    run.close()
    assert run.looks == (["reopened"] if read else [])
    assert run.is_clear() != read


def test_close_after_counts_only_people_who_are_not_excluded_and_lets_those_under_way_finish(run):
    run.open(questions=["attention"], fieldwork={"close_after": 2})
    link = run.studies.links(run.study)[0]
    slow = Visitor(link)
    slow.submit()
    for answer in [2, 5]:
        Visitor(link).finish(lambda page, question, answer=answer: answer)
    assert run.state == "open"
    Visitor(link).finish(lambda page, question: 2)
    assert Visitor(link).page.outcome == "closed"
    assert slow.finish() == "complete"
    assert closing.closed_because(Study.objects.get()) == "close_after"


def test_a_study_closes_itself_once_it_has_a_winner_and_stays_sealed_until_then(run):
    run.open(double_blind=False, fieldwork={"close_after": 100, "close_when_decided": True})
    run.answer(GAPS)
    assert "Look now" in run.results()
    assert run.state == "open"
    run.answer([1, 2] * 6)
    run_jobs()
    assert run.state == "closed"
    page = run.results()
    assert "The list from alpha-mf scores highest." in page
    assert "closed itself once it had a winner" in page
    assert run.looks == ["close_when_decided"]


def test_checks_for_a_winner_are_looks_and_reopening_turns_them_off(run):
    run.open(fieldwork={"close_when_decided": True})
    run.answer([1, 2] * 8)
    assert "Interim" not in run.studies.command("aggregate", "s")
    run.studies.command("reopen_study", "s")
    run.answer([-2] * 4)
    run.results()
    assert run.state == "open"
    run.close()
    assert STRICT in run.results()


@pytest.mark.parametrize("pause", ["closing", "opens_at"])
def test_a_pause_until_the_closing_date_does_not_bring_the_ordinary_rule_back(
    run, pause, monkeypatch
):
    run.open(fieldwork={"closes_at": "2099-01-02"})
    run.answer(GAPS)
    run.look()
    if pause == "closing":
        run.close()
        assert "counts as a look" in run.studies.command("reopen_study", "s")
    else:
        Form(run.admin, f"{run.url}recruitment/").send_and_confirm(opens_at="2099-01-02T23:59")
    later = timezone.now().replace(year=2100, day=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert not run.is_clear()
    assert run.state == "closed"


def test_the_time_to_finish_cannot_change_once_a_closed_study_is_read(run):
    run.open()
    run.close()
    run.results()
    refusal = submit(run.admin, f"{run.url}recruitment/", finish_minutes="10080")
    assert "can no longer change" in refusal.text


def test_checks_by_the_study_itself_are_not_told_as_somebodys_look(run):
    run.open(fieldwork={"close_when_decided": True})
    run.answer(GAPS)
    run.results()
    run.close()
    page = run.results()
    assert "checked for a winner as it ran" in page
    assert "were looked at" not in page


@pytest.mark.parametrize("replaced", [False, True])
def test_putting_back_someone_who_was_replaced_after_a_look_passes_the_end(run, replaced):
    run.open(fieldwork={"close_after": 11 if replaced else 12})
    run.answer(GAPS[:10])
    run.look()
    person = f"{run.url}quality/{run.study.participations.first().pk}/"
    if replaced:
        submit(run.admin, person, reason="odd")
    run.answer(GAPS[10:])
    if not replaced:
        submit(run.admin, person, reason="odd")
    assert ("past its fixed end" in run.admin.get(f"{person}undo/").text) == replaced
    submit(run.admin, f"{person}undo/")
    assert run.is_clear() != replaced


@pytest.mark.parametrize(
    ("end", "watch"), [({"closes_at": "2099-01-01"}, "off-plan"), ({"close_after": 9}, "on-plan")]
)
def test_a_wave_after_a_look_leaves_the_plan_only_where_it_decides_the_size(run, end, watch):
    run.open(people=12, sample={"size": 4}, fieldwork=end)
    run.look()
    assert ("stricter rule" in run.admin.get(f"{run.url}wave/").text) == (watch == "off-plan")
    submit(run.admin, f"{run.url}wave/", **{"stratum-0": 5})
    assert run.study.participations.count() == 9
    assert Study.objects.get().watch == watch


@pytest.mark.parametrize(
    ("given", "question"),
    [({"close_when_decided": "on"}, "stays for good"), ({"close_after": "13"}, "cannot reach")],
)
def test_an_end_that_is_none_asks_first(run, given, question):
    run.open(people=12)
    assert question in submit(run.admin, f"{run.url}results/end/", **given).text
    assert not run.study.events.filter(action="settings").exists()


def test_the_log_tells_looks_and_ends_in_words(run):
    run.open()
    submit(run.admin, f"{run.url}results/end/", close_after="1")
    run.look()
    run.answer([1])
    log = run.admin.get(f"{run.url}log/").text
    assert "close_after: – → 1" in log
    assert "on the results page" in log
    assert "at its number of completions" in log


def test_a_sealed_report_is_refreshed_less_often(run, monkeypatch):
    monkeypatch.setattr(tasks, "LONGEST_REST", timedelta(minutes=5))
    run.open()
    last = tasks.queue(run.study, inline=True)
    last.due_at = timezone.now() - timedelta(seconds=60)
    last.created_at = last.due_at - timedelta(seconds=10)
    assert tasks.resting(run.study, last)
    run.look()
    assert not tasks.resting(run.study, last)
