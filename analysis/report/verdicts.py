"""The top of the report: what was found for each construct, in plain words."""

from django.utils.translation import gettext as _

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
from analysis.results import Results
from analysis.stats.scoring import COMPOSITE
from surveys.bank import display_name

SMALL_EFFECTIVE_N = 30
MOST_SENTENCES = 6


def name_of(construct: str) -> str:
    return _("Composite") if construct == COMPOSITE else display_name(construct)


def subject(results: Results, algorithm: str) -> str:
    """One list for everyone says something about that list, not about the algorithm behind it."""
    return (
        _("the list from %(algorithm)s") % {"algorithm": algorithm}
        if results.settings.study.get("same_lists")
        else algorithm
    )


def sentence(text: str) -> str:
    # An algorithm's name keeps its case, even at the start.
    return text[0].upper() + text[1:] if text.startswith("the list from ") else text


def higher_first(row: Row) -> Row:
    if not row["estimate"] < 0:
        return row
    return row | {
        "a": row["b"],
        "b": row["a"],
        "estimate": -row["estimate"],
        "low": -row["high"],
        "high": -row["low"],
        "d": -row["d"],
    }


def pair_sentence(results: Results, row: Row) -> str:
    values = {key: number(row[key]) for key in ("estimate", "low", "high", "d")} | {"p": p_value(row["p_holm"])}
    values |= {"a": subject(results, row["a"]), "b": subject(results, row["b"])}
    if clear(row):
        text = _(
            "%(a)s scores %(estimate)s points above %(b)s (95%% interval %(low)s to %(high)s; Holm p %(p)s; d = %(d)s)."
        )
    elif absent(row["p"]):
        text = _("%(a)s and %(b)s cannot be compared with these answers.")
    else:
        text = _(
            "No clear difference between %(a)s and %(b)s: the data are compatible with anything from %(low)s to %(high)s points."
        )
    return sentence(text % values)


def headline(results: Results, construct: str) -> str:
    pairs = [higher_first(row) for row in rows_of(results.differences, construct=construct)]
    wins, others = [row for row in pairs if clear(row)], len(results.summary["algorithms"]) - 1
    if all(absent(row["p"]) for row in pairs):
        return _("No verdict: there are too few answers, or they do not vary.")
    if not wins:
        largest = max(row["high"] for row in pairs if not absent(row["high"]))
        return _("No clear difference. Gaps of up to %(points)s points are still compatible with the data.") % {
            "points": number(largest)
        }
    winners, losers = ([row[side] for row in wins] for side in "ab")
    best, worst = max(winners, key=winners.count), max(losers, key=losers.count)
    if winners.count(best) == others:
        text = _("%(name)s scores highest.") % {"name": subject(results, best)}
    elif losers.count(worst) == others:
        text = _("%(name)s scores lowest; there is no single winner.") % {"name": subject(results, worst)}
    else:
        beaten = ", ".join(subject(results, row["b"]) for row in wins if row["a"] == best)
        text = _("%(name)s scores above %(others)s; there is no single winner.") % {
            "name": subject(results, best),
            "others": beaten,
        }
    return sentence(text)


def effective_n(row: Row) -> str:
    return number(row["n_eff"], 0) + " †" * (0 < row["n_eff"] < SMALL_EFFECTIVE_N)


def score_grid(results: Results, construct: str | None = None) -> Grid:
    rows = rows_of(results.scores, **({"construct": construct} if construct else {}))
    cells = [
        [name_of(r["construct"]), r["algorithm"], number(r["estimate"]), interval(r), number(r["n"], 0), effective_n(r)]
        for r in rows
    ]
    figure = _("Strength") if results.summary["design"] == "side-by-side" else _("Score")
    headers, skip = (
        [_("Construct"), _("Algorithm"), figure, _("Interval (95%)"), "n", _("Effective n")],
        int(bool(construct)),
    )
    return Grid(_("Scores"), headers[skip:], [row[skip:] for row in cells], labels=2 - skip)


def pair_label(row: Row) -> str:
    return f"{row['a']} − {row['b']}"


def difference_grid(results: Results, construct: str | None = None) -> Grid:
    rows = [
        higher_first(row) for row in rows_of(results.differences, **({"construct": construct} if construct else {}))
    ]
    cells = [
        [
            name_of(r["construct"]),
            pair_label(r),
            number(r["estimate"]),
            interval(r),
            p_value(r["p_holm"]),
            number(r["d"]),
        ]
        for r in rows
    ]
    headers, skip = (
        [_("Construct"), _("Pair"), _("Difference"), _("Interval (95%)"), _("Holm p"), "d"],
        int(bool(construct)),
    )
    return Grid(_("Differences"), headers[skip:], [row[skip:] for row in cells], 2 - skip, [clear(row) for row in rows])


