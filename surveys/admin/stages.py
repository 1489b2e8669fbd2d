"""The rows of the home page that say how a study is built, each with its way to change that."""

from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job
from surveys.admin import summaries
from surveys.admin.extensions import Stage, link
from surveys.building.checks import Problem
from surveys.building.checks.conditions import factor_names
from surveys.design import bank
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import rewards
from surveys.models import Design, JobName, Question, Study
from surveys.models.settings.series import People
from surveys.taking import closing

MOST_NAMES = 12
# A simple study has no row for these.
ONLY_IF_SET = {"appearance", "conditions", "plan", "product", "series"}


def edit_or_view(study: Study) -> str:
    return _("Edit") if study.is_draft else _("View")


def catalogue_stage(blueprint: Blueprint, has_problem: bool) -> Stage:
    study = blueprint.study
    catalogue = study.dataset("catalogue")
    summary = ""
    if catalogue:
        text = _("%(count)s items from %(file)s.")
        summary = text % {"count": f"{catalogue.rows:,}", "file": catalogue.name}
    elif blueprint.item_sources and not has_problem:
        summary = _("The titles come from the list files.")
    label = _("Replace") if catalogue and study.is_draft else _("Upload")
    return Stage(_("Catalogue"), summary, [link(label, "upload", study, "catalogue")])


def lists_stage(blueprint: Blueprint) -> Stage:
    study = blueprint.study
    names = sorted(algorithm.name for algorithm in blueprint.algorithms)
    summary = some(names, MOST_NAMES)
    links = [link(edit_or_view(study), "algorithms", study)]
    if study.is_draft:
        links.append(link(_("Design"), "design", study))
        # With factors between people, the row of the conditions says who rates what.
        if len(blueprint.conditions) > 1 and not study.between:
            summary += f". {study.get_design_display()}."
    return Stage(_("Algorithms and lists"), summary, links)


def appearance_stage(blueprint: Blueprint) -> Stage:
    study = blueprint.study
    summary = summaries.of_settings(summaries.beyond_defaults(blueprint))
    links = [link(edit_or_view(study), "appearance", study)]
    return Stage(_("Appearance and choosing"), summary, links)


def conditions_stage(blueprint: Blueprint) -> Stage:
    study = blueprint.study
    names = factor_names(blueprint)
    facts = []
    if len(names) > 1:
        text = _("%(count)s conditions. Factors: %(names)s.")
        facts.append(text % {"count": len(blueprint.conditions), "names": some(names, MOST_NAMES)})
    if study.between and study.design != Design.BETWEEN:
        facts.append(_("Between people: %(names)s.") % {"names": some(study.between, MOST_NAMES)})
    return Stage(_("Conditions"), " ".join(facts), [link(edit_or_view(study), "conditions", study)])


def questions_stage(study: Study) -> Stage:
    names = study.constructs.values_list("name", flat=True)
    constructs = some(map(bank.display_name, names), MOST_NAMES)
    text = _("%(count)s questions. %(constructs)s")
    questions = study.questions.exclude(type=Question.Type.PAGE)
    summary = text % {"count": questions.count(), "constructs": constructs}
    links = [
        link(edit_or_view(study), "questionnaire", study),
        link(_("Title and consent"), "texts", study),
    ]
    return Stage(_("Questionnaire"), summary, links)


def sample_stage(blueprint: Blueprint) -> Stage:
    study = blueprint.study
    if study.is_later_session:
        text = _("Those who complete the last session, each %(days)s days later.")
        return Stage(_("Panel and sample"), text % {"days": f"{study.wait_days:g}"})
    if blueprint.posted:
        summary = _("Private links for the users that your product posts.")
    elif blueprint.open_link:
        summary = _("Anyone with the link can take part.")
    else:
        source = study.panel or _("the lists")
        summary = _("Private links for people from %(source)s.") % {"source": source}
    links = [link(_("Edit"), "sample", study)] if study.is_draft else []
    return Stage(_("Panel and sample"), summary, links)


