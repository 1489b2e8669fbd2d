import hashlib
import hmac
import time
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from surveys.fieldwork import exclusions
from surveys.models import Participation
from tests.support.studies import database_text, middle_or
from tests.support.visitor import Visitor

GENDER = {"code": "gender", "text": "Gender?", "place": "before", "choices": ["F", "M"]}


def entered(link, **headers):
    visitor = Visitor(link, **headers)
    if not visitor.page.outcome:
        visitor.submit()
    return visitor


def idle(visitor):
    token = visitor.page.link.split("/")[-2]
    Participation.objects.filter(token=token).update(seen_at=timezone.now() - timedelta(hours=12))


def test_whoever_holds_a_place_can_finish_however_long_they_take(studies):
    (link,) = studies.links(studies.open(people=0, capacity=2))
    holders = [entered(link), entered(link)]
    assert entered(link).page.outcome == "full"
    idle(holders[0])
    assert [visitor.finish() for visitor in holders] == ["complete"] * 2


def test_an_abandoned_place_goes_to_another_and_can_be_reclaimed_if_one_comes_free(studies):
    study = studies.open(people=0, capacity=1)
    (link,) = studies.links(study)
    first = entered(link)
    idle(first)
    assert entered(link).finish() == "complete"
    assert first.finish() == "full"
    assert study.participations.filter(status="complete").count() == 1
    exclusions.set_exclusion(study.participations.get(status="complete"), "careless", None)
    first.submit()
    assert first.finish() == "complete"
    assert study.participations.filter(payable=True).count() == 2  # the excluded one is paid too


def test_a_quota_fills_its_own_cell_only_and_percentages_weight_the_rest(studies):
    population = "variable,category,percent\ngender,F,25%\ngender,M,75%\n"
    options = {
        "quotas": {"gender=F": 3},
        "weighting": {"population": "p.csv"},
        "files": {"p.csv": population},
    }
    study = studies.open(people=0, questions=[GENDER], **options)
    (link,) = studies.links(study)
    outcomes = [Visitor(link).finish(middle_or({"Gender": gender})) for gender in "FFFFMMM"]
    assert outcomes == ["complete"] * 3 + ["full"] + ["complete"] * 3
    weights = studies.export(study)["participants"].groupby("gender")["weight"].sum()
    assert round(weights["M"] / weights.sum(), 9) == 0.75


def test_one_browser_enters_once(studies):
    (link,) = studies.links(studies.open(people=0))
    visitor = Visitor(link)
    visitor.finish()
    assert visitor.get(link).outcome == "complete"
    assert Participation.objects.count() == 1


def test_a_class_behind_one_address_gets_in_but_a_script_is_stopped(studies):
    (link,) = studies.links(studies.open(people=0, capacity=500))
    path = link[link.index("/s/") :]
    codes = []
    for number in range(152):
        forged = {"X-Forwarded-For": f"10.0.0.{number}"}
        response = Client(REMOTE_ADDR="203.0.113.9").post(path, headers=forged)
        codes.append(response.status_code)
    assert codes == [302] * 150 + [429] * 2
    assert Client(REMOTE_ADDR="203.0.113.10").post(path).status_code == 302
    assert "203.0.113" not in database_text()


def test_a_prolific_id_takes_part_once_and_gets_its_code_only_at_the_end(studies):
    exits = {"complete": "DONE1", "screened-out": "OUT2"}
    screening = GENDER | {"role": "screening", "accept": ["F"]}
    options = {"fieldwork": {"platform": "prolific", "exits": exits}, "reward": {"amount": "1.5"}}
    study = studies.open(people=0, questions=[screening], **options)
    link = studies.links(study)[0].replace("{{%PROLIFIC_PID%}}", "")
    assert Visitor(link).page.status == 400
    assert entered(link + "abc").page.step == "before"
    again = Visitor(link + "abc")
    assert again.page.step == "before"
    assert again.finish(middle_or({"Gender": "F"})) == "complete"
    assert ["DONE1" in page.html for page in again.seen] == [False] * 4 + [True]
    out = Visitor(link + "xyz")
    assert out.finish(middle_or({"Gender": "M"})) == "screened-out"
    assert "complete?cc=OUT2" in out.page.html
    assert Participation.objects.count() == 2
    assert studies.command("payments", "s") == "abc\n"
    studies.unblind(study)
    for table in studies.export(study).values():
        assert "abc" not in table.drop(columns="participant", errors="ignore").to_csv()


