import json
import logging

import pandas as pd
import pytest
from django.core.management import CommandError

from analysis import tasks
from analysis.models import Report
from blindtaste.core.logs import Redacting
from surveys import lifecycle, waves
from surveys.models import Tally
from tests.support.admin import submit
from tests.support.studies import database_text, middle_or, planted
from tests.support.visitor import Visitor

COMMENT = {"code": "comment", "text": "Comment?", "type": "text", "place": "end"}
HISTORY = "user_id,item_id\n" + "".join(f"u{n:03},{100 + k * n % 30}\n" for n in range(1, 12) for k in range(3))


def test_consent_is_stored_with_the_version_that_the_person_saw(studies, owner, as_owner):
    study = studies.open(owner, consent="First words.")
    early = Visitor(studies.links(study)[0])
    submit(as_owner, f"{study.get_absolute_url()}texts/", consent_en="Second words.")
    early.submit()
    Visitor(studies.links(study)[1]).submit()
    agreed = study.participations.exclude(consented_at=None).order_by("user_id")
    study.refresh_from_db()
    assert [study.consents[person.consent_version - 1]["en"] for person in agreed] == ["First words.", "Second words."]


def test_withdrawing_even_after_closing_erases_the_answers_and_the_stored_report(studies):
    study = studies.open(people=3, questions=[COMMENT])
    visitors = [Visitor(link) for link in studies.links(study)]
    for number, visitor in enumerate(visitors):
        visitor.finish(middle_or({"Comment": f"secret {number}"}))
    assert all("withdraw/" in page.html for page in visitors[0].seen[1:])
    lifecycle.close_study(study)
    tasks.queue(study, inline=True)
    before, old = Tally.objects.get(), Report.objects.get().results
    visitors[0].get(visitors[0].page.url + "withdraw/")
    assert visitors[0].submit().outcome == "withdrawn"
    tasks.store(before, old)  # a job that read the answers just before
    assert not Report.objects.exists() and "secret 0" not in database_text() and "secret 1" in database_text()
    assert "2 people analysed" in studies.command("aggregate", "s")


@pytest.mark.django_db(transaction=True)
def test_one_person_is_found_exported_and_erased_everywhere(studies, owner, as_owner):
    options = {"questions": [COMMENT], "offline": {"history": "h.csv"}, "files": {"h.csv": HISTORY}}
    taken = studies.open(owner, **options)
    later = studies.open(owner, slug="later", sample={"size": 2, "seed": 1}, **options)
    studies.draft(owner, slug="draft", **options)
    studies.command("simulate", "s", "--out", studies.folder / "rehearsal")
    assert not later.participations.filter(user_id="u007").exists()
    visitor = Visitor(taken.participations.get(user_id="u007").link)
    visitor.finish(middle_or({"Comment": "my own words"}))
    query = {"query": "U007@example.org"}
    keys = [match.key for match, _is_study in as_owner.post("/admin/people/", query).context["rows"]]
    assert len(keys) == 6

    def exported():
        return b"".join(as_owner.post("/admin/people/", query | {"match": keys, "action": "export"})).decode()

    assert "Good list." in exported() and not any(
        word in exported() for word in ["Title 1", "my own", "arm-", "alpha", "u008"]
    )
    studies.unblind(taken)
    assert json.loads(exported())[0]["participation"]["answers"][-1]["answer"] == "my own words"
    as_owner.post("/admin/people/", query | {"match": keys, "action": "erase"})
    stored = database_text()
    assert "u007" not in stored and "my own words" not in stored and "u008" in stored
    assert visitor.get().status == 404
    waves.draw(later, {later.cells.get().label: 100}, 2)
    assert later.participations.count() == 11


def test_an_id_that_two_panels_use_is_not_erased_from_both(studies):
    studies.open()
    studies.open(slug="other", people=1, files={"panel.csv": "user_id,email\nu000,somebody-else@example.org\n"})
    with pytest.raises(CommandError, match="different people"):
        studies.command("person", "u000", "--erase")
    studies.command("person", "u000", "--erase", "--study", "other")
    assert "somebody-else" not in database_text() and "u000@example.org" in studies.command("person", "u000")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("titled", [False, True])
def test_anonymising_cuts_every_tie_and_changes_no_result(studies, titled):
    files = {"h.csv": HISTORY}
    for arm, name in enumerate(["alpha-mf", "beta-knn"] * titled, 1):
        rows = "".join(f"u{n:03},{100 * arm + n},Title {100 * arm + n}\n" for n in range(12))
        files[f"{name}.csv"] = "user_id,item_id,title\n" + rows
    options = {"catalogue": None if titled else "items.csv", "offline": {"history": "h.csv"}, "files": files}
    study = studies.open(arms=2, sample={"strata": ["activity"]}, weighting={"importance": "spend"}, **options)
    links, panel = studies.links(study), study.panel
    for number, link in enumerate(links[:10]):
        Visitor(link).finish(planted([1 + number % 3, 2 + number % 4]))
    with pytest.raises(CommandError, match="Close the study first"):
        studies.command("anonymise", "s")
    studies.unblind(study)
    before = studies.export(study)
    studies.command("anonymise", "s")
    panel.delete()
    panel.people.delete()
    stored = database_text()
    assert "u00" not in stored and "example.org" not in stored and Visitor(links[0]).page.status == 404
    after = studies.export(study)
    assert before.keys() == after.keys() and "offline" in after
    for name in before:
        pd.testing.assert_frame_equal(before[name], after[name])


@pytest.mark.parametrize("path", ["/p/TOKEN/", "/p/TOKEN/withdraw/", "/u/TOKEN/", "/s/abc/?user=7&signature=TOKEN"])
def test_logs_hold_no_tokens(path):
    assert "TOKEN" not in Redacting().format(logging.makeLogRecord({"msg": "Not Found: %s", "args": (path,)}))
