import re
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone

from blindtaste.core.errors import Refusal
from blindtaste.core.file_settings import FileSettings
from surveys.fieldwork import vouchers
from surveys.models import locks
from tests.support.admin import Form, submit
from tests.support.visitor import Visitor

VOUCHERS = {"files": {"v.csv": "code\n" + "".join(f"GIFT-{number}\n" for number in range(30))}}
PROLIFIC = {"platform": "prolific", "exits": {"complete": "DONE1"}}


def vouchers_of(visitors):
    return [code for visitor in visitors for code in re.findall(r"GIFT-\d+", visitor.get().text)]


def everyone(client, study, tab=""):
    return Form(client, f"{study.get_absolute_url()}rewards/?ticked=all&show={tab}")


@pytest.mark.parametrize("release", [None, "at-once"])
@pytest.mark.parametrize("frees_its_place_by", ["withdrawing", "failing the check"])
def test_a_script_gets_no_more_rewards_than_the_capacity(studies, release, frees_its_place_by):
    withdraws = frees_its_place_by == "withdrawing"
    options = {}
    if not withdraws:
        options = {"questions": ["attention"], "quality": {"exclude_on": "attention"}}
    study = studies.open(
        people=0,
        capacity=5,
        reward={"vouchers": "v.csv", "release": release},
        **VOUCHERS,
        **options,
    )
    visitors = []
    for _entry in range(8):
        visitor = Visitor(studies.links(study)[0])
        visitors.append(visitor)
        if visitor.finish() == "complete" and withdraws:
            visitor.client.post(visitor.page.link + "withdraw/")
    assert [visitor.page.outcome for visitor in visitors] == ["complete"] * 5 + ["full"] * 3
    assert len(vouchers_of(visitors)) == (5 if release else 0)
    studies.command("payments", "s", "--release")
    assert len(set(vouchers_of(visitors))) == 5


def test_the_researcher_releases_or_refuses_and_a_refusal_frees_the_place(studies, owner, as_owner):
    study = studies.open(owner, people=0, capacity=1, reward={"vouchers": "v.csv"}, **VOUCHERS)
    script = Visitor(studies.links(study)[0])
    script.finish()
    assert "once the researchers have checked" in script.page.text
    assert "wait for your release: 1" in as_owner.get(study.get_absolute_url()).text
    stale = everyone(as_owner, study)
    everyone(as_owner, study).send(action="refuse")
    person = Visitor(studies.links(study)[0])
    assert person.finish() == "complete"
    assert "Released: 0." in stale.send(action="release").text
    everyone(as_owner, study).send(action="release")
    assert vouchers_of([script]) == []
    assert vouchers_of([person]) == ["GIFT-0"]
    assert sorted(studies.export(study)["participants"]["included"]) == [0, 1]
    page = everyone(as_owner, study, "refused").send(action="accept")
    assert "The capacity leaves 0 more" in page.text
    recruitment = Form(as_owner, f"{study.get_absolute_url()}recruitment/")
    recruitment.send_and_confirm(capacity="2")  # the export was a look
    everyone(as_owner, study, "refused").send(action="accept")
    everyone(as_owner, study).send(action="release")
    assert vouchers_of([script]) == ["GIFT-1"]


def test_with_private_links_a_voucher_comes_at_once_and_in_place_of_money(studies):
    study = studies.open(reward={"amount": 3, "vouchers": "v.csv"}, **VOUCHERS)
    visitor = Visitor(studies.links(study)[0])
    visitor.finish()
    assert vouchers_of([visitor]) == ["GIFT-0"]
    assert "u000" not in studies.command("payments", "s")


def test_vouchers_that_come_later_go_to_nobody_who_has_been_paid(studies, owner, as_owner):
    study = studies.open(owner, reward={"amount": 3})
    paid, unpaid = (Visitor(link) for link in studies.links(study)[:2])
    paid.finish()
    everyone(as_owner, study).send(action="paid")
    unpaid.finish()
    with locks.changing(study) as locked:
        vouchers.add_vouchers(locked, ["GIFT-0", "GIFT-1"], "v.csv", FileSettings())
    assert vouchers_of([paid]) == []
    assert vouchers_of([unpaid]) == ["GIFT-0"]


def test_a_bonus_is_recorded_apart_from_the_reward_and_with_its_amount(studies, owner, as_owner):
    study = studies.open(
        owner, people=0, fieldwork=PROLIFIC, reward={"amount": "1.50", "bonus": "0.25"}
    )
    for name in ["a", "b"]:
        Visitor(f"/s/{study.token}/?PROLIFIC_PID={name}").finish()
    everyone(as_owner, study, "pay").send(action="paid")
    download = everyone(as_owner, study, "bonus").send(action="bonus")
    assert download.getvalue() == b"a,0.25\r\nb,0.25\r\n"
    bonuses = studies.folder / "bonuses.csv"
    bonuses.write_text("a,0.25\n")
    studies.command("payments", "s", "--bonus", "--paid", bonuses)
    submit(as_owner, f"{study.get_absolute_url()}recruitment/", bonus="2")
    assert studies.command("payments", "s", "--bonus") == "b,2.00\n"
    assert studies.command("payments", "s", "--bonus", "--all") == "a,0.25\nb,2.00\n"
    everyone(as_owner, study, "bonus-paid").send(action="bonus-unpaid")
    assert studies.command("payments", "s", "--bonus") == "a,2.00\nb,2.00\n"


