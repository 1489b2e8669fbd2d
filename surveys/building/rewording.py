"""The one change that an opened study's texts allow: new words for the same meaning."""

from collections.abc import Callable, Sequence

from django.db import models
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.core.texts import Text, lines, lines_with_gaps
from surveys.design import references, wording
from surveys.design.questions.asked import names_chosen
from surveys.models import Event, Question, Study
from surveys.models.locks import LockedStudy


def record_consent(study: Study) -> None:
    """Adds the consent text to its versions if it has changed. A person's row names theirs."""
    text = dict(wording.text_of(study, "consent"))
    if not study.consents or study.consents[-1] != text:
        study.consents = [*study.consents, text]


def require_same_answers(
    old: Text, new: Text, split: Callable[[str], list[str]], choice_ids: Sequence[str]
) -> None:
    """Refuses choices, or a scale's labels, whose lines may not mean what they did.

    Stored answers and settings name choices and points by their place.
    """
    old_versions = [split(version) for version in old.values()]
    new_versions = [split(version) for version in new.values()]
    if set(map(len, new_versions)) != set(map(len, old_versions)):
        raise Refusal(_("An open study must keep its number of choices and points."))
    if choice_ids:  # they are the wording at opening
        old_versions.append(list(choice_ids))
    for labels in new_versions:
        is_new = labels not in old_versions
        if is_new and any(references.reordered(earlier, labels) for earlier in old_versions):
            text = _(
                "An open study must keep its choices and points in their order, and all different."
            )
            raise Refusal(text)
        if choice_ids and len(set(labels)) < len(labels):
            raise Refusal(_("Give at least two choices, all different."))


def require_same_audience(question: Question, old: Text, new: Text) -> None:
    """Naming what was chosen hides a question from those who chose nothing."""
    if question.about != Question.About.CHOSEN and names_chosen(old) != names_chosen(new):
        raise Refusal(_("In an open study, {chosen} cannot be added to this text or taken out."))


def fix_wording(
    study: LockedStudy, holder: models.Model, name: str, text: Text, user: User | None
) -> None:
    """Changes words, never the choices or points themselves, and logs both versions.

    `holder` is the study, or one of its questions or scales; `name` is the field with the text.
    """
    old: Text = getattr(holder, name)
    if old == text:
        return
    if isinstance(holder, Question) and name == "choices":
        require_same_answers(old, text, lines, holder.codes)
    if isinstance(holder, Question):
        require_same_audience(holder, old, text)
    if name == "labels":
        require_same_answers(old, text, lines_with_gaps, choice_ids=())
    setattr(holder, name, dict(text))
    holder.save()
    record_consent(study)

    holder_name = getattr(holder, "code", None) or getattr(holder, "name", study.slug)
    log_fix(study, f"{holder_name} {name}", old, text, user)


def log_fix(study: LockedStudy, what: str, old: Text, new: Text, user: User | None) -> None:
    for language in sorted({*old, *new}):
        if old.get(language) != new.get(language):
            change = f"“{old.get(language, '')}” → “{new.get(language, '')}”"
            study.log(user, Event.Action.WORDING, f"{what} [{language}]: {change}")
