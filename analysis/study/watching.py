"""What looks at a running study mean for its verdicts, and closing it once they are in."""

from analysis.engine.results import Results
from analysis.stats import boundary
from blindtaste.core.models import User
from surveys.fieldwork import looks
from surveys.models import Event, Study, locks
from surveys.taking import closing

ALPHAS: dict[str, float] = {
    Study.Watch.ON_PLAN: boundary.WITH_FIXED_END,
    Study.Watch.OFF_PLAN: boundary.WITH_FIXED_END,
    Study.Watch.NO_PLAN: boundary.WITH_NO_END,
}


def alpha_of(study: Study) -> float | None:
    """The alpha of the boundary that verdicts follow; None where Holm's test decides."""
    return ALPHAS.get(looks.standing(study))


def before_showing(study: Study, user: User | None, how: str) -> bool:
    """Call before a figure by arm is handed out. Tells whether that is a look."""
    closing.close_if_due(study)  # with no server running, a date can pass unnoticed
    return looks.record(study, user, how)


def waits_to_be_decided(study: Study) -> bool:
    return study.is_running and study.close_when_decided


def close_if_decided(study: Study, results: Results) -> None:
    """Closes a study that waits for a winner or for its decision, if the results have that.

    Checking for that is a look too, from the first results that have a test.
    """
    if not waits_to_be_decided(study):
        return
    if results.differences["p"].isna().all():
        return  # too few people for any test
    decided = results.is_decided
    if study.watch and not decided:
        return  # the first look is on record already
    with locks.locked(study):
        study.refresh_from_db()
        if not waits_to_be_decided(study) or alpha_of(study) != results.settings.watched_alpha:
            return  # the settings have changed since, so another job follows
        if not study.watch:
            looks.take_first(study)
            study.log(None, Event.Action.LOOKED, looks.AUTOMATIC)
        if decided:
            closing.close_study(study, cause=closing.BY_VERDICT)
