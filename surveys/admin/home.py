"""A study's home page: its state, what is missing and the next step."""

from typing import Any
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.db.models import Count
from django.http import HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.access import Action, may
from blindtaste.core.admin.pages import Request, page
from blindtaste.core.errors import some
from surveys.admin.extensions import Stage, extensions
from surveys.building import checks, readiness
from surveys.design import bank, platforms
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import rewards
from surveys.models import Kind, Status, Study
from surveys.taking import closing


def sharing(link: str) -> dict[str, Any]:
    return {
        "link": link,
        "qr": segno.make(link, error="m").svg_data_uri(scale=4, border=2, light="#fff"),
        "only_here": urlsplit(link).hostname in {"127.0.0.1", "localhost", "::1"},
    }


def recruitment_stage(blueprint: Blueprint) -> Stage:
    study, facts = blueprint.study, []
    links = [(_("Edit"), reverse("recruitment", args=[study.pk]))]
    if study.closes_at and study.state != Study.State.CLOSED:
        facts.append(
            _("Closes at %(time)s.")
            % {"time": f"{timezone.localtime(study.closes_at):%Y-%m-%d %H:%M %Z}"}
        )
    if study.close_after and study.state != Study.State.CLOSED:
        facts.append(
            _("Closes after %(number)s completions.") % {"number": f"{study.close_after:,}"}
        )
    if study.close_when_decided and study.state != Study.State.CLOSED:
        facts.append(_("Closes once there is a winner."))
    if closing.closed_because(study) == closing.BY_VERDICT:
        facts.append(_("It closed itself, because the primary construct had a winner."))
    if not study.is_draft and (blueprint.rewarded or study.platform):
        links.append((_("Rewards"), reverse("rewards", args=[study.pk])))
        if blueprint.has_vouchers and (waiting := rewards.to_release(study).count()):
            facts.append(_("Vouchers that wait for your release: %(count)s.") % {"count": waiting})
    return Stage(
        _("Recruitment"), " ".join(facts) or _("Dates, places, platforms and rewards."), links
    )


def problems_of(request: Request, blueprint: Blueprint) -> list[checks.Problem] | None:
    """None while the files are being checked."""
    if not blueprint.study.is_draft:
        return []
    if problems := checks.problems(blueprint):
        return problems
    in_files = readiness.known_problems(blueprint)
    if in_files and not may(request.user, Action.EDIT, blueprint.study):  # the details name people
        return [
            checks.Problem(
                in_files[0].section, _("The files do not fit together yet. An editor can see why.")
            )
        ]
    return in_files


def building_stages(blueprint: Blueprint, problems: list[checks.Problem]) -> list[Stage]:
    study, catalogue = blueprint.study, blueprint.study.dataset("catalogue")

    def url(name: str, *arguments: str) -> str:
        return reverse(name, args=[study.pk, *arguments])

    if catalogue:
        items = _("%(count)s items from %(file)s.") % {
            "count": f"{catalogue.rows:,}",
            "file": catalogue.name,
        }
    else:
        items = (
            _("The titles come from the list files.")
            if blueprint.item_sources and not any(p.section == "catalogue" for p in problems)
            else ""
        )
    constructs = [
        bank.display_name(name) for name in study.constructs.values_list("name", flat=True)
    ]
    questions = _("%(count)s questions. %(constructs)s") % {
        "count": study.questions.count(),
        "constructs": some(constructs, 12),
    }
    if blueprint.open_link:
        people = _("Anyone with the link can take part.")
    else:
        people = _("Private links for people from %(source)s.") % {
            "source": study.panel or _("the lists")
        }
    change = _("Edit") if study.is_draft else _("View")
    stages = {
        "catalogue": Stage(
            _("Catalogue"),
            items,
            [
                (
                    _("Replace") if catalogue and study.is_draft else _("Upload"),
                    url("upload", "catalogue"),
                )
            ],
        ),
        "lists": Stage(
            _("Algorithms and lists"),
            some(sorted(a.name for a in blueprint.algorithms), 12),
            [(change, url("algorithms"))],
        ),
        "questions": Stage(
            _("Questionnaire"),
            questions,
            [(change, url("questionnaire")), (_("Title and consent"), url("texts"))],
        ),
        "sample": Stage(
            _("Panel and sample"), people, [(change, url("sample"))] if study.is_draft else []
        ),
        "recruitment": recruitment_stage(blueprint),
    }
    if study.is_draft:
        stages["lists"].summary += (
            f". {study.get_design_display()}." if blueprint.algorithms else ""
        )
        stages["lists"].links.append((_("Design"), url("design")))
    for section, stage in stages.items():
        stage.problems = [problem.text for problem in problems if problem.section == section]
        stage.done = not stage.problems
    return list(stages.values())


def home(request: Request, study: Study) -> HttpResponseBase:
    blueprint = Blueprint(study)
    problems = problems_of(request, blueprint)
    stages = building_stages(blueprint, problems or [])
    people = study.participations.exclude(kind=Kind.PREVIEW)
    counts = dict(people.values_list("status").annotate(Count("pk")))
    shares = study.is_running and blueprint.open_link and not study.simulated
    response = page(
        request,
        "surveys/admin/home.html",
        str(study),
        is_home=True,
        study=study,
        stages=stages,
        checking=problems is None,
        next_stage=next((stage for stage in stages if stage.problems), None),
        panels=[stage for make in extensions.stages if (stage := make(request, study))],
        open_link=blueprint.open_link,
        share=sharing(settings.PUBLIC_URL + platforms.entry_path(study)) if shares else None,
        counts={
            "invited": sum(counts.values()) - counts.get(Status.WAITING, 0),
            "started": counts.get(Status.STARTED, 0),
            "complete": people.filter(status=Status.COMPLETE, exclusion="").count(),
        },
        arms=blueprint.conditions if study.double_blind and not study.blind else [],
        can_interview=may(request.user, Action.INTERVIEW, study) and study.is_running,
    )
    if problems is None:
        response["Refresh"] = "2"
    return response