def points_of(rows: list[Row]) -> list[Point]:
    return [
        Point(row["algorithm"], row["estimate"], row["low"], row["high"], charts.colour(k))
        for k, row in enumerate(rows)
    ]


def construct_section(results: Results, construct: str, index: int) -> Section:
    scores, name = rows_of(results.scores, construct=construct), name_of(construct)
    pairs = [higher_first(row) for row in rows_of(results.differences, construct=construct)]
    low, high = results.summary["scales"][construct]
    paired = results.summary["design"] == "side-by-side"
    title = _("%(name)s: strengths with 95%% intervals") if paired else _("%(name)s: scores with 95%% intervals")
    gaps = [Point(pair_label(row), row["estimate"], row["low"], row["high"], filled=clear(row)) for row in pairs]
    table = score_grid(results, construct)
    figures = [
        Chart(
            f"scores-{index}",
            charts.intervals(title % {"name": name}, points_of(scores), (0,) if paired else (low, high)),
            table,
        ),
        Chart(
            f"differences-{index}",
            charts.intervals(_("%(name)s: differences (filled: clear)") % {"name": name}, gaps, (0,)),
        ),
    ]
    leader = max(scores, key=lambda row: -1e300 if absent(row["estimate"]) else row["estimate"])["algorithm"]
    told = [row for row in pairs if len(pairs) <= MOST_SENTENCES or leader == row["a"]]
    blocks = [Text(headline(results, construct), "headline")]
    blocks += [Text(pair_sentence(results, row), "pair") for row in sorted(told, key=lambda row: not clear(row))]
    if small := [row["algorithm"] for row in scores if 0 < row["n_eff"] < SMALL_EFFECTIVE_N]:
        blocks.append(
            Text(
                _("† The effective n is below 30 for %(names)s, so read these figures with care.")
                % {"names": ", ".join(small)},
                "caution",
            )
        )
    if results.summary["design_effect"] > 3:
        blocks.append(Text(_("The design effect is above 3: a few people carry much of the weight."), "caution"))
    if turned := turned_by(results, construct):
        blocks.append(
            Text(
                _("A verdict here changes under another analysis: %(variants)s.") % {"variants": ", ".join(turned)},
                "caution",
            )
        )
    badge = _("Primary") if index == 1 else ""
    return Section(f"construct-{index}", name, [*blocks, Charts(figures), difference_grid(results, construct)], badge)


def variant_names() -> dict[str, str]:
    return {
        "unweighted": _("No weights"),
        "population": _("Population weights, no importance"),
        "with_excluded": _("Excluded people put back"),
        "first_list": _("First list only"),
    }


def verdict_of(row: Row) -> int:
    return 0 if not clear(row) else 1 if row["estimate"] > 0 else -1


def turned_by(results: Results, construct: str) -> list[str]:
    """The first list alone has far less power, so only a reversal counts there."""
    main, turned = rows_of(results.differences, construct=construct), []
    for variant, name in variant_names().items():
        rows = rows_of(results.sensitivity, construct=construct, variant=variant)
        changes = [abs(verdict_of(row) - verdict_of(other)) for row, other in zip(rows, main, strict=False)]
        if max(changes, default=0) > (variant == "first_list"):
            turned.append(name)
    return turned


def overview(results: Results) -> list[Chart]:
    constructs = [name for name in results.summary["constructs"] if name != COMPOSITE]
    if len(constructs) < 3:
        return []
    shapes, cells = [], []
    for algorithm in results.summary["algorithms"]:
        scores = {row["construct"]: row["estimate"] for row in rows_of(results.scores, algorithm=algorithm)}
        scales = [(scores[name], *results.summary["scales"][name]) for name in constructs]
        shapes.append((algorithm, [(score - low) / (high - low) for score, low, high in scales]))
        cells.append([algorithm, *(number(scores[name]) for name in constructs)])
    names = [name_of(name) for name in constructs]
    title = _("Overview: the centre is the scale's lowest value")
    return [Chart("overview", charts.radar(title, names, shapes), Grid(_("Scores"), [_("Algorithm"), *names], cells))]
