import random
import re
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db.models import F

from analysis import tasks
from surveys.fieldwork import top_ups
from surveys.fieldwork.progress import Fieldwork
from surveys.models import Status
from tests.support.admin import Values, submit, upload
from tests.support.studies import maker_of, planted, write_csv
from tests.support.visitor import Visitor


def ids(study, **where):
    return set(study.participations.filter(**where).values_list("user_id", flat=True))


def two_days_pass(study):
    study.participations.update(invited_at=F("invited_at") - timedelta(hours=49))


def test_waves_fill_strata_that_answer_at_10_and_60_percent_and_weights_find_the_truth(studies):
    """Nine in ten are casual and favour list one by a point; the keen favour list two by two."""
    panel = "user_id,kind\n" + "".join(
        f"u{n},{'casual' if n % 10 else 'keen'}\n" for n in range(3000)
    )
    sample = {"strata": ["kind"], "size": 80, "target": 80, "allocation": "equal", "seed": 3}
    study = studies.open(
        arms=2, personal=False, files={"panel.csv": panel}, sample=sample, double_blind=False
    )
    rng = random.Random(1)
    truth = 0.9 * 1 + 0.1 * -2
    for wave in range(1, 15):
        for person in study.participations.filter(wave=wave).order_by("user_id"):
            keen = person.attributes["kind"] == "keen"
            if rng.random() < (0.6 if keen else 0.1):
                first = (2 if keen else 4) + rng.choice([-1, 0, 1])
                Visitor(person.link).finish(planted([first, 4 if keen else 3]))
        if not any(top_ups.suggest(Fieldwork(study), hours=0).values()):
            break
        studies.command("top_up", "s", "--wait-hours", 0)
    casual, keen = Fieldwork(study).strata
    assert all(40 <= row.complete <= 52 for row in (casual, keen))
    assert casual.invited > 4 * keen.invited
    tables = studies.export(study)
    weighted = tables["differences"].iloc[0]
    plain = tables["sensitivity"].query("variant == 'unweighted'").iloc[0]
    assert weighted["low"] < truth < weighted["high"]
    assert plain["high"] < truth


def test_waves_continue_the_seeded_draw_whatever_happens_to_the_panel(studies, owner, as_owner):
    sample = {"strata": ["activity"], "allocation": "equal", "seed": 5}
    whole = studies.open(owner, slug="whole", people=60, sample=sample | {"size": 20})
    study = studies.open(owner, people=60, sample=sample | {"size": 8})
    write_csv(studies.folder / "new.csv", [("user_id", "activity"), ("newcomer", "heavy")])
    upload(as_owner, f"{study.panel.get_absolute_url()}upload/", studies.folder / "new.csv")
    url = f"{study.get_absolute_url()}wave/"
    form = Values(as_owner.get(url).text).values | {"stratum-0": 6, "stratum-1": 6}
    for _double_click in range(2):
        page = as_owner.post(url, form, follow=True)
        assert "Wave 2 is drawn, with 12 people. They have not been mailed yet" in page.text
    assert ids(study) == ids(whole)
    assert len(ids(study, wave=2)) == 12
    submit(as_owner, url, **{"stratum-0": 500, "stratum-1": 0})
    assert [row.left for row in Fieldwork(study).strata] == [0, 30]


def test_lists_can_arrive_wave_by_wave_for_the_sampled_people_only(studies):
    def give_lists():
        people = studies.command("sampled_ids", "s").split()[1:]
        for arm, name in enumerate("ab", 1):
            rows = [(user, 100 * arm + rank) for user in people for rank in range(3)]
            write_csv(studies.folder / f"{name}.csv", [("user_id", "item_id"), *rows])
        studies.command(
            "add_file", "s", "lists", studies.folder / "a.csv", studies.folder / "b.csv"
        )
        return set(people)

    study = studies.draft(people=50, algorithms=[{"name": "a"}, {"name": "b"}], sample={"size": 5})
    first = give_lists()
    studies.command("open_study", "s")
    study.refresh_from_db()
    for link in studies.links(study)[:3]:
        Visitor(link).finish()
    two_days_pass(study)
    assert "4 people wait" in studies.command("top_up", "s")
    with pytest.raises(CommandError, match="Nobody was drawn"):
        studies.command("top_up", "s")
    waiting = study.participations.filter(status=Status.WAITING).first()
    assert len(studies.links(study)) == 5
    assert Visitor(waiting.link).page.status == 404
    second = give_lists()
    assert ids(study, wave=1) == first
    assert ids(study, wave=2, status=Status.INVITED) == second
    assert Visitor(waiting.link).finish() == "complete"