def test_a_guessed_sona_code_reveals_nothing_and_the_credit_token_stays_out_of_files(
    studies, owner, as_owner
):
    credit = "https://lab.example.org/webstudy_credit.aspx?experiment_id=1&credit_token=s3cret&survey_code=XXXX"
    study = studies.open(
        owner, people=0, fieldwork={"platform": "sona", "exits": {"complete": credit}}
    )
    link = studies.links(study)[0].replace("%SURVEY_CODE%", "1234")
    student = Visitor(link)
    assert student.finish() == "complete"
    assert "survey_code=1234" in student.page.html
    guesser = Visitor(link)
    assert guesser.page.status == guesser.submit({"ticket": "0" * 32}).status == 403
    assert "/p/" not in guesser.page.html
    download = as_owner.get(f"{study.get_absolute_url()}download/")
    assert b"s3cret" not in b"".join(download.streaming_content)


def test_cloudresearch_leaves_by_a_redirect_of_its_own_for_each_outcome(studies):
    exits = {
        "complete": "https://connect.example.org/done",
        "declined": "https://connect.example.org/no?p={id}",
    }
    (link,) = studies.links(
        studies.open(people=0, fieldwork={"platform": "cloudresearch", "exits": exits})
    )
    assert "/no?p=A1" in Visitor(link + "?participantId=A1").submit({"decline": "1"}).html


def test_each_voucher_is_given_once_and_a_late_pool_reaches_those_who_waited(studies):
    study = studies.open(
        people=0,
        reward={"vouchers": "v.csv", "release": "at-once"},
        files={"v.csv": "code\nGIFT-1\n"},
    )
    visitors = [Visitor(studies.links(study)[0]) for _person in range(2)]
    for visitor in visitors:
        visitor.finish()
    assert ["GIFT-1" in visitor.page.text for visitor in visitors] == [True, False]
    (studies.folder / "v.csv").write_text("code\nGIFT-1\nGIFT-2\n")
    studies.command("add_file", "s", "vouchers", studies.folder / "v.csv")
    assert "GIFT-2" in visitors[1].get().text
    assert "GIFT-1" in visitors[0].get().text


def test_a_signed_link_finds_the_member_and_returns_them_to_the_app(studies):
    study = studies.open(fieldwork={"exits": {"complete": "myapp://thanks?user={id}"}})

    def link(user, expires, signed_for=None):
        signature = hmac.new(
            study.link_secret.encode(), f"{signed_for or user}:{expires}".encode(), hashlib.sha256
        )
        return f"/s/{study.token}/?user={user}&expires={expires}&signature={signature.hexdigest()}"

    soon = int(time.time()) + 3600
    visitor = Visitor(link("u003", soon))
    assert visitor.finish() == "complete"
    assert 'href="myapp://thanks?user=u003"' in visitor.page.html
    assert study.participations.get(status="complete").user_id == "u003"
    assert Visitor(link("u004", soon, signed_for="u003")).page.status == 403
    assert Visitor(link("u004", soon - 7200)).page.status == 403
    assert Visitor(link("not-sampled", soon)).page.outcome == "screened-out"


def test_progress_counts_only_pages_that_people_saw_and_names_no_arm_code(studies, owner, as_owner):
    screening = {
        "code": "age",
        "text": "Age?",
        "place": "before",
        "type": "number",
        "role": "screening",
        "accept": ["18..99"],
    }
    study = studies.open(
        owner, people=0, arms=2, questions=[GENDER, screening], quotas={"gender=F": 2}
    )
    visitors = [Visitor(studies.links(study)[0]) for _person in range(4)]
    outcomes = [
        visitor.finish(middle_or({"Gender": "F", "Age": age}))
        for visitor, age in zip(visitors, [17, 20, 30, 40], strict=True)
    ]
    assert outcomes == ["screened-out", "complete", "complete", "full"]
    visitors[1].client.post(visitors[1].page.url + "withdraw/")
    page = as_owner.get(f"{study.get_absolute_url()}fieldwork/")
    assert [row.reached for row in page.context["state"].funnel] == [3, 1, 1, 1]
    assert "arm-" not in page.text


