"""A series whose studies ask fresh samples."""

import pytest
from django.core.management import CommandError

from blindtaste.core.errors import Refusal
from surveys.building import copying, giveaways, lifecycle, unblinding
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import repeating, top_ups
from surveys.fieldwork.repeating import Wish
from surveys.models import Study
from surveys.taking import closing
from tests.support.admin import Form, submit
from tests.support.jobs import run_jobs
from tests.support.series import codes, complete, invited_ids, pass_days, pseudonyms
from tests.support.studies import ALGORITHMS
from tests.support.visitor import Visitor

MONTHLY = {"people": "fresh", "days": 30}


def labels(study):
    blueprint = Blueprint(Study.objects.get(pk=study.pk))
    return [blueprint.arm_label(condition) for condition in blueprint.conditions]


def states():
    return list(Study.objects.order_by("pk").values_list("state", flat=True))


def test_studies_of_one_owner_and_name_share_pseudonyms_and_codes(
    studies, owner, django_user_model
):
    first = studies.open(owner, slug="a", series="home")
    second = studies.open(owner, slug="b", series="home")
    assert (pseudonyms(first), codes(first)) == (pseudonyms(second), codes(second))
    stranger = django_user_model.objects.create(username="stranger")
    copy = copying.copy(first, owner)
    lifecycle.open_study(copy)
    for other in [studies.open(stranger, slug="c", series="home"), copy]:
        assert set(pseudonyms(other).values()).isdisjoint(pseudonyms(first).values())
        assert codes(other) != codes(first)


def test_a_fresh_sample_rests_those_who_were_asked_and_stands_for_everyone(studies, owner):
    first = studies.open(owner, people=18, sample={"size": 6, "strata": ["activity"]})
    second = repeating.repeat(first, Wish())
    assert (second.slug, second.state, second.rest_days) == ("s-2", "open", 90)
    assert len(invited_ids(second)) == 6
    assert second.frozen.sizes == first.frozen.sizes == {"heavy": 6, "light": 12}
    top_ups.draw(second, {"heavy": 9, "light": 9}, wave=2)
    assert len(invited_ids(second)) == 12
    assert invited_ids(second).isdisjoint(invited_ids(first))

    with pytest.raises(Refusal, match="asked recently"):
        repeating.repeat(second, Wish())
    assert Study.objects.count() == 2
    pass_days(91)
    third = repeating.repeat(second, Wish())
    assert pseudonyms(third).items() <= (pseudonyms(first) | pseudonyms(second)).items()


def test_a_second_press_and_a_stale_form_repeat_once(studies, owner, as_owner):
    study = studies.open(owner)
    pressed = Form(as_owner, study.get_absolute_url() + "repeat/")
    stale = Form(as_owner, pressed.url)
    assert "This is the next study" in pressed.send().text
    pressed.send()
    assert "repeated already" in stale.send(people="same").text
    assert states() == ["open", "open"]


def test_the_team_goes_on_to_the_next_study(studies, owner, django_user_model):
    study = studies.open(owner)
    editor = django_user_model.objects.create(username="editor")
    study.members.create(user=editor, role="editor")
    following = repeating.repeat(study, Wish(), editor)
    assert (following.owner, following.role_of(editor)) == (owner, "editor")


def test_unblinding_says_first_that_it_reaches_the_series(studies, owner, as_owner):
    first = studies.open(owner, arms=2)
    second = repeating.repeat(first, Wish())
    closing.close_study(first)
    stale = Form(as_owner, first.get_absolute_url() + "unblind/")
    assert "will also be named in: s-2," in as_owner.get(stale.url).text
    third = repeating.repeat(second, Wish())
    closing.close_study(second)
    assert "s-2, s-3" in stale.send().text
    assert labels(first) == list(codes(first).values())

    submit(as_owner, stale.url)
    later = repeating.repeat(third, Wish())
    assert [labels(study) for study in [first, second, third, later]] == [ALGORITHMS[:2]] * 4
    second.refresh_from_db()
    assert not second.can_reopen
    assert third.events.filter(action="unblinded", user=owner).exists()


