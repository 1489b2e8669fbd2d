"""How many people got how far."""

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Grid, Section
from surveys.models import Status
from surveys.taking.quality import FLAGS

EARLY_ENDS = [Status.SCREENED_OUT, Status.FULL, Status.FAILED, Status.WITHDRAWN]


def section(results: Results, title: str) -> Section:
    return Section("flow", title, [grid(results)])


def grid(results: Results) -> Grid:
    """A step that nobody took is left out, except for the last two."""
    facts = results.settings.study
    summary = results.summary
    steps = [
        (_("Invited"), facts.invited),
        (_("Declined"), facts.statuses.get(Status.DECLINED, 0)),
        (_("Consented"), facts.consented),
    ]
    steps += [(str(status.label), facts.statuses.get(status, 0)) for status in EARLY_ENDS]
    steps.append((_("Did not finish"), facts.statuses.get(Status.STARTED, 0)))
    steps.append((_("Completed"), summary.completed))
    for flag, people in facts.flags.items():
        label = _("Flagged: %(flag)s") % {"flag": FLAGS.get(flag, flag)}
        steps.append((label, people))

    rows = [(label, people) for label, people in steps if people]
    rows += [(_("Excluded"), summary.excluded), (_("Analysed"), summary.n)]
    return Grid(_("Participant flow"), ["", "n"], rows)
