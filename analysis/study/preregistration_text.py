"""The plan of a study as entries that can be compared, and as Markdown for a registry."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from blindtaste.core.texts import markdown_escaped, pick
from surveys import directions
from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.importing.studyfile.notations import inline, written_value
from surveys.models import Algorithm, Study
from surveys.models.settings.definition import Setting

# The settings that a plan holds, by the part of the text that lists them.
DESIGN = [
    *["list_length", "layout", "show", "explanations", "choose", "factors", "between"],
    *["algorithms_per_person", "pairs_per_person", "rounds", "round_by_round", "arm_column"],
    *["preferences", "rate_preferences", "shuffle"],
]
SAMPLE = [
    *["strata", "bands", "sample_size", "target", "allocation", "spread", "quotas", "filters"],
    *["skip_studies", "rest_days", "only_with_lists", "rate", "rates"],
]
END = ["close_after", "closes_at", "capacity", "close_when_decided"]
EXCLUSIONS = ["exclude_on", "seconds_per_question"]
ANALYSIS = ["rake", "importance", "composite", "path_model", "subgroups"]
TOLD_IN_SENTENCES = ["design", "double_blind", "primary", "baseline", "margin", "guardrails"]
PLANNED = [*TOLD_IN_SENTENCES, *DESIGN, *SAMPLE, *END, *EXCLUSIONS, *ANALYSIS]
SETTINGS = Setting.all_of(Study)

ALGORITHMS = "algorithms"
QUESTION = "question "  # followed by its code


def described(algorithm: Algorithm) -> str:
    return f"{algorithm.name} {inline(algorithm.levels)}" if algorithm.levels else algorithm.name


class Plan:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.study = blueprint.study
        shown = list(map(blueprint.presentation, blueprint.conditions))
        self.compares = len(shown) > 1
        self.settled = {
            # Opening stores these defaults, which must not pass for a change.
            "list_length": ", ".join(map(str, sorted({each.list_length for each in shown}))),
            "layout": ", ".join(sorted({each.layout for each in shown})),
            "primary": next(iter(blueprint.constructs), ""),
            "filters": sorted(self.study.filters),  # their values may name people
        }

    def setting(self, name: str) -> str:
        """As the study file spells it. Empty if it is not set."""
        value = self.settled.get(name, getattr(self.study, name))
        if value in (None, "", [], {}) or value is False:
            return ""
        if isinstance(value, datetime):
            return f"{value.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
        if name not in self.settled:
            value = written_value(SETTINGS[name], value, self.study.language)
        return str(value) if isinstance(value, str) else inline(value)

    def question(self, asked: Asked) -> str:
        """Its wording, and whatever decides how it is scored."""
        question = asked.question
        language = self.study.language
        details = [asked.construct or asked.person_construct, question.place, question.role]
        if asked.construct or asked.person_construct:
            details.append(f"{asked.points[0]}–{asked.points[-1]}")
        if question.reversed:
            details.append("reversed")
        if asked.construct and self.better(asked) == directions.LOWER:
            details.append("better: lower")
        rules = {
            "choices": asked.choices(language),
            "accept": question.accept,
            "show_if": question.show_if,
        }
        details += [f"{key}: {inline(value)}" for key, value in rules.items() if value]
        return f"{asked.text(language)} ({', '.join(filter(None, details))})"

    def better(self, asked: Asked) -> str:
        construct = asked.question.construct
        stated = construct.better if construct else ""
        return stated or directions.of_construct(asked.construct or "")

    def entries(self) -> dict[str, str]:
        """They are the same in every language of the admin."""
        entries = {ALGORITHMS: ", ".join(sorted(map(described, self.blueprint.algorithms)))}
        entries |= {name: self.setting(name) for name in PLANNED}
        for code, asked in self.blueprint.questions.items():
            entries[QUESTION + code] = self.question(asked)
        return entries

    def listed(self, names: Iterable[str]) -> str:
        lines = [
            f"- {capfirst(SETTINGS[name].field.verbose_name)}: {markdown_escaped(value)}"
            for name in names
            if (value := self.setting(name))
        ]
        return "\n".join(lines)


def text_of(blueprint: Blueprint) -> str:
    plan = Plan(blueprint)
    study = blueprint.study
    parts = {
        _("Research question"): question_part(plan),
        _("Design"): design_part(plan),
        _("Measures"): measures_part(plan),
        _("Sample and end"): sample_part(plan),
        _("Exclusions"): exclusions_part(plan),
        _("Analysis"): analysis_part(plan),
    }
    title = markdown_escaped(pick(study.title, study.language))
    paragraphs = [f"# {_('Preregistration')}: {title}"]
    for heading, part in parts.items():
        paragraphs += [f"## {heading}", *filter(None, part)]
    return "\n\n".join(paragraphs) + "\n"


def question_part(plan: Plan) -> Iterator[str]:
    study = plan.study
    entries = {key: markdown_escaped(value) for key, value in plan.entries().items()}
    if plan.compares:
        yield _("We will compare the recommendations of: %(algorithms)s.") % entries
    else:
        yield _("We will measure how people rate the recommendations of %(algorithms)s.") % entries
    if entries["primary"]:
        yield _("The primary construct is %(primary)s. All others are secondary.") % entries
    if study.baseline:
        text = _(
            "A candidate will replace %(baseline)s if it is better, or at most %(margin)s points "
            "worse, on the primary construct and on any guardrails."
        )
        yield text % entries
        yield plan.listed(["guardrails"])


def design_part(plan: Plan) -> Iterator[str]:
    study = plan.study
    if not plan.compares:
        yield plan.listed(DESIGN)
        return
    text = _("%(design)s. Conditions: %(count)s.")
    yield text % {"design": study.get_design_display(), "count": len(plan.blueprint.conditions)}
    if study.paired:
        text = _("Each participant will judge %(shown)s of the pairs, side by side.")
    else:
        text = _("Each participant will rate %(shown)s of the conditions.")
    yield text % {"shown": plan.blueprint.screens_per_round}
    if study.arm_column:
        yield _("Each participant will rate the algorithm that they have in production.")
    else:
        yield _("Conditions and their orders will be assigned in permuted blocks.")
    if study.double_blind:
        yield _("We will see the results under random codes until the study is closed.")
    yield plan.listed(DESIGN)


def measures_part(plan: Plan) -> Iterator[str]:
    yield _(
        "A score is the mean of a construct's items, reversed where needed, if at least half "
        "were answered."
    )
    questions = plan.blueprint.questions.values()
    yield "\n".join(
        f"- {markdown_escaped(f'{asked.code}: {plan.question(asked)}')}" for asked in questions
    )


def sample_part(plan: Plan) -> Iterator[str]:
    study = plan.study
    if study.is_later_session:
        text = _("We will invite those who complete the last session, each %(days)s days after it.")
        yield text % {"days": f"{study.wait_days:g}"}
    elif plan.blueprint.posted:
        yield _("The product will report its users, and we will invite a random sample of them.")
        yield plan.listed(name for name in SAMPLE if name != "allocation")
    elif plan.blueprint.open_link:
        yield _("Participants will come through an open link.")
        yield plan.listed(["strata", "bands", "target", "quotas"])
    else:
        yield _("Participants will be invited from a panel.")
        yield plan.listed(SAMPLE)
    if study.has_fixed_end or study.close_when_decided:
        yield _("The study will end as follows.")
    else:
        yield _("No end is fixed: we will close the study by hand.")
    yield plan.listed(END)


def exclusions_part(plan: Plan) -> Iterator[str]:
    yield _(
        "We will analyse those who complete the study and are not excluded. Any exclusion "
        "by hand will be reported."
    )
    yield plan.listed(EXCLUSIONS)


def analysis_part(plan: Plan) -> Iterator[str]:
    if plan.compares:
        yield _(
            "For each construct we will test whether the conditions differ, and with factors each "
            "main effect and interaction. Pairs will be compared two-sided at α = 0.05, with "
            "Holm's correction. If results are looked at before a fixed end, a sequential boundary "
            "applies."
        )
    else:
        yield _("For each construct we will give the score with its interval (95%).")
    if plan.study.strata:
        yield _("Respondents will be weighted to the sizes of their strata.")
    if plan.blueprint.person_constructs:
        names = markdown_escaped(", ".join(plan.blueprint.person_constructs))
        yield _("We will explore these as moderators: %(names)s.") % {"names": names}
    if not plan.study.path_model and len(plan.blueprint.constructs) > 1:
        yield _("No path model is planned, so any path analysis will be exploratory.")
    yield plan.listed(ANALYSIS)