def test_filters_and_earlier_studies_decide_who_is_eligible(studies):
    earlier = studies.open(slug="earlier", sample={"filters": {"gender": ["F"], "age": "20..24"}})
    assert ids(earlier) == {"u000", "u002", "u004"}
    Visitor(earlier.participations.get(user_id="u002").link).finish()
    rested = studies.open(slug="rested", sample={"rest_days": 7, "size": 9})
    assert ids(rested).isdisjoint(ids(earlier))
    others = ids(studies.open(sample={"skip_studies": ["earlier"]}))
    assert len(others) == 11
    assert "u002" not in others


def test_a_wave_passes_over_people_whom_another_study_has_contacted_since(studies):
    study = studies.open(sample={"size": 2, "rest_days": 7})
    other = studies.open(slug="other", sample={"filters": {"gender": ["F"]}})
    top_ups.draw(study, {study.cells.get().label: 3}, 2)
    assert len(ids(study, wave=2)) == 3
    assert not ids(study, wave=2) & ids(other)


def test_recruiting_goes_on_until_the_smallest_arm_is_full_and_the_page_shows_no_outcome(
    studies, owner, as_owner
):
    study = studies.open(
        owner, people=90, arms=2, design="between", sample={"size": 30, "target": 20}
    )
    finished_in_leaky_arm = 0
    for link in studies.links(study):
        visitor = Visitor(link)
        in_leaky_arm = maker_of(visitor.submit().lists[0]) == 1
        if not in_leaky_arm:
            visitor.finish()
        elif finished_in_leaky_arm < 6:
            visitor.finish()
            finished_in_leaky_arm += 1
    state = Fieldwork(study)
    assert sorted((arm.started, arm.complete) for arm in state.arms) == [(15, 6), (15, 15)]
    assert state.needed_for_smallest_arm == 14
    assert sum(top_ups.suggest(state, hours=0).values()) == 20
    assert [(row.reached, row.stopped) for row in state.funnel] == [(30, 9), (21, 0)]
    tasks.queue(study, inline=True)
    page = as_owner.get(f"{study.get_absolute_url()}fieldwork/").text
    tiles = [
        " ".join(re.sub("<.*?>", " ", tile).split())
        for tile in re.findall("<p><strong>.*?</p>", page)
    ]
    assert tiles[:3] == ["21 / 20 completed", "70% response rate", "21 / 20 effective n"]
    assert not any(word in page for word in ["alpha-mf", "beta-knn", "liking"])


def test_a_wave_waits_for_answers_and_at_most_doubles_the_invitations(studies):
    study = studies.open(people=500, personal=False, sample={"size": 100, "target": 50})
    for link in studies.links(study)[:2]:
        Visitor(link).finish()
    with pytest.raises(CommandError, match="98 invited people have had under 48 hours"):
        studies.command("top_up", "s")
    two_days_pass(study)
    assert "with 100 people. They have not been mailed yet" in studies.command("top_up", "s")


def test_people_who_may_still_answer_count_at_the_rate_of_those_before_them(studies):
    study = studies.open(people=100, personal=False, sample={"size": 10, "target": 8})
    for link in studies.links(study)[:5]:
        Visitor(link).finish()
    two_days_pass(study)
    assert "with 6 people" in studies.command("top_up", "s")
    assert top_ups.suggest(Fieldwork(study)) == {"all": 0}
    two_days_pass(study)
    assert top_ups.suggest(Fieldwork(study)) == {"all": 10}


@pytest.mark.parametrize("design", ["within", "between"])
def test_a_top_up_with_nobody_left_says_so(studies, owner, as_owner, design):
    study = studies.open(owner, design=design)
    two_days_pass(study)
    with pytest.raises(CommandError, match="everyone in the panel has been"):
        studies.command("top_up", "s")
    page = submit(as_owner, f"{study.get_absolute_url()}wave/", **{"stratum-0": 3})
    assert "nobody is left" in page.text
