"""What changed while the study ran, how it ended, and who had looked by then."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine.facts import Facts
from analysis.engine.inputs import Settings
from analysis.engine.results import Results
from analysis.report.cautions import only_checked_itself
from surveys.models import Study
from surveys.taking import closing


def sentences(results: Results) -> Iterator[str]:
    facts = results.settings.study
    yield from changes(facts)
    if facts.interim:
        yield _("The study was still running.")
        return
    if facts.closed_because == closing.BY_DATE:
        yield _("The study closed on its closing date.")
    if facts.closed_because == closing.BY_COUNT:
        yield _("The study closed on reaching its set number of completions.")
    yield from looks(results.settings)


def setting_label(setting: str) -> str:
    labels = {field.name: field.verbose_name for field in Study._meta.concrete_fields}
    return str(labels.get(setting, setting))


def quoted_label(setting: str) -> str:
    return f"“{setting_label(setting)}”"


def changes(facts: Facts) -> Iterator[str]:
    if facts.registered:
        text = _("The plan was recorded on %(date)s, before opening (changes since: %(count)s).")
        yield text % {"date": facts.registered, "count": len(facts.departures)}
    if facts.wording_fixes:
        text = _("The wording was corrected after opening (changes: %(wording_fixes)s).")
        yield text % {"wording_fixes": facts.wording_fixes}
    if facts.direction_changes:
        text = _("Which way is better was changed after opening (changes: %(direction_changes)s).")
        yield text % {"direction_changes": facts.direction_changes}
    if facts.changed_settings:
        text = _("These settings were changed after opening: %(names)s.")
        yield text % {"names": ", ".join(map(quoted_label, facts.changed_settings))}
    if facts.reopened:
        text = _("The study was closed and reopened (times: %(reopened)s).")
        yield text % {"reopened": facts.reopened}


def looks(settings: Settings) -> Iterator[str]:
    facts = settings.study
    if facts.looks:
        text = _("Results were looked at before the study ended (logged looks: %(looks)s).")
        yield text % {"looks": facts.looks}
    elif only_checked_itself(facts):
        yield _(
            "The results were checked automatically for a winner; nobody saw them before the "
            "study ended."
        )
    elif facts.looks_logged and not facts.simulated and not settings.watched_alpha:
        yield _("Nobody looked at the results by algorithm before the study ended.")
    if facts.watch == Study.Watch.AT_END:
        yield _(
            "Its end was fixed before the first look and it ran to that end; until then, verdicts "
            "needed a sequential boundary at α = 0.01."
        )
