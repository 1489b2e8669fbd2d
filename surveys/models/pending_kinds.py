"""Kinds of dataset that hold a change which is still being written. See `building.pending`."""

from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.models.study import Study

TO_INVITE = "to-invite"
LISTS_HAVE_COME = "lists-have-come"
TO_ANONYMISE = "to-anonymise"
PENDING_KINDS = [TO_INVITE, LISTS_HAVE_COME, TO_ANONYMISE]
LONGEST_PAUSE = timedelta(minutes=1)


def stalled_if_before() -> datetime:
    """A table that was last worked on before this has lost its writer."""
    return timezone.now() - LONGEST_PAUSE


def require_all_written(study: Study) -> None:
    """Call before reading the study's people as a whole, or acting on all who meet a condition."""
    if study.datasets.filter(kind__in=PENDING_KINDS).exists():
        text = _("The people of “%(study)s” are still being written. Try again in a minute.")
        raise Refusal(text % {"study": study.slug})