def test_anonymising_asks_first_while_people_are_unpaid_or_under_way(studies, owner, as_owner):
    study = studies.open(owner, reward={"amount": 3})
    Visitor(studies.links(study)[0]).finish()
    Visitor(studies.links(study)[1]).submit()
    studies.command("close_study", "s")
    with pytest.raises(CommandError, match=r"paid or given: 1\. .* could still finish: 1\."):
        studies.command("anonymise", "s")
    assert "paid or given: 1." in submit(as_owner, f"{study.get_absolute_url()}anonymise/").text
    assert studies.command("payments", "s") == "u000,3.00\n"
    studies.command("anonymise", "s", "--force")
    assert "can finish until" not in as_owner.get(study.get_absolute_url()).text


def test_entries_to_a_reward_are_limited_even_with_no_capacity(studies):
    study = studies.open(
        people=0, reward={"vouchers": "v.csv"}, fieldwork={"entries_per_address": 2}, **VOUCHERS
    )
    statuses = [Client().post(f"/s/{study.token}/").status_code for _entry in range(3)]
    assert statuses == [302, 302, 429]


def test_prolific_gets_ids_to_approve_and_the_bonus_apart_and_nobody_twice(studies):
    study = studies.open(people=0, fieldwork=PROLIFIC, reward={"amount": "1.50", "bonus": "0.25"})
    for name in ["b", "a"]:
        Visitor(f"/s/{study.token}/?PROLIFIC_PID={name}").finish()
    approved = studies.folder / "approve.csv"
    approved.write_text(studies.command("payments", "s"))
    assert approved.read_text() == "a\nb\n"
    assert studies.command("payments", "s", "--bonus") == "a,0.25\nb,0.25\n"
    Visitor(f"/s/{study.token}/?PROLIFIC_PID=late").finish()
    for count in [2, 0]:
        assert f"recorded as paid: {count}" in studies.command("payments", "s", "--paid", approved)
    assert studies.command("payments", "s") == "late\n"
    assert studies.command("payments", "s", "--all") == "a\nb\nlate\n"
    approved.write_text("late\n\nstranger\n")
    with pytest.raises(CommandError, match=r"approve\.csv, row 3: “stranger” is not owed"):
        studies.command("payments", "s", "--paid", approved)
    assert studies.command("payments", "s") == "late\n"


def test_the_admin_records_as_paid_only_those_whom_it_listed(studies, owner, as_owner):
    study = studies.open(owner, reward={"amount": 2})
    links = studies.links(study)
    Visitor(links[0]).finish()
    form = everyone(as_owner, study)
    Visitor(links[1]).finish()
    assert form.send(action="list").getvalue() == b"u000,2.00\r\n"
    form.send(action="paid")
    assert studies.command("payments", "s") == "u001,2.00\n"
    everyone(as_owner, study, "paid").send(action="unpaid")
    assert studies.command("payments", "s") == "u000,2.00\nu001,2.00\n"


def test_people_are_owed_what_their_consent_page_promised(studies, owner, as_owner):
    study = studies.open(owner, reward={"amount": 5, "currency": "EUR"})
    url = f"{study.get_absolute_url()}recruitment/"
    links = studies.links(study)
    finished, reading, forging = (Visitor(link) for link in links[:3])
    finished.finish()
    submit(as_owner, url, reward="1")
    forging.submit({"offer": "500" + forging.page.hidden["offer"]})
    for visitor in [reading, forging, Visitor(links[3])]:
        visitor.finish()
    assert studies.command("payments", "s") == "u000,5.00\nu001,5.00\nu002,1.00\nu003,1.00\n"
    assert "5.00 EUR" in finished.get().text
    assert "it cannot change" in submit(as_owner, url, currency="JPY").text


def test_a_reward_that_nobody_could_be_paid_is_refused(studies, owner, as_owner):
    with pytest.raises(Refusal, match="Nobody could be paid"):
        studies.open(people=0, reward={"amount": 1})
    study = studies.open(owner, people=0)
    page = submit(as_owner, f"{study.get_absolute_url()}recruitment/", reward="1")
    assert "Nobody could be paid" in page.text
    study.refresh_from_db()
    assert study.reward is None


@pytest.mark.parametrize("release", ["at-once", "by-researcher"])
@pytest.mark.parametrize("late_one_is_chosen", [False, True])
def test_a_finisher_over_the_capacity_adds_no_voucher(
    studies, owner, as_owner, release, late_one_is_chosen
):
    reward = {"vouchers": "v.csv", "release": release}
    study = studies.open(owner, people=0, design="between", capacity=1, reward=reward, **VOUCHERS)
    late, holder = (Visitor(studies.links(study)[0]) for _person in range(2))
    late.submit()
    study.participations.update(seen_at=timezone.now() - timedelta(minutes=6))
    holder.submit()
    assert late.finish() == "complete"
    if late_one_is_chosen:
        assert "Over capacity" in as_owner.get(f"{study.get_absolute_url()}rewards/").text
        everyone(as_owner, study).send(action="release")
    assert holder.finish() == "complete"
    printed = studies.command("payments", "s", "--release")
    assert "left for you to decide under Rewards in the admin: 1." in printed
    chosen = late if late_one_is_chosen else holder
    assert vouchers_of([chosen]) == ["GIFT-0"]
    assert vouchers_of([late, holder]) == ["GIFT-0"]