@pytest.mark.parametrize(("platform", "parameter"), [("prolific", "PROLIFIC_PID"), ("sona", "id")])
def test_a_second_id_in_one_browser_is_a_second_person(studies, platform, parameter):
    study = studies.open(people=0, fieldwork={"platform": platform, "exits": {"complete": "DONE1"}})
    link = f"/s/{study.token}/?{parameter}="
    browser = Client()
    first = Visitor(link + "111", browser)
    first_consent = first.page
    first.finish()
    second = Visitor(link + "222", browser)
    assert second.page.step == "consent"
    assert second.submit({"ticket": first_consent.hidden["ticket"]}).step == "list-1"
    assert second.page.link != first.page.link
    assert Visitor(link + "111", browser).page.link == first.page.link
    assert Visitor(link + "222", browser).page.link == second.page.link


def test_an_entry_that_has_answered_nothing_yields_its_place_after_five_minutes(studies):
    (link,) = studies.links(studies.open(people=0, capacity=2))
    silent = entered(link)
    answering = entered(link)
    answering.answer()
    assert entered(link).page.outcome == "full"
    Participation.objects.update(seen_at=timezone.now() - timedelta(minutes=6))
    assert [entered(link).page.outcome for _newcomer in range(2)] == [None, "full"]
    assert [answering.finish(), silent.finish()] == ["complete", "full"]


def test_someone_who_answered_everything_is_paid_although_their_place_has_lapsed(studies):
    options = {
        "fieldwork": {"platform": "prolific", "exits": {"complete": "DONE1"}},
        "reward": {"amount": 1},
    }
    study = studies.open(people=0, capacity=1, **options)
    slow = entered(f"/s/{study.token}/?PROLIFIC_PID=slow")
    while slow.page.step != "list-3":
        slow.answer()
    idle(slow)
    assert Visitor(f"/s/{study.token}/?PROLIFIC_PID=quick").finish() == "complete"
    assert slow.answer().outcome == "complete"
    assert "DONE1" in slow.page.text
    assert studies.command("payments", "s") == (
        "quick\nslow\nNote: 1 of these finished after their place had lapsed, over the capacity.\n"
    )
    reasons = studies.export(study)["participants"]["exclusion"].fillna("")
    assert sorted(reasons) == ["", "over capacity"]


def test_on_a_platform_whoever_gets_no_code_is_told_to_return_their_submission(studies):
    screening = GENDER | {"role": "screening", "accept": ["F"]}
    fieldwork = {"platform": "prolific", "exits": {"complete": "DONE1"}}
    study = studies.open(people=0, capacity=1, questions=[screening], fieldwork=fieldwork)
    link = f"/s/{study.token}/?PROLIFIC_PID="
    declined, screened_out, complete = (Visitor(link + name) for name in "abc")
    declined.submit({"decline": "1"})
    screened_out.finish(middle_or({"Gender": "M"}))
    complete.finish(middle_or({"Gender": "F"}))
    pages = [visitor.page for visitor in (declined, screened_out, Visitor(link + "d"), complete)]
    advised = {page.outcome: "return or cancel your submission" in page.text for page in pages}
    assert advised == {"declined": True, "screened-out": True, "full": True, "complete": False}


def test_someone_who_is_still_picking_items_keeps_their_place(studies):
    (link,) = studies.links(studies.open(people=0, capacity=1, preferences={"count": 2}))
    picking = entered(link)
    picking.submit({list(picking.page.fields)[1]: "1", "search": "1"})
    Participation.objects.update(seen_at=timezone.now() - timedelta(minutes=6))
    assert entered(link).page.outcome == "full"
