"""For the paper: a methods paragraph from the study's own settings and counts, the participant flow, and tables to paste."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.report.blocks import Code, Grid, Section, Text, absent, number, rows_of
from analysis.report.verdicts import difference_grid, name_of, score_grid
from analysis.results import Results
from surveys.models import Status
from surveys.quality import FLAGS


def design_sentences(results: Results) -> Iterator[str]:
    study, summary = results.settings.study, results.summary
    values = {"arms": len(summary["algorithms"]), **study}
    if "shown" not in study:
        designs = {"within": _("within subjects"), "between": _("between subjects"), "side-by-side": _("side by side")}
        yield _("We compared %(arms)s algorithms %(design)s.") % (values | {"design": designs[summary["design"]]})
        return
    if study["simulated"]:
        yield _("All participants were simulated.")
    if study["design"] == "side-by-side":
        yield (
            _(
                "We compared %(arms)s algorithms side by side, in lists of %(list_length)s items; each participant judged %(shown)s of the pairs."
            )
            % values
        )
    elif study["design"] == "between":
        yield (
            _(
                "We compared %(arms)s algorithms between subjects; each participant rated one, in lists of %(list_length)s items."
            )
            % values
        )
    else:
        yield (
            _(
                "We compared %(arms)s algorithms within subjects; each participant rated %(shown)s, in lists of %(list_length)s items."
            )
            % values
        )
    if study["rounds"] > 1:
        yield _("There were %(rounds)s rounds, averaged within each participant.") % values
    if study["production_arms"]:
        yield _("Each participant rated the algorithm that they already had in production.")
    else:
        assigned = {
            "within": _("Algorithms and their orders (a Williams design) were assigned in permuted blocks."),
            "between": _("Algorithms were assigned in permuted blocks."),
            "side-by-side": _("Pairs, their orders and their sides were assigned in permuted blocks."),
        }
        yield assigned[study["design"]]
        if study["strata"]:
            yield _("Each stratum had its own blocks.")
    yield _("Participants were not told which algorithm made a list.")
    if study["double_blind"]:
        yield _("The researchers saw results under random codes until the study was closed.")
    if study["same_lists"]:
        yield _("Everyone saw the same lists, so the results describe those lists.")
    if study["wording_fixes"]:
        yield _("The wording was corrected after opening (changes: %(wording_fixes)s).") % values


def sample_sentences(results: Results) -> Iterator[str]:
    study, summary = results.settings.study, results.summary
    if "shown" in study:
        values = study | {"strata": ", ".join(study["strata"]), "complete": summary["n"] + summary["excluded"]}
        allocations = {
            "proportional": _("proportional"),
            "equal": _("equal"),
            "importance": _("importance-based"),
            "neyman": "Neyman",
        }
        values["allocation"] = allocations[study["allocation"]]
        if study["open_link"]:
            yield _("Participants came through an open link.")
        elif study["invited"] >= study["frame"]:
            yield _("We invited all %(invited)s members of the panel.") % values
        elif study["strata"]:
            yield (
                _(
                    "We invited a random sample of %(invited)s from a panel of %(frame)s, stratified by %(strata)s (%(allocation)s allocation)."
                )
                % values
            )
        else:
            yield _("We invited a random sample of %(invited)s from a panel of %(frame)s.") % values
        yield _("%(consented)s consented and %(complete)s completed the study.") % values
        if rules := ", ".join(str(FLAGS[flag]) for flag in study["exclude_on"]):
            yield _("Exclusion rules set before opening: %(rules)s.") % {"rules": rules}
    yield _("We excluded %(excluded)s and analysed %(n)s.") % summary


def analysis_sentences(results: Results) -> Iterator[str]:
    settings, summary, measured = results.settings, results.summary, []
    for row in rows_of(results.reliability, algorithm=""):
        question = rows_of(results.questions, construct=row["construct"])[0]
        values = {
            "name": name_of(row["construct"]),
            "items": row["items"],
            "low": number(question["min"], 0),
            "high": number(question["max"], 0),
        }
        alpha = "" if absent(row["alpha"]) else f", α = {number(row['alpha'])}"
        measured.append(
            _("%(name)s (%(items)s-item scale, %(low)s to %(high)s%(alpha)s)") % (values | {"alpha": alpha})
        )
    if measured:
        yield _("We measured %(constructs)s; the first was primary.") % {"constructs": ", ".join(measured)}
        yield _("A score is the mean of a construct's items, reversed where needed, if at least half were answered.")
    if settings.composite:
        parts = ", ".join(f"{name_of(name)} {weight:g}" for name, weight in settings.composite.items())
        yield _("The composite is a weighted mean of: %(parts)s.") % {"parts": parts}
    if summary["design"] == "side-by-side":
        yield _("Strengths were fitted by weighted least squares, with a term for the side.")
    if settings.strata:
        yield _("Respondents were weighted to the sizes of their strata.")
    if settings.rake:
        yield _("Weights were raked to the population's margins of %(names)s.") % {"names": ", ".join(settings.rake)}
    yield from (str(note) for note in results.notes if "groups" in note.values)  # merged categories
    if settings.importance:
        yield _("Weights were then multiplied by %(name)s, so estimates are importance-weighted means.") % {
            "name": settings.importance
        }
    if settings.strata or settings.rake or settings.importance:
        values = {"n_eff": number(summary["n_eff"], 1), "effect": number(summary["design_effect"])}
        yield _("The effective sample size was %(n_eff)s (design effect %(effect)s).") % values
    else:
        yield _("No weights were used.")
    yield _(
        "Standard errors come from a delete-one-participant jackknife with recalibration. We give 95% t intervals, "
        "and p-values with Holm's correction over the pairs within each construct."
    )


def participant_flow(results: Results) -> Grid:
    study, summary = results.settings.study, results.summary
    statuses = study.get("statuses", {})
    ends = [Status.SCREENED_OUT, Status.FULL, Status.FAILED, Status.WITHDRAWN]
    rows = [
        (_("Invited"), study.get("invited")),
        (_("Declined"), statuses.get(Status.DECLINED)),
        (_("Consented"), study.get("consented")),
        *((str(status.label), statuses.get(status)) for status in ends),
        (_("Did not finish"), statuses.get(Status.STARTED)),
        (_("Completed"), summary["n"] + summary["excluded"]),
        *(
            (_("Flagged: %(flag)s") % {"flag": FLAGS.get(flag, flag)}, count)
            for flag, count in study.get("flags", {}).items()
        ),
    ]
    shown = [[label, count] for label, count in rows if count]
    return Grid(
        _("Participant flow"), ["", "n"], [*shown, [_("Excluded"), summary["excluded"]], [_("Analysed"), summary["n"]]]
    )


def paper(results: Results) -> Section:
    methods = " ".join([*design_sentences(results), *sample_sentences(results), *analysis_sentences(results)])
    tables = [score_grid(results), difference_grid(results), participant_flow(results)]
    blocks = [
        Text(methods, "methods"),
        tables[2],
        Code("LaTeX", "\n\n".join(table.latex() for table in tables)),
        Code("Markdown", "\n\n".join(table.markdown() for table in tables)),
    ]
    return Section("paper", _("For the paper"), blocks)
