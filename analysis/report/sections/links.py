"""Which offline measure of a list goes with which of people's answers about it."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Block, Grid, Section, Text
from analysis.report.construct_names import name_of
from analysis.report.estimates import effect_cells, effect_headers
from analysis.report.measure_names import OFFLINE
from analysis.report.numbers import absent, interval, number
from analysis.report.rows import Effect, rows_of
from blindtaste.core.texts import Label

MOST_FINDINGS = 4


@dataclass(frozen=True, kw_only=True)
class Link(Effect):
    """Points of the construct for each standard deviation of the measure."""

    measure: str
    construct: str

    @property
    def measure_label(self) -> Label:
        return OFFLINE.get(self.measure, self.measure)


def section(results: Results) -> Section:
    title = _("Which offline measure predicts which perception?")
    links = [link for link in rows_of(results.associations, Link) if not absent(link.estimate)]
    if not links:
        return Section("links", title)
    strongest = strongest_by_construct(links)
    blocks: list[Block] = [finding(link) for link in strongest[:MOST_FINDINGS]]
    if not strongest:
        blocks.append(Text(_("No offline measure clearly goes with any construct.")))
    explanation = _(
        "These are associations between lists, with the algorithm and the position held "
        "fixed. Holm's correction covers the whole table."
    )
    blocks += [Text(explanation), grid(links)]
    return Section("links", title, blocks)


def strongest_by_construct(links: list[Link]) -> list[Link]:
    """Each construct's strongest clear link, the strongest of all first."""
    clear = [link for link in links if link.clear]
    strongest: dict[str, Link] = {}
    for link in sorted(clear, key=lambda link: -abs(link.estimate)):
        strongest.setdefault(link.construct, link)
    return list(strongest.values())


def finding(link: Link) -> Text:
    sign = "+" if link.estimate > 0 else ""
    text = _(
        "%(construct)s goes most with %(measure)s: %(slope)s points %(interval)s for each "
        "standard deviation more."
    )
    values = {
        "construct": name_of(link.construct),
        "measure": link.measure_label,
        "slope": sign + number(link.estimate),
        "interval": interval(link.low, link.high),
    }
    return Text(text % values, "headline")


def grid(links: list[Link]) -> Grid:
    caption = _("Every measure with every construct")
    headers = [_("Measure"), _("Construct"), *effect_headers()]
    rows = [[link.measure_label, name_of(link.construct), *effect_cells(link)] for link in links]
    strong = [link.clear for link in links]
    return Grid(caption, headers, rows, labels=2, strong=strong, folded=True)
