import json
import logging
import sys

import pandas as pd
import pytest
from django.core.management import CommandError

from analysis import tasks
from analysis.models import Report
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Dataset
from blindtaste.core.storage import datasets
from blindtaste.core.storage.stored_tables import load_table
from blindtaste.core.tables.sources import Source
from blindtaste.logs import Redacting
from panels.models import Unsubscribed
from surveys.building import drawing, lifecycle
from surveys.building.draw_order import FRAME_KIND
from surveys.fieldwork import top_ups
from surveys.importing.kinds import KINDS
from surveys.importing.kinds.base import Context
from surveys.models import RankedList, Tally
from surveys.privacy.person import erase, find
from surveys.taking import closing
from tests.support.admin import read_files, submit
from tests.support.services import eventually
from tests.support.studies import database_text, middle_or, planted, write_study
from tests.support.visitor import Visitor

COMMENT = {"code": "comment", "text": "Comment?", "type": "text", "place": "end"}
COARSENED = ["activity", "gender", "age", "spend", "stratum", "weight"]
HISTORY = "user_id,item_id\n" + "".join(
    f"u{n:03},{100 + k * n % 30}\n" for n in range(1, 12) for k in range(3)
)


def test_consent_is_stored_with_the_version_that_the_person_saw(studies, owner, as_owner):
    study = studies.open(owner, consent="First words.")
    early = Visitor(studies.links(study)[0])
    submit(as_owner, f"{study.get_absolute_url()}texts/", consent_en="Second words.")
    early.submit()
    Visitor(studies.links(study)[1]).submit()
    agreed = study.participations.exclude(consented_at=None).order_by("user_id")
    study.refresh_from_db()
    texts = [study.consents[person.consent_version - 1]["en"] for person in agreed]
    assert texts == ["First words.", "Second words."]


def test_withdrawing_even_after_closing_erases_the_answers_and_the_stored_report(studies):
    study = studies.open(people=3, questions=[COMMENT])
    visitors = [Visitor(link) for link in studies.links(study)]
    for number, visitor in enumerate(visitors):
        visitor.finish(middle_or({"Comment": f"secret {number}"}))
    assert all("withdraw/" in page.html for page in visitors[0].seen[1:])
    closing.close_study(study)
    tasks.queue(study, inline=True)
    before = Tally.objects.get()
    old = Report.objects.get().results
    visitors[0].get(visitors[0].page.url + "withdraw/")
    assert visitors[0].submit().outcome == "withdrawn"
    tasks.store(before, old)  # a job that read the answers just before
    assert not Report.objects.exists()
    assert "secret 0" not in database_text()
    assert "secret 1" in database_text()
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
    listed = as_owner.post("/admin/people/", query).context["rows"]
    keys = [match.key for match, _is_study in listed]
    assert len(keys) == 6

    def exported():
        download = as_owner.post("/admin/people/", query | {"match": keys, "action": "export"})
        return b"".join(download).decode()

    assert "Good list." in exported()
    assert not any(word in exported() for word in ["Title 1", "my own", "arm-", "alpha", "u008"])
    studies.unblind(taken)
    assert json.loads(exported())[0]["participation"]["answers"][-1]["answer"] == "my own words"
    as_owner.post("/admin/people/", query | {"match": keys, "action": "erase"})
    stored = database_text()
    assert "u007" not in stored
    assert "my own words" not in stored
    assert "u008" in stored
    assert visitor.get().status == 404
    top_ups.draw(later, {later.cells.get().label: 100}, 2)
    assert later.participations.count() == 11


def test_an_id_that_two_panels_use_is_not_erased_from_both(studies):
    studies.open()
    studies.open(
        slug="other",
        people=1,
        files={"panel.csv": "user_id,email\nu000,somebody-else@example.org\n"},
    )
    with pytest.raises(CommandError, match="different people"):
        studies.command("person", "u000", "--erase")
    studies.command("person", "u000", "--erase", "--study", "other")
    assert "somebody-else" not in database_text()
    assert "u000@example.org" in studies.command("person", "u000")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("titled", [False, True])
