"""Changing a study's buttons and standard texts, which opening does not freeze."""

from blindtaste.core.models import User
from blindtaste.core.texts import Text
from surveys.building.rewording import log_fix
from surveys.models.locks import LockedStudy


def set_label(study: LockedStudy, name: str, text: Text, user: User | None) -> None:
    """An empty text brings the standard wording back."""
    old = study.labels.pop(name, {})
    if text:
        study.labels[name] = dict(text)
    if not study.is_draft:
        log_fix(study, f"labels {name}", old, text, user)
