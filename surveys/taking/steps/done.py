"""The last page, however it came to be the last: the outcome, any reward, and the way out."""

from typing import TypedDict

from django.http import HttpResponse

from surveys.design import platforms
from surveys.models import Participation, Status, Voucher
from surveys.taking import series
from surveys.taking.steps.base import StepView, pass_over
from surveys.taking.visit import Visit

FINAL = {Status.COMPLETE, Status.SCREENED_OUT, Status.WITHDRAWN, Status.FAILED}
CLOSED = "closed"  # the one outcome that is no status


class DoneView(StepView):
    """For someone whose participation has ended, or whose study has."""

    def show(self) -> HttpResponse:
        status = self.person.status
        if status in FINAL or status == Status.DECLINED:
            return outcome_page(self.visit, status)
        return outcome_page(self.visit, CLOSED)

    def submit(self) -> HttpResponse:
        return pass_over(self.visit, self.person)


class RewardShown(TypedDict, total=False):
    reward: str
    voucher: str | None
    voucher_due: bool  # it is released, so it comes as soon as the study has more
    voucher_held: bool  # the researchers have not decided yet
    voucher_elsewhere: bool  # on the person's own link


def outcome_page(
    visit: Visit, outcome: str, outside_id: str = "", can_return: bool = False
) -> HttpResponse:
    """`outside_id` is for someone who has no participation."""
    reward = reward_shown(visit)
    next_session = next_session_of(visit)
    # The debrief may tell what people must not know before their last session.
    is_finished = outcome in {Status.COMPLETE, Status.FAILED} and not next_session
    # The standard one speaks of comparing.
    has_debrief = visit.study.debrief or len(visit.blueprint.conditions) > 1
    return visit.render(
        "outcome",
        outcome=outcome,
        not_yet_open=visit.study.not_yet_open,
        opens_at=visit.study.opens_at,
        debrief=visit.rich_text("debrief") if is_finished and has_debrief else "",
        is_finished=is_finished,
        exit=way_out(visit, outcome, outside_id),
        can_return=can_return,
        next_session=next_session,
        **reward,
    )


def next_session_of(visit: Visit) -> series.NextSession | None:
    """An interviewer's link does not lead on to the person's own."""
    person = visit.person
    if person and visit.study.in_series_id and visit.token == person.token:
        return series.next_session(visit.study, person)
    return None


def reward_shown(visit: Visit) -> RewardShown:
    person = visit.person
    if not person or not person.payable:
        return {}
    shown: RewardShown = {"reward": visit.amount(person.promised)}
    if not visit.blueprint.has_vouchers:
        return shown
    by_interviewers_link = visit.token != person.token
    if by_interviewers_link and person.user_id:  # a panel's member has a link of their own
        shown["voucher_elsewhere"] = True
        return shown
    vouchers = Voucher.objects.filter(participation=person)
    shown["voucher"] = vouchers.values_list("code", flat=True).first()
    shown["voucher_due"] = person.decision == Participation.Decision.RELEASED
    shown["voucher_held"] = not person.decision
    return shown


def way_out(visit: Visit, outcome: str, outside_id: str) -> platforms.Exit:
    person = visit.person
    if person is None:
        return platforms.exit_for(visit.study, outcome, outside_id)
    if visit.is_preview:
        return platforms.Exit()  # a preview link must not hand out completion codes
    if person.payable and outcome == Status.WITHDRAWN:
        outcome = Status.COMPLETE  # withdrawing forfeits nothing that was earned
    return platforms.exit_for(visit.study, outcome, person.outside_id or person.user_id)
