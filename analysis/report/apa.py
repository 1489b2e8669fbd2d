"""The results as sentences in APA style."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.construct_names import name_of
from analysis.report.factor_effects import FactorEffects, term_label
from analysis.report.numbers import absent, degrees, interval, number, p_value
from analysis.report.rows import Difference, Estimate, Score, TermTest, rows_of
from analysis.report.wording import Verdict, is_contradicted
from analysis.stats.factors import BETWEEN_FACTORS


def p_text(p: float) -> str:
    """With no 0 before the point, since p cannot exceed 1."""
    written = p_value(p).replace("0.", ".", 1)
    return f"p < {written[1:]}" if written.startswith("<") else f"p = {written}"


def f_text(test: TermTest) -> str:
    return f"F({degrees(test.df1)}, {degrees(test.df2)}) = {number(test.F)}, {p_text(test.p)}"


def estimate_text(figure: Estimate, symbol: str) -> str:
    return f"{symbol} = {number(figure.estimate)}, 95% CI {interval(figure.low, figure.high)}"


def paragraphs(results: Results) -> Iterator[str]:
    """One for each construct that has a test."""
    for construct in results.summary.constructs:
        if sentences := list(sentences_on(results, construct)):
            yield " ".join(sentences)


def sentences_on(results: Results, construct: str) -> Iterator[str]:
    effects = FactorEffects(results, construct)
    verdict = Verdict(results, construct)
    is_watched = bool(results.settings.watched_alpha)
    if effects.lead:
        for test in effects.tests:
            if not absent(test.p):
                yield on_effect(test, is_watched)
                yield from on_means(effects, test.term)
        return
    for test in rows_of(results.omnibus, TermTest, construct=construct):
        if test.df1 > 1:
            yield on_all(test, is_watched)
    scores = {
        score.algorithm: score for score in rows_of(results.scores, Score, construct=construct)
    }
    if results.summary.one_arm:
        yield from on_score(construct, *scores.values())
    for pair in verdict.pairs_to_tell():
        if is_contradicted(pair):
            yield verdict.sentence(pair)
        elif not absent(pair.p):
            yield on_pair(results, construct, pair, scores, is_alone=len(verdict.pairs) == 1)


def on_score(construct: str, score: Score) -> Iterator[str]:
    if not absent(score.low):
        figures = f"{estimate_text(score, 'M')}, SD = {number(score.sd)}"
        text = _("%(construct)s was rated %(figures)s.")
        yield text % {"construct": name_of(construct), "figures": figures}


def on_all(test: TermTest, is_watched: bool) -> str:
    if test.clear:
        text = _("%(construct)s differed significantly between the conditions, %(test)s.")
    elif is_watched:
        text = _(
            "For %(construct)s, the overall test did not cross the boundary for looks, %(test)s."
        )
    else:
        text = _("%(construct)s did not differ significantly between the conditions, %(test)s.")
    return text % {"construct": name_of(test.construct), "test": f_text(test)}


def on_effect(test: TermTest, is_watched: bool) -> str:
    is_interaction = BETWEEN_FACTORS in test.term
    effect = _("the %(term)s interaction") if is_interaction else _("the main effect of %(term)s")
    if test.clear:
        text = _("For %(construct)s, %(effect)s was significant, %(test)s.")
    elif is_watched:
        text = _("For %(construct)s, %(effect)s did not cross the boundary for looks, %(test)s.")
    else:
        text = _("For %(construct)s, %(effect)s was not significant, %(test)s.")
    named = effect % {"term": term_label(test.term)}
    return text % {"construct": name_of(test.construct), "effect": named, "test": f_text(test)}


def on_means(effects: FactorEffects, term: str) -> Iterator[str]:
    """Of a main effect's levels."""
    means = [
        f"{mean.level} ({estimate_text(mean, 'M')})"
        for mean in effects.main_means
        if mean.term == term
    ]
    if means:
        yield _("The marginal means were: %(means)s.") % {"means": "; ".join(means)}


def on_pair(
    results: Results, construct: str, pair: Difference, scores: dict[str, Score], is_alone: bool
) -> str:
    """The higher comes first. One pair alone has no correction."""

    def described(name: str) -> str:
        score = scores[name]
        if results.summary.side_by_side:  # a strength has no SD of its own
            return name
        return f"{name} (M = {number(score.estimate)}, SD = {number(score.sd)})"

    p = p_text(pair.p) if is_alone else f"Holm {p_text(pair.p_holm)}"
    figures = [
        f"t({degrees(pair.df)}) = {number(pair.t)}",
        p,
        f"d = {number(pair.d)}",
        _("difference = %(estimate)s, 95%% CI %(interval)s")
        % {"estimate": number(pair.estimate), "interval": interval(pair.low, pair.high)},
    ]
    if pair.clear:
        text = _("%(construct)s was significantly higher for %(a)s than for %(b)s, %(figures)s.")
    elif pair.watched:
        text = _(
            "For %(construct)s, the difference between %(a)s and %(b)s did not cross the boundary "
            "for looks, %(figures)s."
        )
    else:
        text = _("%(construct)s did not differ significantly between %(a)s and %(b)s, %(figures)s.")
    names = {"construct": name_of(construct), "a": described(pair.a), "b": described(pair.b)}
    return text % (names | {"figures": ", ".join(figures)})
