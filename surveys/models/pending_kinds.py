"""Kinds of dataset that hold a change which is still being written. See `building.pending`."""

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.models.study import Study

TO_INVITE = "to-invite"
TO_ANONYMISE = "to-anonymise"
PENDING_KINDS = [TO_INVITE, TO_ANONYMISE]


def require_all_written(study: Study) -> None:
    """For whatever must have all of the study's people."""
    if study.datasets.filter(kind__in=PENDING_KINDS).exists():
        text = _("The people of “%(study)s” are still being written. Try again in a minute.")
        raise Refusal(text % {"study": study.slug})
