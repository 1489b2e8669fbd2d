"""For the paper: the methods paragraph, the participant flow, and tables to paste."""

from dataclasses import replace

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report import latex
from analysis.report.blocks import Code, Grid, Section, Text, rows_of
from analysis.report.methods import methods
from analysis.report.verdicts import difference_grid, score_grid
from analysis.report.wording import name_of
from surveys.models import Status
from surveys.taking.quality import FLAGS


def participant_flow(results: Results) -> Grid:
    study, summary = results.settings.study, results.summary
    statuses = study.statuses
    ends = [Status.SCREENED_OUT, Status.FULL, Status.FAILED, Status.WITHDRAWN]
    rows = [
        (_("Invited"), study.invited),
        (_("Declined"), statuses.get(Status.DECLINED)),
        (_("Consented"), study.consented),
        *((str(status.label), statuses.get(status)) for status in ends),
        (_("Did not finish"), statuses.get(Status.STARTED)),
        (_("Completed"), summary.n + summary.excluded),
        *(
            (_("Flagged: %(flag)s") % {"flag": FLAGS.get(flag, flag)}, count)
            for flag, count in study.flags.items()
        ),
    ]
    shown = [[label, count] for label, count in rows if count]
    return Grid(
        _("Participant flow"),
        ["", "n"],
        [*shown, [_("Excluded"), summary.excluded], [_("Analysed"), summary.n]],
    )


def construct_tables(results: Results, construct: str) -> list[Grid]:
    """Every pair is subtracted the same way round in every table, as in differences.csv."""
    name = {"name": name_of(construct)}
    return [
        replace(score_grid(results, construct), caption=_("%(name)s: scores") % name),
        difference_grid(
            _("%(name)s: differences") % name, rows_of(results.differences, construct=construct)
        ),
    ]


def paper(results: Results) -> Section:
    flow = participant_flow(results)
    tables = [
        table for name in results.summary.constructs for table in construct_tables(results, name)
    ] + [flow]
    blocks = [
        Text(methods(results), "methods"),
        flow,
        Code("LaTeX", latex.tables(tables)),
        Code("Markdown", "\n\n".join(table.markdown() for table in tables)),
    ]
    return Section("paper", _("For the paper"), blocks)