def facts_of_the_end(study: Study) -> list[str]:
    if study.state == Study.State.CLOSED:
        if closing.closed_because(study) == closing.BY_VERDICT:
            if study.baseline:
                return [_("It closed itself, because the decision was reached.")]
            return [_("It closed itself, because the primary construct had a winner.")]
        return []
    facts = []
    if study.closes_at:
        time = timezone.localtime(study.closes_at)
        facts.append(_("Closes at %(time)s.") % {"time": f"{time:%Y-%m-%d %H:%M %Z}"})
    if study.close_after:
        text = _("Closes after %(number)s completions.")
        facts.append(text % {"number": f"{study.close_after:,}"})
    if study.close_when_decided and study.baseline:
        facts.append(_("Closes once the decision is reached."))
    elif study.close_when_decided:
        facts.append(_("Closes once there is a winner."))
    return facts


def recruitment_stage(blueprint: Blueprint) -> Stage:
    study = blueprint.study
    facts = facts_of_the_end(study)
    links = [link(_("Edit"), "recruitment", study)]
    if not study.is_draft and (blueprint.rewarded or study.platform):
        links.append(link(_("Rewards"), "rewards", study))
        waiting = rewards.to_release(study).count() if blueprint.has_vouchers else 0
        if waiting:
            facts.append(_("Vouchers that wait for your release: %(count)s.") % {"count": waiting})
    summary = " ".join(facts) or _("Dates, places, platforms and rewards.")
    return Stage(_("Recruitment"), summary, links)


def plan_stage(study: Study) -> Stage:
    facts = []
    if study.baseline:
        facts.append(_("Decides against the baseline %(name)s.") % {"name": study.baseline})
    if study.path_model:
        facts.append(_("A path model of: %(names)s.") % {"names": some(study.path_model)})
    if study.subgroups:
        facts.append(_("Subgroups by: %(names)s.") % {"names": some(study.subgroups)})
    return Stage(_("Analysis plan"), " ".join(facts), [link(_("Edit"), "analysis_plan", study)])


def product_stage(study: Study) -> Stage:
    facts = []
    if study.embed_in:
        facts.append(_("Can be embedded in: %(sites)s.") % {"sites": some(study.embed_in)})
    if study.export_user_ids:
        facts.append(_("Editors may export user ids."))
    return Stage(_("Embedding and user ids"), " ".join(facts), [link(_("Edit"), "product", study)])


def series_stage(study: Study) -> Stage:
    facts = []
    if study.series:
        facts.append(_("In the series “%(name)s”.") % {"name": study.series})
    if study.repeat_people and study.repeat_days is not None:
        text = _("Repeats with a fresh sample after %(days)s days.")
        if study.repeat_people == People.SAME:
            text = _("Asks the same people again after %(days)s days.")
        facts.append(text % {"days": f"{study.repeat_days:g}"})
    stage = Stage(_("Series and schedule"), " ".join(facts), [link(_("Edit"), "schedule", study)])
    job = ledger.latest(JobName.REPEAT_ON_SCHEDULE, study.scope) if study.repeat_people else None
    if job and job.state == Job.State.FAILED:
        stage.summary += " " + _("The next study could not be opened. Its draft says why.")
    return stage


def building_stages(blueprint: Blueprint, problems: list[Problem]) -> list[Stage]:
    troubled_sections = {problem.section for problem in problems}
    stages = {
        "catalogue": catalogue_stage(blueprint, has_problem="catalogue" in troubled_sections),
        "lists": lists_stage(blueprint),
        "appearance": appearance_stage(blueprint),
        "conditions": conditions_stage(blueprint),
        "questions": questions_stage(blueprint.study),
        "sample": sample_stage(blueprint),
        "recruitment": recruitment_stage(blueprint),
        "plan": plan_stage(blueprint.study),
        "product": product_stage(blueprint.study),
        "series": series_stage(blueprint.study),
    }
    for section, stage in stages.items():
        stage.problems = [problem.text for problem in problems if problem.section == section]
        stage.done = not stage.problems
    return [
        stage
        for section, stage in stages.items()
        if section not in ONLY_IF_SET or stage.summary or stage.problems
    ]
