"""Top-up waves: the next people in each stratum's seeded order, invited as soon as they have their lists."""

from collections.abc import Mapping

import pandas as pd
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.core.stored_tables import load_table
from panels import sampling
from surveys import checks, enrolment, lifecycle, lists, sample
from surveys.blueprint import Blueprint
from surveys.fieldwork import Fieldwork
from surveys.models import Event, Status, Study, Tally


def require_panel(study: Study) -> None:
    if study.state != Study.State.OPEN or study.simulated:
        raise Refusal(_("“%(study)s” is not open.") % {"study": study.slug})
    if Blueprint(study).open_link:
        raise Refusal(_("“%(study)s” has an open link, and no panel to draw from.") % {"study": study.slug})


def last_wave(study: Study) -> int:
    return study.participations.aggregate(last=Max("wave"))["last"] or 0


def suggest(fieldwork: Fieldwork) -> dict[str, int]:
    """Invitations per stratum that should reach its target and, between subjects, fill the smallest arm."""
    strata = fieldwork.strata
    goals = pd.Series({row.label: max(row.target, row.complete) for row in strata})
    # An arm that leaks is filled by inviting more people to all arms, never by steering them to it.
    extra = fieldwork.needed_for_smallest_arm - (goals.sum() - fieldwork.total.complete)
    if extra > 0:
        room = [row.complete + row.left + extra for row in strata]
        goals += sampling.allocate(int(extra), pd.Series(room).to_numpy(), goals.to_numpy(float))
    return {
        row.label: min(
            max(sampling.top_up(goals[row.label], row.complete, row.invited, row.left + row.waiting) - row.waiting, 0),
            row.left,
        )
        for row in strata
    }


def draw(study: Study, counts: Mapping[str, int], wave: int, user: User | None = None) -> None:
    """Draws wave number `wave`. A form that still offers an earlier number is stale, and is refused."""
    require_panel(study)
    snapshot, erasures = study.dataset("frame"), Tally.objects.get(study=study).erasures
    assert snapshot
    table, drawn = load_table(snapshot), dict(study.cells.values_list("label", "drawn"))
    place = table.frame.groupby("_stratum").cumcount()
    rest = table.only(
        (place >= table.frame["_stratum"].map(drawn)) & (table.frame["user_id"] != "")
    )  # erased people have no id
    if study.skip_studies or study.rest_days:
        rest = sample.without_recent(study, rest)
    people = sample.first_of_each_stratum(rest.frame, dict(counts))
    lacking = people["user_id"].isin(list(checks.people_lacking_lists(Blueprint(study), people)))
    reached = place[people.index].groupby(people["_stratum"]).max() + 1
    with enrolment.locked(study.pk):
        if last_wave(study) >= wave:
            text = _(
                "Wave %(number)s has been drawn already, so nobody was drawn now. Open Top-up wave again for another."
            )
            raise Refusal(text % {"number": wave})
        if Tally.objects.get(study=study).erasures != erasures:
            raise Refusal(_("Somebody was erased or withdrew while the wave was being drawn. Draw it again."))
        if not len(people):
            raise Refusal(_("Nobody was drawn: the targets are met, enough people wait for lists, or nobody is left."))
        lifecycle.invite(study, people[~lacking], wave, Status.INVITED)
        lifecycle.invite(study, people[lacking], wave, Status.WAITING)
        for label, count in reached.items():
            study.cells.filter(label=label).update(drawn=count)
        study.log(user, Event.Action.WAVE, f"{wave}: {len(people)}")


def draw_job(study_id: int, counts: dict[str, int], wave: int, user_id: int) -> None:
    draw(Study.objects.get(pk=study_id), counts, wave, User.objects.get(pk=user_id))


def release_waiting(study: Study) -> None:
    """Call inside the study's lock. Whoever now has all their lists gets their link."""
    waiting = study.participations.filter(status=Status.WAITING)
    people = pd.DataFrame([row | {"user_id": user_id} for user_id, row in waiting.values_list("user_id", "attributes")])
    if len(people):
        ready = set(people["user_id"]) - checks.people_lacking_lists(Blueprint(study), people).keys()
        for batch in lists.in_batches(ready):
            waiting.filter(user_id__in=batch).update(status=Status.INVITED, invited_at=timezone.now())
