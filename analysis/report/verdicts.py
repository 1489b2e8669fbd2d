"""The top of the report: a section for each construct, with its verdict, cautions, charts and
tables.
"""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine import balance
from analysis.engine.results import Results
from analysis.report import charts
from analysis.report.blocks import (
    Chart,
    Charts,
    Grid,
    Row,
    Section,
    Text,
    absent,
    clear,
    interval,
    number,
    p_value,
    rows_of,
)
from analysis.report.charts import Point
from analysis.report.wording import (
    deciding_limits,
    disputed,
    fits_no_ranking,
    headline,
    higher_first,
    name_of,
    pair_sentence,
)
from analysis.stats.scoring import COMPOSITE

SMALL_EFFECTIVE_N = 30
MOST_SENTENCES = 6


def effective_n(row: Row) -> str:
    return number(row["n_eff"], 0) + " †" * (0 < row["n_eff"] < SMALL_EFFECTIVE_N)


def score_grid(results: Results, construct: str) -> Grid:
    cells = [
        [
            row["algorithm"],
            number(row["estimate"]),
            interval(row),
            number(row["n"], 0),
            effective_n(row),
        ]
        for row in rows_of(results.scores, construct=construct)
    ]
    figure = _("Strength") if results.summary.design == "side-by-side" else _("Score")
    return Grid(
        _("Scores"), [_("Algorithm"), figure, _("Interval (95%)"), "n", _("Effective n")], cells
    )


def pair_label(row: Row) -> str:
    return f"{row['a']} − {row['b']}"


def difference_grid(caption: str, rows: list[Row]) -> Grid:
    """With the ordinary figures, and after looks also the interval that the verdict rests on."""
    headers = [_("Pair"), _("Difference"), _("Interval (95%)"), _("Holm p"), "d"]
    cells = [
        [
            pair_label(row),
            number(row["estimate"]),
            interval(row),
            p_value(row["p_holm"]),
            number(row["d"]),
        ]
        for row in rows
    ]
    if any("watched_low" in row for row in rows):
        headers.insert(2, _("Allowing for looks"))  # early, so that a phone shows it
        for line, row in zip(cells, rows, strict=True):
            line.insert(2, interval(row, prefix="watched_"))
    return Grid(caption, headers, cells, strong=[clear(row) for row in rows])


def points_of(rows: list[Row]) -> list[Point]:
    return [
        Point(row["algorithm"], row["estimate"], row["low"], row["high"], charts.colour(k))
        for k, row in enumerate(rows)
    ]


def construct_charts(results: Results, construct: str, index: int, pairs: list[Row]) -> Charts:
    name = {"name": name_of(construct)}
    points = points_of(rows_of(results.scores, construct=construct))
    if results.summary.design == "side-by-side":
        scores = charts.intervals(_("%(name)s: strengths with 95%% intervals") % name, points, (0,))
    else:
        scale = tuple(results.summary.scales[construct])
        scores = charts.intervals(_("%(name)s: scores with 95%% intervals") % name, points, scale)
    gaps = [
        Point(pair_label(row), row["estimate"], *deciding_limits(row), filled=clear(row))
        for row in pairs
    ]
    if results.settings.watched_alpha:
        title = _("%(name)s: differences, allowing for looks (filled: clear)")
    else:
        title = _("%(name)s: differences (filled: clear)")
    differences = charts.intervals(title % name, gaps, (0,))
    return Charts(
        [
            Chart(f"scores-{index}", scores, score_grid(results, construct)),
            Chart(f"differences-{index}", differences),
        ]
    )


def construct_cautions(results: Results, construct: str) -> Iterator[str]:
    scores = rows_of(results.scores, construct=construct)
    if fits_no_ranking(results, construct):
        (test,) = rows_of(results.ranking_fit, construct=construct)
        text = _(
            "The head-to-head results do not add up to one ranking (p %(p)s), so the strengths "
            "simplify them. Read the head-to-head table too."
        )
        yield text % {"p": p_value(test["p"])}
    yield from (str(note) for note in results.notes if note.text == balance.HARDLY_REPRESENTED)
    if small := [row["algorithm"] for row in scores if 0 < row["n_eff"] < SMALL_EFFECTIVE_N]:
        text = _("† The effective n is below 30 for %(names)s, so read these figures with care.")
        yield text % {"names": ", ".join(small)}
    if (results.summary.design_effect or 0) > 3:
        yield _("The design effect is above 3: a few people carry much of the weight.")
    if turned := turned_by(results, construct):
        names = ", ".join(variant_names()[variant] for variant in turned)
        yield _("A verdict here changes under another analysis: %(variants)s.") % {
            "variants": names
        }


