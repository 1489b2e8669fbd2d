"""Deleting a study. A large one is hidden at once, and its rows are removed in short steps."""

from django.db import transaction
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.storage.database import wipe_log
from blindtaste.core.storage.datasets import discard_unused
from blindtaste.core.storage.pacing import Rows, delete_in_steps
from surveys.building.editing import datasets_of, discard_later, stop_schedule
from surveys.models import Event, Participation, SeenUser, Study, Token, Voucher
from surveys.models.locks import changing, series_lock
from surveys.models.study import new_token
from surveys.taking.withdrawal import announce_erasure

ROWS_IN_ONE_GO = 1000  # of each large kind; a study with more is hidden first


def large_parts(study_id: int) -> list[Rows]:
    return [
        Participation.objects.filter(study=study_id),
        SeenUser.objects.filter(stratum__study=study_id),
        Voucher.objects.filter(study=study_id),
        Event.objects.filter(study=study_id),
    ]


def delete(study: Study, wait: bool = True) -> None:
    """As a user asks for it. Without `wait`, a large study's rows are left to a job."""
    following = study.next_study()
    if following and following.is_later_session and following.state != Study.State.CLOSED:
        text = _("The next session, “%(study)s”, needs this one. Close or delete that first.")
        raise Refusal(text % {"study": following.slug})
    with series_lock((study.previous or study).in_series_id), transaction.atomic():
        if study.previous:
            with changing(study.previous) as previous:
                stop_schedule(previous)  # or it would make this study again
        if heir := study.others_in_series().last():  # a series' token outlives its first study
            Token.objects.filter(study=study, with_series=True).update(study=heir)
        remove(study, wait)


def remove(study: Study, wait: bool = True) -> None:
    """With no regard for its series, as for a rehearsal or a draft that failed."""
    study_id = study.pk
    with transaction.atomic():
        drop_rehearsal(study, wait)
        announce_erasure(study_id)
        if not any(rows[ROWS_IN_ONE_GO:].exists() for rows in large_parts(study_id)):
            discard_later(datasets_of(study))
            study.delete()
            return
        hide(study)
        if wait:
            transaction.on_commit(lambda: purge(study_id))


def drop_rehearsal(study: Study, wait: bool = True) -> None:
    for rehearsal in Study.objects.filter(rehearsal_of=study):
        remove(rehearsal, wait)


def hide(study: Study) -> None:
    """It also frees whatever only one study can have."""
    Token.objects.filter(study=study).delete()
    Study.objects.filter(previous=study).update(previous=None)
    Study.objects.filter(pk=study.pk).update(
        deleted=True,
        slug=f"deleted-{new_token()}",
        owner=None,
        panel=None,
        in_series=None,
        previous=None,
        rehearsal_of=None,
    )


def purge(study_id: int) -> None:
    """Removes a hidden study. The sweep comes back to one that a crash has left."""
    study = Study.with_deleted.filter(pk=study_id, deleted=True).first()
    if study is None:
        return
    files = [dataset.pk for dataset in datasets_of(study)]
    for rows in large_parts(study_id):
        delete_in_steps(rows)
    study.delete()
    discard_unused(files)
    wipe_log()
