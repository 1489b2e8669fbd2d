"""The one change that an opened study's texts allow: new words for the same meaning."""

from collections.abc import Callable, Sequence

from django.db import models
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.core.texts import Text, lines, lines_with_gaps
from surveys.design import references, wording
from surveys.models import Event, Question, Study
from surveys.models.locks import LockedStudy


def record_consent(study: Study) -> None:
    text = dict(wording.text_of(study, "consent"))
    if study.consents[-1:] != [text]:
        study.consents = [*study.consents, text]


def require_same_answers(
    old: Text, new: Text, split: Callable[[str], list[str]], ids: Sequence[str]
) -> None:
    """Stored answers and settings name choices and points by their place, so each line must keep
    its meaning.
    """
    if {len(split(version)) for version in new.values()} != {
        len(split(version)) for version in old.values()
    }:
        raise Refusal(_("An open study must keep its number of choices and points."))
    for version in new.values():
        labels = split(version)
        earlier = [*map(split, old.values()), *([list(ids)] if ids else [])]
        if labels not in earlier and any(references.reordered(known, labels) for known in earlier):
            raise Refusal(
                _(
                    "An open study must keep its choices and points in their order, and all "
                    "different."
                )
            )
        if ids and len(set(labels)) < len(labels):
            raise Refusal(_("Give at least two choices, all different."))


def fix_wording(
    study: LockedStudy, holder: models.Model, name: str, text: Text, user: User | None
) -> None:
    """Changes words, never the choices or points themselves, and logs both versions."""
    old = getattr(holder, name)
    if old == text:
        return
    if isinstance(holder, Question) and name == "choices":
        require_same_answers(old, text, lines, holder.codes)
    if name == "labels":
        require_same_answers(old, text, lines_with_gaps, ())
    setattr(holder, name, dict(text))
    holder.save()
    record_consent(study)
    for language in sorted({*old, *text}):
        if old.get(language) != text.get(language):
            what = getattr(holder, "code", None) or getattr(holder, "name", study.slug)
            study.log(
                user,
                Event.Action.WORDING,
                (
                    f"{what} {name} [{language}]: “{old.get(language, '')}” → "
                    f"“{text.get(language, '')}”"
                ),
            )