def told_pairs(results: Results, construct: str, pairs: list[Row]) -> list[Row]:
    """All of a few; of many, those of the best algorithm. The clear ones come first."""
    if len(pairs) > MOST_SENTENCES:
        scores = [
            row
            for row in rows_of(results.scores, construct=construct)
            if not absent(row["estimate"])
        ]
        ranking = [row["algorithm"] for row in sorted(scores, key=lambda row: row["estimate"])]
        leader = ranking[:1] if results.settings.lower_is_better(construct) else ranking[-1:]
        pairs = [row for row in pairs if row["a"] in leader or row["b"] in leader]
    return sorted(pairs, key=lambda row: not clear(row))


def construct_section(results: Results, construct: str, index: int) -> Section:
    pairs = [higher_first(row) for row in rows_of(results.differences, construct=construct)]
    blocks = [
        Text(headline(results, construct), "headline"),
        *(
            Text(pair_sentence(results, row), "pair")
            for row in told_pairs(results, construct, pairs)
        ),
        *(Text(caution, "caution") for caution in construct_cautions(results, construct)),
        construct_charts(results, construct, index, pairs),
        difference_grid(_("Differences"), pairs),
    ]
    if direct := [higher_first(row) for row in rows_of(results.head_to_head, construct=construct)]:
        grid = difference_grid(_("Head to head: each pair's own comparisons"), direct)
        grid.folded = not disputed(results, construct, pairs)
        blocks.append(grid)
    badges = [_("Primary")] if index == 1 else []
    if results.settings.lower_is_better(construct):
        badges.append(_("Lower is better"))
    return Section(f"construct-{index}", name_of(construct), blocks, " · ".join(badges))


def flag_variants() -> dict[str, str]:
    return {
        "without_attention": _("Without those who failed an attention check"),
        "without_speeding": _("Without those flagged for speeding"),
        "without_straight-lining": _("Without those flagged for straight-lining"),
        "without_flagged": _("Without all flagged people"),
    }


def variant_names() -> dict[str, str]:
    return {
        "unweighted": _("No weights"),
        "population": _("Population weights, no importance"),
        "with_excluded": _("Excluded people put back"),
        "first_list": _("First list only"),
        **flag_variants(),
    }


def verdict_of(row: Row) -> int:
    return 0 if not clear(row) else 1 if row["estimate"] > 0 else -1


def turned_by(results: Results, construct: str) -> list[str]:
    """The variants that change a verdict.

    The first list alone has far less power, so only a reversal counts there.
    """
    main, turned = rows_of(results.differences, construct=construct), []
    for variant in variant_names():
        rows = rows_of(results.sensitivity, construct=construct, variant=variant)
        changes = [
            abs(verdict_of(row) - verdict_of(other)) for row, other in zip(rows, main, strict=False)
        ]
        if max(changes, default=0) > (variant == "first_list"):
            turned.append(variant)
    return turned


def overview(results: Results) -> list[Chart]:
    constructs = [name for name in results.summary.constructs if name != COMPOSITE]
    if len(constructs) < 3:
        return []
    shapes, cells = [], []
    for algorithm in results.summary.algorithms:
        scores = {
            row["construct"]: row["estimate"]
            for row in rows_of(results.scores, algorithm=algorithm)
        }
        scales = [(scores[name], *results.summary.scales[name]) for name in constructs]
        shapes.append((algorithm, [(score - low) / (high - low) for score, low, high in scales]))
        cells.append([algorithm, *(number(scores[name]) for name in constructs)])
    names = [name_of(name) for name in constructs]
    title = _("Overview: the centre is the scale's lowest value")
    return [
        Chart(
            "overview",
            charts.radar(title, names, shapes),
            Grid(_("Scores"), [_("Algorithm"), *names], cells),
        )
    ]
