"""Cutting a closed study's answers loose from the people who gave them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd
from django.db.models import CharField, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, User
from blindtaste.core.storage import batches, datasets
from blindtaste.core.storage.database import wipe_log
from panels import sampling
from panels.bands import WITHHELD
from panels.crowds import hide_in_crowds
from surveys.building import editing, readiness, sampling_frame
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import rewards
from surveys.importing.staging import PER_USER
from surveys.models import VOID, Event, Item, Kind, Mail, Status, Study, Tally, locks
from surveys.models.schemas import CatalogueDetails, ListDetails
from surveys.models.signals import anonymising
from surveys.taking import closing


def require_closed(study: Study) -> None:
    if study.state != Study.State.CLOSED:
        raise Refusal(_("Close the study first."))


def loose_ends(study: Study) -> str:
    """What anonymising now would cost people; empty if nothing."""
    counts = [
        (
            _("People with a reward that is not recorded as paid or given: %(count)s."),
            rewards.outstanding(Blueprint(study)),
        ),
        (
            _("People who are under way and could still finish: %(count)s."),
            study.finish_by and closing.under_way(study),
        ),
    ]
    return " ".join(text % {"count": count} for text, count in counts if count)


def one_catalogue(blueprint: Blueprint) -> Dataset:
    """The items of all sources, because lists that carry titles are about to go."""
    names = [
        "key",
        "number",
        "title",
        "subtitle",
        "categories",
        "description",
        "image",
        "search_text",
    ]
    items = {
        row[0]: row
        for source in reversed(blueprint.item_sources)
        for row in Item.objects.filter(dataset=source).values_list(*names)
    }
    catalogue = datasets.create("catalogue", "catalogue.csv", len(items), CatalogueDetails())
    datasets.insert_rows(Item(dataset=catalogue), names, items.values())
    return catalogue


@dataclass
class Crowds:
    """The exported people, by participation id, with their panel attributes made common to at least
    five of them.
    """

    people: pd.DataFrame  # pseudonym, attributes, stratum and crowd
    hidden: pd.DataFrame

    @classmethod
    def of(cls, study: Study) -> Self:
        exported = study.participations.filter(
            kind=Kind.counted_in(study), consented_at__isnull=False
        )
        columns = ["pk", "pseudonym", "attributes", "stratum", "status", "exclusion"]
        rows = exported.exclude(status=Status.WITHDRAWN).values_list(*columns)
        people = pd.DataFrame(rows, columns=columns).set_index("pk")
        panel_names = study.frozen.attributes
        # What the weights rest on is split first, and so loses least.
        names = [
            name
            for name in dict.fromkeys([*study.strata, *study.frozen.rake, *panel_names])
            if name in panel_names
        ]
        values = pd.DataFrame(
            people["attributes"].tolist(), people.index, names, dtype="str"
        ).fillna("")
        for name in study.frozen.cuts.keys() & names:
            values[name] = sampling.banded(
                pd.to_numeric(values[name], errors="coerce"), study.frozen.cuts[name]
            )
        # Only people who count have a weight, so they form crowds of their own.
        counted = (people["status"] == Status.COMPLETE) & (people["exclusion"] == "")
        hidden, people["crowd"] = hide_in_crowds(values, counted.astype(int))
        return cls(people, hidden)

    def by_pseudonym(self) -> pd.Series | None:
        """Each person's crowd; None if no attribute came from a panel."""
        return self.people.set_index("pseudonym")["crowd"] if len(self.hidden.columns) else None

    def store(self, blueprint: Blueprint) -> None:
        """Answers to profile questions stay. People who are not exported keep no attributes."""
        study, alike = blueprint.study, defaultdict(list)
        for pk, given, hidden in zip(
            self.people.index, self.people["attributes"], self.hidden.to_numpy(), strict=True
        ):
            answers = {name: value for name, value in given.items() if name in blueprint.profile}
            alike[tuple((answers | dict(zip(self.hidden, hidden, strict=True))).items())].append(pk)
        study.participations.update(attributes={})
        for attributes, ids in alike.items():
            changes: dict[str, Any] = {"attributes": dict(attributes)}
            if any(name in study.strata and value == WITHHELD for name, value in attributes):
                changes["stratum"] = None
            for batch in batches.in_batches(ids):
                study.participations.filter(pk__in=batch).update(**changes)


def cut_loose(study: Study, user: User | None) -> None:
    """One transaction.

    It notes the files that are to go, which are too large to delete inside it.
    """
    version = Tally.objects.get(study=study).version
    blueprint, crowds = Blueprint(study), Crowds.of(study)
    anonymising.send(sender=None, study=study, crowds=crowds.by_pseudonym())
    personal = [dataset for dataset in blueprint.list_datasets if ListDetails.of(dataset).personal]
    catalogue = (
        one_catalogue(blueprint)
        if any(ListDetails.of(dataset).titled for dataset in personal)
        else None
    )
    with locks.changing(study):
        if Tally.objects.get(study=study).version != version + 1:  # taking the lock added the one
            raise Refusal(_("The study changed while it was being anonymised. Anonymise it again."))
        rehearsals = Study.objects.filter(rehearsal_of=study)
        files = [
            dataset.pk for owner in [study, *rehearsals] for dataset in editing.datasets_of(owner)
        ]
        editing.drop_rehearsal(study)
        editing.drop_previews(study)
        readiness.forget_findings(study)
        Mail.objects.filter(mailing__study=study).delete()
        study.vouchers.update(participation=None)
        crowds.store(blueprint)
        # A list of links would lead back to the people.
        void = Concat(Value(VOID), Cast("pk", CharField()))
        study.participations.update(
            user_id="", email="", outside_id="", unsaved="", token=void, interview_token=None
        )
        study.datasets.remove(*study.datasets.filter(kind__in=["frame", *PER_USER]))
        for algorithm in blueprint.algorithms:
            algorithm.datasets.remove(*personal)
        if catalogue:
            study.datasets.remove(*study.datasets.filter(kind="catalogue"))
            study.datasets.add(catalogue)
            study.frozen.item_sources = [catalogue.pk]
        study.filters = sampling_frame.impersonal_filters(study)
        study.frozen.files_before_anonymising = files
        study.panel, study.anonymised_at = None, study.anonymised_at or timezone.now()
        study.results_final = True
        study.log(user, Event.Action.ANONYMISED)


def anonymise(study: Study, user: User | None = None) -> None:
    """Run again after an interruption, it does what is left."""
    require_closed(study)
    if not study.results_final:
        with datasets.discarding_on_error():
            cut_loose(study, user)
    datasets.discard_unused(study.frozen.files_before_anonymising)
    wipe_log()
