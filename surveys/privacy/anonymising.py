"""Cutting a closed study's answers loose from the people who gave them."""

import json
from collections import defaultdict
from operator import itemgetter

from django.db.models import CharField, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.access import Action, may
from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset, User
from blindtaste.core.storage import datasets
from blindtaste.core.storage.database import wipe_log
from blindtaste.core.storage.pacing import Rows, change_in_steps, delete_in_steps
from blindtaste.core.storage.stored_tables import load_table
from panels.bands import WITHHELD
from surveys.building import deleting, editing, pending, readiness, sampling_frame
from surveys.design.blueprint import Blueprint
from surveys.design.item_columns import merged_details, source_datasets
from surveys.fieldwork import rewards
from surveys.models import (
    VOID,
    Event,
    Item,
    Mail,
    Participation,
    PostedLists,
    SeenUser,
    Status,
    Study,
    Tally,
    Voucher,
    locks,
)
from surveys.models.pending_kinds import TO_ANONYMISE, require_all_written
from surveys.models.schemas import ListDetails
from surveys.models.signals import anonymising
from surveys.privacy import unlinking
from surveys.privacy.crowds import Crowds
from surveys.privacy.personal_files import PERSONAL_KINDS
from surveys.taking import closing, withdrawal

ITEM_FIELDS = [
    field.name for field in Item._meta.concrete_fields if field.name not in {"id", "dataset"}
]


def require_closed(study: Study) -> None:
    if study.state != Study.State.CLOSED:
        raise Refusal(_("Close the study first."))
    running = [session.slug for session in unlinking.sessions_with(study) if session.is_running]
    if running:
        text = _("A study's sessions are anonymised together. Close these first: %(studies)s.")
        raise Refusal(text % {"studies": some(running)})


def loose_ends(study: Study) -> str:
    """What anonymising now would cost people; empty if nothing."""
    sentences = []
    sessions = unlinking.sessions_with(study)
    if len(sessions) > 1:
        text = _("All its sessions are anonymised together: %(studies)s.")
        sentences.append(text % {"studies": some(session.slug for session in sessions)})
    if unpaid := sum(rewards.outstanding(Blueprint(session)) for session in sessions):
        text = _("People with a reward that is not recorded as paid or given: %(count)s.")
        sentences.append(text % {"count": unpaid})
    under_way = sum(closing.under_way(session) for session in sessions if session.finish_by)
    if under_way:
        text = _("People who are under way and could still finish: %(count)s.")
        sentences.append(text % {"count": under_way})
    return " ".join(sentences)


def anonymise(study: Study, user: User | None = None) -> None:
    """Run again after an interruption, it does what is left."""
    require_closed(study)
    sessions = unlinking.sessions_with(study)
    if not study.results_final:
        require_all_written(study)
    if user and not all(may(user, Action.MANAGE, session) for session in sessions):
        raise Refusal(_("Its sessions are anonymised together, and you do not own them all."))
    if not any(session.results_final for session in sessions):
        unlinking.unlink(sessions)
    for session in sessions:
        if not session.results_final:
            with datasets.discarding_on_error():
                cut_loose(session, user)
        finish(session)


def finish(study: Study) -> None:
    """Does what `cut_loose` has left to do, if anything."""
    if not study.results_final:
        return
    pending.write_out(study, TO_ANONYMISE, forget_people)
    with locks.locked(study):
        withdrawal.announce_erasure(study.pk)  # what was stored has exact attributes and weights
    datasets.discard_unused(study.frozen.files_before_anonymising)
    wipe_log()


