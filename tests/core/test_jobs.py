from datetime import timedelta

import pytest
from django.utils import timezone

from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger, registry
from blindtaste.core.models import Job

calls = []


def work(outcome):
    calls.append(outcome)
    if outcome == "overtaken":
        Job.objects.update(attempts=2, state="done", result="newer")
    if outcome == "refused":
        raise Refusal("No.")
    if outcome == "broken":
        raise ValueError("a bug")
    return outcome


@pytest.fixture
def start(db, monkeypatch):
    monkeypatch.setitem(registry.handlers, "work", work)
    calls.clear()
    return lambda outcome: ledger.enqueue("work", "", outcome=outcome)


def run_when_due(job, times=1):
    for _ in range(times):
        Job.objects.update(due_at=timezone.now())
        ledger.run(job.pk)
    return Job.objects.get()


def test_a_job_that_is_delivered_twice_runs_once(start):
    job = run_when_due(start("fine"), times=2)
    assert job.state == "done"
    assert job.result == "fine"
    assert calls == ["fine"]


def test_of_two_workers_that_read_a_job_only_one_claims_it(start):
    start("fine")
    first_reading = Job.objects.get()
    second_reading = Job.objects.get()
    assert ledger.claim(first_reading)
    Job.objects.update(due_at=timezone.now())  # even if the first's lease has run out since
    assert not ledger.claim(second_reading)


def test_a_refusal_fails_at_once(start):
    job = run_when_due(start("refused"), times=5)
    assert job.error == "No."
    assert len(calls) == 1


def test_a_bug_fails_after_three_attempts(start):
    job = run_when_due(start("broken"), times=5)
    assert job.state == "failed"
    assert job.error == "ValueError: a bug"
    assert len(calls) == 3


def test_a_retry_counts_its_attempts_afresh(start):
    job = run_when_due(start("broken"), times=5)
    ledger.retry(job)
    assert run_when_due(job).attempts == 1


def test_a_lease_protects_a_running_job_until_it_runs_out(start):
    job = start("fine")
    Job.objects.update(state="running", attempts=1, due_at=timezone.now() + timedelta(minutes=1))
    ledger.run(job.pk)
    assert calls == []
    assert run_when_due(job).state == "done"


def test_a_job_that_keeps_killing_its_worker_ends_with_an_error(start):
    job = start("fine")
    Job.objects.update(state="running", attempts=3)
    assert "worker stopped" in run_when_due(job).error
    assert calls == []


def test_a_worker_that_lost_its_lease_cannot_write(start):
    assert run_when_due(start("overtaken")).result == "newer"


def test_a_name_cannot_be_taken_twice():
    with pytest.raises(ValueError, match="aggregate"):
        registry.job("aggregate")(work)


def test_a_sealed_studys_report_waits_until_somebody_comes(studies, owner, as_owner, monkeypatch):
    monkeypatch.setattr("analysis.tasks.LONGEST_REST", timedelta(minutes=5))
    study = studies.open(owner)
    aggregations = Job.objects.filter(name="aggregate")
    ledger.sweep()
    assert not aggregations.exists()
    as_owner.get(study.get_absolute_url() + "fieldwork/")
    assert aggregations.count() == 1


def test_jobs_that_nobody_asked_for_go_last(db):
    jobs = [ledger.enqueue(name, "study:1") for name in ["aggregate", "send-mail", "open-study"]]
    assert ledger.due_in_turn() == [jobs[1].pk, jobs[2].pk, jobs[0].pk]