def test_anonymising_cuts_every_tie_and_changes_no_result(studies, titled):
    files = {"h.csv": HISTORY}
    titled_lists = ["alpha-mf", "beta-knn"] if titled else []
    for arm, name in enumerate(titled_lists, 1):
        rows = "".join(f"u{n:03},{100 * arm + n},Title {100 * arm + n}\n" for n in range(12))
        files[f"{name}.csv"] = "user_id,item_id,title\n" + rows
    options = {
        "catalogue": None if titled else "items.csv",
        "offline": {"history": "h.csv"},
        "subgroups": ["activity", "gender"],
        "files": files,
    }
    study = studies.open(
        arms=2, sample={"strata": ["activity"]}, weighting={"importance": "spend"}, **options
    )
    links = studies.links(study)
    panel = study.panel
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
    assert "u00" not in stored
    assert "example.org" not in stored
    assert Visitor(links[0]).page.status == 404
    after = studies.export(study)
    assert before.keys() == after.keys()
    assert "offline" in after
    for name, old in before.items():
        new = after[name]
        if name in {"participants", "long", "wide"}:
            old = old.drop(columns=COARSENED)
            new = new.drop(columns=COARSENED)
        if name in {"subgroup_scores", "subgroup_differences"}:
            # Small groups go, and the others stay.
            as_text = {"attribute": "str", "group": "str"}
            kept = new[["attribute", "group"]].drop_duplicates().astype("str")
            old = kept.merge(old.astype(as_text))
            new = kept.merge(new.astype(as_text))
            assert len(new) >= 2
        pd.testing.assert_frame_equal(old, new, obj=name)


def test_an_anonymised_report_has_no_subgroup_that_gives_a_withheld_value_back(studies):
    countries = ["IS", *["DE"] * 6, *["FR"] * 9]
    panel = "user_id,country\n" + "".join(
        f"u{n:03},{country}\n" for n, country in enumerate(countries)
    )
    study = studies.open(
        people=16, arms=2, sample={"strata": ["country"]}, files={"panel.csv": panel}
    )
    for number, link in enumerate(studies.links(study)):
        Visitor(link).finish(planted([1 + number % 3, 2 + number % 4]))
    closing.close_study(study)
    studies.command("anonymise", "s")
    for _state in ["blind", "unblinded"]:
        tables = studies.export(study)
        assert set(tables["participants"]["country"]) == {"FR", "withheld"}
        assert set(tables["subgroup_scores"]["group"]) == {"FR"}
        assert set(tables["subgroup_differences"]["group"]) == {"FR"}
        studies.command("unblind", "s")


def many_answers(studies, **options):
    rows = "".join(
        f"u{n:03},{'heavy' if n % 3 else 'light'},{18 + n * 7 % 53},{1 + n * 1.37:.2f},c{n % 7}\n"
        for n in range(60)
    )
    files = {"panel.csv": "user_id,activity,age,spend,city\n" + rows}
    weighting = {"rake": ["age"], "importance": "spend"}
    study = studies.open(
        people=60,
        arms=2,
        sample={"strata": ["activity"]},
        weighting=weighting,
        files=files,
        **options,
    )
    for number, link in enumerate(studies.links(study)[:48]):
        visitor = Visitor(link)
        if number % 16:
            visitor.finish(planted([1 + number % 3, 2 + number % 4]))
        else:
            visitor.submit()
    closing.close_study(study)
    return study


def test_after_anonymising_no_row_of_attributes_and_weight_points_to_one_person(studies):
    study = many_answers(studies)
    before = studies.export(study)
    studies.command("anonymise", "s", "--force")
    after = studies.export(study)
    columns = ["activity", "age", "age_band", "spend", "city", "stratum", "weight"]
    assert before["participants"].value_counts(columns).max() == 1
    counted = after["participants"].query("included == 1")
    others = after["participants"].query("included == 0")
    assert counted.value_counts(columns).min() >= 5
    assert set(others[columns[:-1]].stack()) == {"withheld"}
    assert set(counted["stratum"]) == {"heavy", "light"}
    assert counted["weight"].sum() == pytest.approx(before["participants"]["weight"].sum())
    assert "2.37" not in str(list(study.participations.values("attributes")))
    studies.command("analyze", studies.out, "--out", studies.folder / "again")
    again = pd.read_csv(studies.folder / "again/scores.csv")
    assert again["estimate"].tolist() == pytest.approx(
        before["scores"]["estimate"].tolist(), abs=0.2
    )


def test_a_study_that_is_anonymised_while_blind_keeps_its_results_through_unblinding(
    studies, owner, as_owner
):
    study = many_answers(studies, owner=owner)
    blind = studies.export(study)["scores"]
    studies.command("anonymise", "s", "--force")
    pd.testing.assert_frame_equal(studies.export(study)["scores"], blind)
    person = study.participations.filter(status="complete").first()
    page = submit(as_owner, f"{study.get_absolute_url()}quality/{person.pk}/", reason="x")
    assert "results are final" in page.text
    assert "Intra-list diversity" in as_owner.get(f"{study.get_absolute_url()}offline/").text
    studies.command("unblind", "s")
    names = dict(study.conditions.values_list("code", "algorithm__name"))
    named = blind.replace(names).sort_values("algorithm", ignore_index=True)
    pd.testing.assert_frame_equal(studies.export(study)["scores"], named)
    assert "beta-knn scores highest" in studies.command("aggregate", "s")