def cut_loose(study: Study, user: User | None) -> None:
    """Does the slow work first, and then changes the study in one transaction.

    The people and the files are too many to change inside it, so it only notes them.
    """
    version_before = Tally.objects.get(study=study).version
    blueprint = Blueprint(study)
    crowds = Crowds.of(study)
    anonymising.send(sender=None, study=study, crowds=crowds.by_pseudonym())
    personal_lists = [file for file in blueprint.list_datasets if ListDetails.of(file).personal]
    loses_titles = any(ListDetails.of(file).titled for file in personal_lists)
    catalogue = one_catalogue(blueprint) if loses_titles else None
    changes = pending.stage(TO_ANONYMISE, crowds.changes(blueprint))

    with locks.changing(study) as locked:
        # Taking the lock added one. Any more, and the crowds or the last results may be stale.
        if Tally.objects.get(study=study).version != version_before + 1:
            raise Refusal(_("The study changed while it was being anonymised. Anonymise it again."))
        files_before = file_ids(study)
        deleting.drop_rehearsal(study)
        editing.drop_previews(study)
        readiness.forget_findings(study)
        editing.stop_schedule(locked)
        study.datasets.add(changes)
        study.datasets.remove(*study.datasets.filter(kind__in=PERSONAL_KINDS))
        for algorithm in blueprint.algorithms:
            algorithm.datasets.remove(*personal_lists)
        if catalogue:
            study.datasets.remove(*study.datasets.filter(kind="catalogue"))
            study.datasets.add(catalogue)
            study.frozen.item_sources = [catalogue.pk]
        study.filters = sampling_frame.impersonal_filters(study)
        study.frozen.files_before_anonymising = files_before
        study.panel = None
        study.anonymised_at = study.anonymised_at or timezone.now()
        study.results_final = True
        study.log(user, Event.Action.ANONYMISED)


def one_catalogue(blueprint: Blueprint) -> Dataset:
    """Stores the items of all sources as one, because lists that carry titles are about to go."""
    items_by_key = {}
    for source in reversed(blueprint.item_sources):  # so that the first source has the last word
        for item in Item.objects.filter(dataset=source).values(*ITEM_FIELDS):
            items_by_key[item["key"]] = item
    in_order = sorted(items_by_key.values(), key=itemgetter("number"))
    renumbered = (item | {"number": number} for number, item in enumerate(in_order))
    details = merged_details(source_datasets(blueprint))
    catalogue = datasets.create("catalogue", "catalogue.csv", len(in_order), details)
    rows = map(itemgetter(*ITEM_FIELDS), renumbered)
    datasets.insert_rows(Item(dataset=catalogue), ITEM_FIELDS, rows)
    return catalogue


def file_ids(study: Study) -> list[int]:
    """Of all the datasets that the study and its rehearsal use."""
    studies = [study, *Study.objects.filter(rehearsal_of=study)]
    return [dataset.pk for holder in studies for dataset in editing.datasets_of(holder)]


def forget_people(study: Study, changes: Dataset) -> None:
    attributes_by_person = load_table(changes).frame["attributes"].to_dict()

    def forget(people: Rows) -> None:
        locks.take(study.pk)  # or a withdrawal could write back the row as it was
        pending.note_progress(study, changes)
        Mail.objects.filter(participation__in=people).delete()
        PostedLists.objects.filter(participation__in=people).delete()
        Voucher.objects.filter(participation__in=people).update(participation=None)
        ids_by_attributes = defaultdict(list)  # so that people who are alike take one UPDATE
        for pk, status in people.values_list("pk", "status"):
            is_exported = pk in attributes_by_person and status != Status.WITHDRAWN
            ids_by_attributes[attributes_by_person[pk] if is_exported else "{}"].append(pk)
        for attributes, ids in ids_by_attributes.items():
            Participation.objects.filter(pk__in=ids).update(
                **anonymous(study, json.loads(attributes))
            )

    change_in_steps(study.participations.all(), forget)
    delete_in_steps(SeenUser.objects.filter(stratum__study=study))


def anonymous(study: Study, attributes: dict[str, str]) -> dict[str, object]:
    """The tokens go too, since a list of links would lead back to the people."""
    values: dict[str, object] = dict.fromkeys(["user_id", "email", "outside_id", "unsaved"], "")
    values["token"] = Concat(Value(VOID), Cast("pk", CharField()))
    values["interview_token"] = None
    values["attributes"] = attributes
    if any(attributes.get(name) == WITHHELD for name in study.strata):
        values["stratum"] = None  # its label would give the value back
    return values
