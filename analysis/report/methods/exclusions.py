"""Who was excluded, by what, and how much the team knew at the time."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from surveys.taking.flow import OVER_CAPACITY
from surveys.taking.quality import FLAGS


def sentences(results: Results) -> Iterator[str]:
    facts = results.settings.study
    if facts.exclude_on:
        rules = ", ".join(str(FLAGS[flag]) for flag in facts.exclude_on)
        yield _("Exclusion rules set before opening: %(rules)s.") % {"rules": rules}
    for cause, text in texts_by_cause().items():
        if count := facts.exclusions.get(cause):
            yield text % {"count": count}
    text = _("In all, we excluded %(excluded)s and analysed %(n)s.")
    yield text % {"excluded": results.summary.excluded, "n": results.summary.n}


def texts_by_cause() -> dict[str, str]:
    return {
        "by rule": _("These rules excluded %(count)s."),
        OVER_CAPACITY: _("Excluded for finishing after the study was full: %(count)s."),
        "by hand, unseen": _("Excluded by hand: %(count)s."),
        "by hand, seen": _("Excluded by hand after results had been seen: %(count)s."),
        "by hand, unblinded": _("Excluded by hand after unblinding: %(count)s."),
        "put back, unseen": _("Put back by hand, despite a rule: %(count)s."),
        "put back, seen": _(
            "Put back by hand after results had been seen, despite a rule: %(count)s."
        ),
        "put back, unblinded": _("Put back by hand after unblinding, despite a rule: %(count)s."),
    }
