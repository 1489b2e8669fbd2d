"""Problems with a draft's place in its series, and with its schedule."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from surveys.building import joining
from surveys.design.blueprint import Blueprint
from surveys.models import Study
from surveys.models.settings.definition import Setting
from surveys.models.settings.series import People

# A later session gives people the plans that they had, and weights them as before.
AS_IN_THE_LAST_SESSION = [
    *["design", "rounds", "between", "algorithms_per_person", "pairs_per_person"],
    *["strata", "bands", "rake", "importance", "arm_column"],
]
FEWEST_DAYS_BETWEEN_SAMPLES = 1


def series_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    if not study.is_draft:
        return
    yield from schedule_problems(blueprint)
    if study.is_later_session:
        yield from session_problems(blueprint)
    fellows = list(joining.fellows(study))
    if any(other.export_user_ids != study.export_user_ids for other in fellows):
        yield _(
            "A series shares its pseudonyms, so user ids can be exported from all its studies or "
            "from none."
        )
    if study.previous and study.series != study.previous.series:
        text = _("A study that repeats another stays in its series, “%(name)s”.")
        yield text % {"name": study.previous.series}
    yield from blind_problems(blueprint, fellows)


def blind_problems(blueprint: Blueprint, fellows: list[Study]) -> Iterator[str]:
    study = blueprint.study
    earlier = joining.conditions_in(fellows)
    names = set(condition_names(blueprint))
    revealed = {name for name, arm in earlier.items() if not arm.is_hidden}
    if (names & earlier.keys()) - revealed and not study.double_blind:
        yield _("The series is still blind. Keep this study double blind, or unblind the others.")
    series = joining.series_for(study)
    if series and series.user_ids_exported and study.double_blind and len(names - revealed) > 1:
        yield _(
            "The user ids of this series have been exported, and could tell which code is which "
            "arm. Run this comparison outside the series, or without the double blind."
        )


def schedule_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    if not (study.repeat_people or study.repeat_times or study.repeat_days is not None):
        return
    if not study.repeat_people or study.repeat_days is None:
        yield _("A schedule needs to know with whom to repeat the study, and after how many days.")
    elif study.repeat_people == People.SAME:
        yield from lists_for_sessions(blueprint)
    elif study.repeat_days < FEWEST_DAYS_BETWEEN_SAMPLES:
        yield _("Fresh samples must be at least a day apart.")


def lists_for_sessions(blueprint: Blueprint) -> Iterator[str]:
    if blueprint.posted:
        yield _(
            "With lists that your product posts, a study can only be repeated with a fresh sample."
        )


def session_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    last = study.previous
    if last is None or last.anonymised_at:
        yield _("The last session is deleted or anonymised, so its people cannot be invited.")
        return
    yield from lists_for_sessions(blueprint)
    settings = Setting.all_of(Study)
    changed = [
        settings[name].key
        for name in AS_IN_THE_LAST_SESSION
        if getattr(study, name) != getattr(last, name)
    ]
    if condition_names(blueprint) != condition_names(Blueprint(last)):
        changed.append("algorithms")
    if changed:
        text = _(
            "People keep their conditions and weights, so these must stay as in “%(study)s”: "
            "%(keys)s."
        )
        yield text % {"study": last.slug, "keys": some(changed)}
    if study.limited:
        yield _(
            "A later session invites all who completed the last, so it has no capacity or quotas."
        )


def condition_names(blueprint: Blueprint) -> list[str]:
    return [condition.name for condition in blueprint.conditions]
