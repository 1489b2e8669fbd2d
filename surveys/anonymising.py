"""Cutting a closed study's answers loose from the people who gave them."""

from django.db.models import CharField, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core import datasets
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, User
from surveys import editing
from surveys.blueprint import Blueprint
from surveys.imports import PER_USER
from surveys.models import Event, Item, Mail, Study
from surveys.signals import anonymising


def require_closed(study: Study) -> None:
    if study.state != Study.State.CLOSED:
        raise Refusal(_("Close the study first."))


def one_catalogue(blueprint: Blueprint) -> Dataset:
    """The items of all sources, because lists that carry titles are about to go."""
    names = ["key", "number", "title", "subtitle", "categories", "description", "image", "search_text"]
    items = {
        row[0]: row
        for source in reversed(blueprint.item_sources)
        for row in Item.objects.filter(dataset=source).values_list(*names)
    }
    catalogue = datasets.create("catalogue", "catalogue.csv", len(items), {"by_popularity": False})
    datasets.insert_rows(Item(dataset=catalogue), names, items.values())
    return catalogue


def anonymise(study: Study, user: User | None = None) -> None:
    require_closed(study)
    if study.anonymised_at:
        return
    anonymising.send(sender=None, study=study)
    blueprint = Blueprint(study)
    personal = [dataset for dataset in blueprint.list_datasets if dataset.details["personal"]]
    catalogue = one_catalogue(blueprint) if any(dataset.details["titled"] for dataset in personal) else None
    with editing.changing(study):
        editing.drop_rehearsal(study)
        editing.drop_previews(study)
        Mail.objects.filter(mailing__study=study).delete()
        study.vouchers.update(participation=None)
        # A list of links would lead back to the people. No address matches a token of this form.
        void = Concat(Value("void-"), Cast("pk", CharField()))
        study.participations.update(user_id="", email="", outside_id="", token=void)
        for kind in ["frame", *PER_USER, *(["catalogue"] if catalogue else [])]:
            editing.detach(study, kind)
        for algorithm in blueprint.algorithms:
            algorithm.datasets.remove(*personal)
        editing.discard_later(personal)
        if catalogue:
            study.datasets.add(catalogue)
            study.frozen["item_sources"] = [catalogue.pk]
        study.panel, study.anonymised_at = None, timezone.now()
        study.log(user, Event.Action.ANONYMISED)


def anonymise_job(study_id: int, user_id: int) -> None:
    anonymise(Study.objects.get(pk=study_id), User.objects.get(pk=user_id))
