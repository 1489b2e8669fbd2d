"""The report of a series: each construct over time, and who stayed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from django.utils.translation import gettext as _

from analysis.engine import persons
from analysis.engine.trend import Snapshot
from analysis.report.blocks import Block, Chart, Charts, Grid, Section, Text, charts_in
from analysis.report.charts.plots import Lines
from analysis.report.construct_names import name_of
from analysis.report.document import as_file
from analysis.report.estimates import point_of
from analysis.report.numbers import MISSING, absent, interval, number, percent, with_interval
from analysis.report.rows import Estimate, distinct, rows_of
from blindtaste.core.errors import some


@dataclass(frozen=True, kw_only=True)
class TrendRow(Estimate):
    study: str
    construct: str
    algorithm: str
    n: float
    change: float
    change_low: float
    change_high: float
    since: str
    is_break: bool

    @property
    def has_changed(self) -> bool:
        return self.change_low > 0 or self.change_high < 0

    @property
    def arm(self) -> str:
        return self.algorithm or _("Everyone")


class TrendDocument:
    def __init__(
        self,
        title: str,
        snapshots: Sequence[Snapshot],
        table: pd.DataFrame,
        attrition: pd.DataFrame,
    ) -> None:
        self.title = title
        self.snapshots = snapshots
        self.attrition = attrition
        scored = table[table["estimate"].notna()].rename(columns={"break": "is_break"})
        self.rows = rows_of(scored, TrendRow)
        self.numbers = {slug: str(place) for place, slug in enumerate(attrition["study"], 1)}

    @cached_property
    def constructs(self) -> list[Section]:
        names = distinct(row.construct for row in self.rows)
        return [self.section_of(name, place) for place, name in enumerate(names, 1)]

    def section_of(self, construct: str, place: int) -> Section:
        rows = [row for row in self.rows if row.construct == construct]
        title = self.title_of(construct)
        blocks: list[Block] = [Charts([Chart(f"trend-{place}", self.plot_of(title, rows))])]
        if broken := distinct(row.study for row in rows if row.is_break):
            text = _(
                "Break at %(studies)s: the questions, or the lists compared side by side, were "
                "different from the time before. No change is given across it."
            )
            blocks.append(Text(text % {"studies": some(broken)}, "caution"))
        blocks.append(self.grid_of(rows))
        latest = [row for row in rows if row.study == rows[-1].study]
        return Section(f"trend-{place}", title, blocks, headline=" ".join(map(sentence_on, latest)))

    def title_of(self, construct: str) -> str:
        places = {persons.BEFORE: _("before the lists"), persons.END: _("at the end")}
        for snapshot in self.snapshots:
            asked = snapshot.results.person_questions
            for name, place in zip(asked.get("construct", []), asked.get("place", []), strict=True):
                if persons.score_column(name, place) == construct:
                    return f"{name_of(name)} ({places[place]})"
        return name_of(construct)

    def plot_of(self, title: str, rows: list[TrendRow]) -> Lines:
        series = {
            arm: [point_of(self.numbers[row.study], row) for row in rows if row.arm == arm]
            for arm in distinct(row.arm for row in rows)
        }
        return Lines(
            title=_("%(name)s: scores with 95%% intervals") % {"name": title},
            x_label=_("Study"),
            series=series,
            places=distinct(self.numbers[row.study] for row in rows),
            breaks=distinct(self.numbers[row.study] for row in rows if row.is_break),
        )

    def grid_of(self, rows: list[TrendRow]) -> Grid:
        """With one arm, its name is in the chart."""
        has_arms = len(distinct(row.arm for row in rows)) > 1
        labels = [_("Study"), _("Algorithm")] if has_arms else [_("Study")]
        cells = []
        for row in rows:
            study = f"{self.numbers[row.study]}. {row.study}"
            names = [study, row.arm] if has_arms else [study]
            cells.append([*names, with_interval(row), change_cell(row), number(row.n, 0)])
        headers = [*labels, _("Score"), _("Change"), "n"]
        strong = [row.has_changed for row in rows]
        return Grid(_("With intervals (95%)"), headers, cells, len(labels), strong)

    @cached_property
    def people(self) -> Section:
        headers = [_("Study"), _("Opened"), _("Invited"), _("Started"), _("Complete")]
        has_returns = self.attrition["asked_again"].any()
        if has_returns:
            headers += [_("Asked again"), _("Returned"), _("Attrition")]
        rows = []
        for study in self.attrition.itertuples():
            counts = [
                study.invited,
                study.started,
                study.complete,
                study.asked_again,
                study.returned,
            ]
            name = f"{self.numbers[study.study]}. {study.study}"
            cells = [name, study.opened_on, *(number(count, 0) for count in counts)]
            rows.append([*cells, percent(study.attrition)][: len(headers)])
        blocks: list[Block] = [Grid(_("People"), headers, rows, labels=2)]
        if has_returns:
            text = _(
                "Attrition is among those who completed the study before and were asked again. "
                "If those who stay differ from those who leave, a change reflects that too."
            )
            blocks.append(Text(text, "made"))
        return Section("attrition", _("Who took part"), blocks)

    @property
    def cautions(self) -> list[str]:
        return list(cautions_on(self.snapshots))

    def charts(self) -> list[Chart]:
        return charts_in(self.constructs)

    def html(self) -> bytes:
        return as_file("analysis/trend.html", self, self.charts())


def change_cell(row: TrendRow) -> str:
    if row.is_break:
        return _("break")
    if absent(row.change):
        return MISSING
    limits = "" if absent(row.change_low) else interval(row.change_low, row.change_high)
    return f"{number(row.change)} {limits}".strip()


def sentence_on(row: TrendRow) -> str:
    if row.is_break:
        text = _("%(name)s: %(score)s, which cannot be compared with %(since)s.")
    elif absent(row.change_low):
        text = _("%(name)s: %(score)s.")
    elif not row.has_changed:
        text = _("%(name)s: %(score)s, with no clear change since %(since)s (%(low)s to %(high)s).")
    elif row.change > 0:
        text = _("%(name)s: %(score)s, up by %(points)s since %(since)s (%(low)s to %(high)s).")
    else:
        text = _("%(name)s: %(score)s, down by %(points)s since %(since)s (%(low)s to %(high)s).")
    return text % {
        "name": row.arm,
        "score": number(row.estimate),
        "points": number(abs(row.change)),
        "since": row.since,
        "low": number(row.change_low),
        "high": number(row.change_high),
    }


def cautions_on(snapshots: Sequence[Snapshot]) -> Iterator[str]:
    for snapshot in snapshots:
        results = snapshot.results
        if results.stop:
            yield f"{snapshot.study}: {results.stop}"
        elif not results.summary.estimated:
            yield f"{snapshot.study}: {' '.join(map(str, results.notes))}"
        elif results.settings.study.interim:
            text = _("“%(study)s” is still running, and its intervals do not allow for looks.")
            yield text % {"study": snapshot.study}
    settings = [snapshot.results.settings for snapshot in snapshots]
    if len({(str(each.study.strata), str(each.rake), each.importance) for each in settings}) > 1:
        yield _("The studies are not all weighted in the same way, which can show as a change.")
    if any(each.study.open_link and each.study.session == 1 for each in settings[1:]):
        yield _("With an open link, a change can also come from who chose to take part.")
    if sum(snapshot.results.summary.estimated for snapshot in snapshots) > 1:
        yield _("Each interval stands alone, so about one in twenty shows a change by chance.")
