"""A construct's verdict in words: its headline, and a sentence for each pair."""

from collections import Counter

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Row, absent, clear, number, p_value, rows_of
from analysis.stats.comparisons import ALPHA, clear_wins
from analysis.stats.scoring import COMPOSITE
from surveys.design.bank import display_name


def name_of(construct: str) -> str:
    return _("Composite") if construct == COMPOSITE else display_name(construct)


def subject(results: Results, algorithm: str) -> str:
    """One list for everyone says something about that list, not about the algorithm behind it."""
    study = results.settings.study
    if study.same_lists or algorithm in study.fixed_lists:
        return _("the list from %(algorithm)s") % {"algorithm": algorithm}
    return algorithm


def sentence(text: str) -> str:
    # An algorithm's name keeps its case, even at the start.
    return text[0].upper() + text[1:] if text.startswith("the list from ") else text


def higher_first(row: Row) -> Row:
    if not row["estimate"] < 0:
        return row
    turned = {"a": row["b"], "b": row["a"], "estimate": -row["estimate"], "d": -row["d"]}
    for prefix in ("", "watched_"):
        if f"{prefix}low" in row:
            turned |= {f"{prefix}low": -row[f"{prefix}high"], f"{prefix}high": -row[f"{prefix}low"]}
    return row | turned


def deciding_limits(row: Row) -> tuple[float, float]:
    """Those that go with the verdict: after looks, the boundary's."""
    prefix = "watched_" if "watched_low" in row else ""
    return row[f"{prefix}low"], row[f"{prefix}high"]


def head_to_head_of(results: Results, row: Row) -> Row | None:
    """The pair's direct comparison, higher first."""
    direct = rows_of(results.head_to_head, construct=row["construct"])
    return next(
        (
            higher_first(other)
            for other in direct
            if {other["a"], other["b"]} == {row["a"], row["b"]}
        ),
        None,
    )


def is_contradicted(row: Row) -> bool:
    """Whether only its head-to-head result keeps the pair from being clear."""
    would_be_clear = row["watched_low"] > 0 if "watched_low" in row else row["p_holm"] < ALPHA
    return would_be_clear and not clear(row)


def says_nothing_yet(results: Results, row: Row) -> bool:
    """With few people, the interval that allows for looks is wider than the scale."""
    if "watched_low" not in row or clear(row):
        return False
    lowest, highest = results.summary.scales[row["construct"]]
    return absent(row["watched_low"]) or row["watched_high"] - row["watched_low"] > highest - lowest


def watched_pair_text(row: Row) -> str:
    if clear(row):
        return _(
            "%(a)s scores %(estimate)s points above %(b)s (%(low)s to %(high)s, allowing for the "
            "looks; d = %(d)s)."
        )
    return _(
        "No clear difference between %(a)s and %(b)s: allowing for the looks, the data are "
        "compatible with anything from %(low)s to %(high)s points."
    )


def ordinary_pair_text(row: Row) -> str:
    if clear(row):
        return _(
            "%(a)s scores %(estimate)s points above %(b)s (95%% interval %(low)s to %(high)s; "
            "Holm p %(p)s; d = %(d)s)."
        )
    if row["low"] > 0:
        return _(
            "No clear difference between %(a)s and %(b)s: the 95%% interval, %(low)s to %(high)s "
            "points, is above 0, but not after the correction for comparing several pairs (Holm p "
            "%(p)s)."
        )
    return _(
        "No clear difference between %(a)s and %(b)s: the data are compatible with anything from "
        "%(low)s to %(high)s points."
    )


def pair_sentence(results: Results, row: Row) -> str:
    """`row` has the higher algorithm first."""
    low, high = deciding_limits(row)
    direct = head_to_head_of(results, row)
    values = {
        "a": subject(results, row["a"]),
        "b": subject(results, row["b"]),
        "estimate": number(row["estimate"]),
        "low": number(low),
        "high": number(high),
        "d": number(row["d"]),
        "p": p_value(row["p_holm"]),
        "direct": number(direct and direct["estimate"]),
    }
    if absent(row["p"]):
        text = _("%(a)s and %(b)s cannot be compared with these answers.")
    elif direct and is_contradicted(row):
        text = _(
            "No verdict between %(a)s and %(b)s: %(a)s is %(estimate)s points higher over all "
            "comparisons, but %(direct)s points lower head to head."
        )
    elif direct and clear(direct) and not clear(row) and fits_no_ranking(results, row["construct"]):
        values |= {"a": subject(results, direct["a"]), "b": subject(results, direct["b"])}
        text = _(
            "%(a)s scores %(direct)s points above %(b)s head to head, but not clearly over all "
            "comparisons."
        )
    elif says_nothing_yet(results, row):
        text = _(
            "No clear difference between %(a)s and %(b)s: allowing for the looks, there are too "
            "few people yet."
        )
    else:
        text = watched_pair_text(row) if "watched_low" in row else ordinary_pair_text(row)
    return sentence(text % values)


def fits_no_ranking(results: Results, construct: str) -> bool:
    return any(row["p"] < ALPHA for row in rows_of(results.ranking_fit, construct=construct))


def disputed(results: Results, construct: str, pairs: list[Row]) -> bool:
    return fits_no_ranking(results, construct) or any(map(is_contradicted, pairs))


def no_difference(results: Results, pairs: list[Row]) -> str:
    compared = [row for row in pairs if not absent(row["p"])]
    if any(says_nothing_yet(results, row) for row in compared):
        return _("No clear difference. Allowing for the looks, there are too few people yet.")
    limits = [deciding_limits(row)[1] for row in compared]
    text = _(
        "No clear difference. Gaps of up to %(points)s points are still compatible with the data."
    )
    return text % {"points": number(max(limits))}


def without_winner(results: Results, wins: list[tuple[str, str]], lower_is_better: bool) -> str:
    """The most that can be said: who is last, or else who beats the most."""
    ((best, _wins),) = Counter(better for better, _worse in wins).most_common(1)
    ((worst, losses),) = Counter(worse for _better, worse in wins).most_common(1)
    if losses == len(results.summary.algorithms) - 1:
        if lower_is_better:
            text = _("%(name)s scores highest, which is worst; there is no single winner.")
        else:
            text = _("%(name)s scores lowest; there is no single winner.")
        return text % {"name": subject(results, worst)}
    if lower_is_better:
        text = _("%(name)s scores below %(others)s, which is better; there is no single winner.")
    else:
        text = _("%(name)s scores above %(others)s; there is no single winner.")
    beaten = ", ".join(subject(results, worse) for better, worse in wins if better == best)
    return text % {"name": subject(results, best), "others": beaten}


def headline(results: Results, construct: str) -> str:
    pairs = [higher_first(row) for row in rows_of(results.differences, construct=construct)]
    lower_is_better = results.settings.lower_is_better(construct)
    if all(absent(row["p"]) for row in pairs):
        return _("No verdict: there are too few answers, or they do not vary.")
    if winner := results.winner(construct):
        text = (
            _("%(name)s scores lowest, which is best.")
            if lower_is_better
            else _("%(name)s scores highest.")
        )
        return sentence(text % {"name": subject(results, winner)})
    if disputed(results, construct, pairs):
        return _("No single winner: the head-to-head results do not fit one ranking.")
    if wins := clear_wins(pairs, lower_is_better):
        return sentence(without_winner(results, wins, lower_is_better))
    return no_difference(results, pairs)