@pytest.mark.django_db(transaction=True)
def test_anonymising_again_finishes_what_a_killed_run_left(studies, monkeypatch):
    study = studies.open(panel=None)
    closing.close_study(study)
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(datasets, "discard_unused", lambda ids: sys.exit())
        studies.command("anonymise", "s")
    assert "u007" in database_text()
    studies.command("anonymise", "s")
    assert "u007" not in database_text()


@pytest.mark.django_db(transaction=True)
def test_erasing_reaches_files_that_nothing_uses(studies, owner, as_owner):
    study = studies.draft(owner)
    for kind, name in [("panel", "panel.csv"), ("lists", "alpha-mf.csv")]:
        read_files(as_owner, f"{study.get_absolute_url()}files/{kind}/", studies.folder / name)
    studies.command("person", "u001@example.org", "--erase")
    assert "u001" not in database_text()
    read_files(as_owner, "/admin/panels/new/", studies.folder / "panel.csv")
    # The file as it was uploaded, and what was read from it.
    assert "no study or panel uses: 2" in studies.command("person", "u001", "--erase")
    assert "u001" not in database_text()


@pytest.mark.parametrize("erased_from", ["panel", "study", "both, found before"])
def test_somebody_who_is_erased_during_an_opening_is_not_invited(studies, monkeypatch, erased_from):
    study = studies.draft()
    in_studies = [] if erased_from == "panel" else [study]
    in_panels = [] if erased_from == "study" else [study.panel]
    matches = find("u003", in_studies, in_panels)
    if erased_from == "both, found before":
        lifecycle.open_study(study)
        erase(matches, "u003")
    else:
        monkeypatch.setattr(drawing, "strata_of", lambda *arguments: erase(matches, "u003"))
        with pytest.raises(Refusal, match="changed while it was being opened"):
            lifecycle.open_study(study)
    assert not study.participations.filter(user_id="u003").exists()
    for frame in Dataset.objects.filter(kind=FRAME_KIND):
        assert "u003" not in load_table(frame).frame.to_csv()


@pytest.mark.processes
def test_erased_text_is_in_none_of_sqlites_files(site):
    rows = site.open_study(write_study(site.folder, questions=[COMMENT]))
    site.serve()

    def stored():
        return b"".join(
            path.read_bytes() for path in (site.folder / "home").glob("blindtaste.sqlite3*")
        )

    visitors = [Visitor(row["link"], site.client()) for row in rows[:2]]
    for number, visitor in enumerate(visitors):
        visitor.finish(middle_or({"Comment": f"secret {number}"}))
    assert b"secret 0" in stored()
    visitors[0].client.post(visitors[0].page.link + "withdraw/")
    eventually(lambda: b"secret 0" not in stored(), 15)
    site.run("person", "u001", "--erase")
    eventually(lambda: b"secret 1" not in stored(), 15)


def test_the_links_mark_unsubscribed_people_and_leave_out_their_address(studies, owner, as_owner):
    study = studies.open(owner, people=2)
    Unsubscribed.objects.create(digest=Unsubscribed.digest_of("U001@example.org"))
    rows = [line.split(",") for line in studies.command("links", "s").splitlines()[1:]]
    assert [(row[1], row[3]) for row in rows] == [
        ("u000@example.org", "invited"),
        ("", "unsubscribed"),
    ]
    assert as_owner.get(f"{study.get_absolute_url()}links/").text.count("Unsubscribed") == 1


@pytest.mark.parametrize(
    "path", ["/p/TOKEN/", "/p/TOKEN/withdraw/", "/u/TOKEN/", "/s/abc/?user=7&signature=TOKEN"]
)
def test_logs_hold_no_tokens(path):
    record = logging.makeLogRecord({"msg": "Not Found: %s", "args": (path,)})
    assert "TOKEN" not in Redacting().format(record)


def test_erasing_spares_an_upload_that_a_colleague_has_under_way(
    studies, owner, as_owner, django_user_model
):
    study = studies.draft(owner)
    colleague = django_user_model.objects.create_user("colleague")
    ledger.enqueue("read-study-files", "", colleague, kind="lists", uploads=[])
    source = Source.from_path(studies.folder / "alpha-mf.csv")
    (staged,) = KINDS["lists"].stage(source, Context())
    erase(find("u001", [study], []), "u001", owner)
    assert RankedList.objects.filter(dataset=staged).count() == 12


def test_an_erased_id_does_not_stay_in_a_refusal(studies, owner, as_owner):
    study = studies.draft(owner)
    RankedList.objects.filter(user_id="u005").first().delete()
    assert "for user u005" in submit(as_owner, f"{study.get_absolute_url()}open/").text
    assert "for user u005" in as_owner.get(study.get_absolute_url()).text
    studies.command("person", "u005", "--erase")
    assert "user u005" not in database_text()
