"""The same differences under other choices of weights and people, and what those change."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.engine.sensitivity import FIRST_LIST
from analysis.report.blocks import Block, Grid
from analysis.report.construct_names import name_of
from analysis.report.estimates import MOST_PAIRS_SHOWN, worth_showing
from analysis.report.numbers import MISSING, with_interval
from analysis.report.rows import Difference, rows_of

MOST_ROWS_SHOWN = 60


@dataclass(frozen=True, kw_only=True)
class Reported(Difference):
    construct: str


@dataclass(frozen=True, kw_only=True)
class Varied(Reported):
    variant: str


def flag_variants() -> dict[str, str]:
    """Labels by variant, for those that leave out flagged people."""
    return {
        "without_attention": _("Without those who failed an attention check"),
        "without_speeding": _("Without those flagged for speeding"),
        "without_straight-lining": _("Without those flagged for straight-lining"),
        "without_flagged": _("Without all flagged people"),
    }


def variant_labels() -> dict[str, str]:
    return {
        "unweighted": _("No weights"),
        "population": _("Population weights, no importance"),
        "with_excluded": _("Excluded people put back"),
        FIRST_LIST: _("First list only"),
        **flag_variants(),
    }


def changes_verdict(reported: Difference, varied: Varied) -> bool:
    """The first list alone has far less power, so only a reversal counts there."""
    if varied.variant == FIRST_LIST:
        return reported.clear and varied.verdict == -reported.verdict
    return varied.verdict != reported.verdict


def turned_by(results: Results, construct: str) -> list[str]:
    """The variants that change one of this construct's verdicts."""
    pairs = rows_of(results.differences, Difference, construct=construct)
    reported = {(pair.a, pair.b): pair for pair in pairs}
    turning = {
        varied.variant
        for varied in rows_of(results.sensitivity, Varied, construct=construct)
        if changes_verdict(reported[varied.a, varied.b], varied)
    }
    return [variant for variant in variant_labels() if variant in turning]


def starred(pair: Difference | None) -> str:
    """None is a pair of a variant that could not be weighted."""
    if pair is None:
        return MISSING
    return f"{with_interval(pair)} *" if pair.clear else with_interval(pair)


def variant_grid(results: Results, caption: str, wanted: Iterable[str]) -> list[Block]:
    """The reported differences beside those of the `wanted` variants, if the study has any.

    Rows in which a verdict changes stand out.
    """
    variants = [variant for variant in wanted if variant in results.summary.variants]
    if not variants:
        return []
    varied = {
        (pair.variant, pair.construct, pair.a, pair.b): pair
        for pair in rows_of(results.sensitivity, Varied)
    }
    rows = []
    changed = []
    for pair in worth_showing(rows_of(results.differences, Reported), results):
        others = [varied.get((variant, pair.construct, pair.a, pair.b)) for variant in variants]
        rows.append([name_of(pair.construct), pair.label, starred(pair), *map(starred, others)])
        changed.append(any(other.verdict != pair.verdict for other in others if other))
    labels = variant_labels()
    headers = [_("Construct"), _("Pair"), _("As reported")]
    headers += [labels[variant] for variant in variants]
    key = _("(* clear; highlighted where the verdict changes)")
    is_long = len(rows) > min(MOST_PAIRS_SHOWN * len(results.summary.constructs), MOST_ROWS_SHOWN)
    return [Grid(f"{caption} {key}", headers, rows, labels=2, strong=changed, folded=is_long)]