def test_an_arm_that_only_another_study_has_stays_blind(studies, owner):
    first = studies.open(owner, slug="a", series="x", arms=1)
    second = studies.open(owner, slug="b", series="x", arms=3)
    studies.unblind(first)
    assert [label.startswith("arm-") for label in labels(second)] == [False, True, True]


def test_a_study_with_fewer_arms_than_the_last_is_warned_of(studies, owner):
    studies.open(owner, slug="a", series="x", arms=2)
    (warning,) = giveaways.warnings(Blueprint(studies.draft(owner, slug="b", series="x", arms=1)))
    assert "can tell which is which" in warning


def test_the_command_asks_before_it_names_the_arms_of_a_running_study(studies):
    first = studies.open(arms=2)
    repeating.repeat(first, Wish())
    closing.close_study(first)
    with pytest.raises(CommandError, match="add --yes"):
        studies.command("unblind", "s")
    assert "also be named in: s-2" in studies.command("unblind", "s", "--yes")


def test_an_editor_of_one_study_cannot_unblind_the_others(studies, owner, django_user_model):
    first = studies.open(owner, slug="a", series="x")
    studies.open(owner, slug="b", series="x")
    editor = django_user_model.objects.create(username="editor")
    first.members.create(user=editor, role="editor")
    closing.close_study(first)
    with pytest.raises(Refusal, match="which you may not edit"):
        unblinding.unblind(first, editor)


def test_a_study_that_is_not_blind_cannot_join_a_blind_series(studies, owner):
    studies.open(owner, slug="a", series="x")
    with pytest.raises(Refusal, match="series is still blind"):
        studies.open(owner, slug="b", series="x", double_blind=False)


def test_a_schedule_opens_the_next_closes_the_last_and_ends(studies, owner):
    studies.open(owner, repeat=MONTHLY | {"times": 2})
    seen = []
    for days in [29, 2, 29, 2, 60]:
        pass_days(days)
        run_jobs()
        run_jobs()
        seen.append(states())
    assert [len(each) for each in seen] == [1, 2, 2, 3, 3]
    assert seen[-1] == ["closed", "closed", "open"]


def test_a_next_study_that_cannot_open_waits_as_a_draft_and_says_so(studies, owner, as_owner):
    study = studies.open(owner, sample={"size": 12}, repeat=MONTHLY)
    pass_days(31)
    run_jobs()
    run_jobs()
    assert states() == ["open", "draft"]
    assert "could not be opened" in as_owner.get(study.get_absolute_url()).text

    draft = Study.objects.last()
    submit(as_owner, draft.get_absolute_url() + "delete/", slug=draft.slug)
    run_jobs()
    assert states() == ["open"]


def test_a_schedule_is_set_and_stopped_after_opening(studies, owner, as_owner):
    study = studies.open(owner)
    url = study.get_absolute_url() + "schedule/"
    assert "after how many days" in submit(as_owner, url, repeat_people="fresh").text
    submit(as_owner, url, repeat_people="fresh", repeat_days=30)
    pass_days(31)
    run_jobs()
    assert "now stands in" in as_owner.get(url, follow=True).text
    submit(as_owner, Study.objects.last().get_absolute_url() + "schedule/", repeat_people="")
    pass_days(31)
    run_jobs()
    assert states() == ["closed", "open"]


def test_the_next_sample_is_mailed_as_the_last_was(studies, owner, as_owner, mail):
    study = studies.open(owner, sample={"size": 3})
    url = study.get_absolute_url() + "mail/invitation/"
    submit(as_owner, url, send="", subject="Our monthly question", per_minute=100_000)
    run_jobs()
    following = repeating.repeat(study, Wish())
    run_jobs()
    everyone = invited_ids(study) | invited_ids(following)
    assert mail.addresses == sorted(f"{user_id}@example.org" for user_id in everyone)
    assert {str(message["Subject"]) for message in mail.received} == {"Our monthly question"}


def test_the_standard_consent_says_that_answers_are_linked(studies):
    plain = studies.open(slug="plain")
    linked = studies.open(series="x")
    assert "linked under" not in Visitor(studies.links(plain)[0]).page.text
    assert "linked under that pseudonym" in Visitor(studies.links(linked)[0]).page.text
    assert "next session" not in complete(linked, "u000").page.text
