"""Changes to a study: building a draft, and the little that an open study still allows."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import models, transaction
from django.db.models import Max
from django.utils.text import slugify
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, User
from blindtaste.core.storage.datasets import discard_unused
from blindtaste.core.texts import Text, lines, lines_with_gaps
from panels.models import Panel
from surveys import bank, enrolment, references, wording
from surveys.models import Algorithm, Construct, Design, Event, Kind, Question, Study, Tally

MOST_QUESTIONS = 300


@contextmanager
def changing(study: Study) -> Iterator[None]:
    """Locks and reloads the study, and saves it afterwards, so that two people's changes never undo
    each other.
    """
    with enrolment.locked(study.pk):
        study.refresh_from_db()
        yield
        study.save()


@contextmanager
def editing(study: Study) -> Iterator[None]:
    with changing(study):
        require_draft(study)
        drop_previews(study)
        yield


def drop_previews(study: Study) -> None:
    study.participations.filter(
        kind=Kind.PREVIEW
    ).delete()  # they follow the old questions and lists


def require_draft(study: Study) -> None:
    if not study.is_draft:
        raise Refusal(
            _("“%(study)s” has been opened and is frozen. Make a copy to change it.")
            % {"study": study.slug}
        )


def require_opened(study: Study) -> None:
    if study.is_draft:
        raise Refusal(
            _("“%(study)s” has not been opened, so it has no answers.") % {"study": study.slug}
        )


def free_name(stem: str, taken: Collection[str], ending: str = "-{}") -> str:
    numbered = (stem + ending.format(number) for number in range(2, len(taken) + 3))
    return next(name for name in (stem, *numbered) if name not in taken)


def free_slug(wish: str) -> str:
    stem = slugify(wish)[:60].strip("-") or "study"
    return free_name(
        stem, set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    )


def create(study: Study) -> Study:
    with transaction.atomic():
        study.save()
        Tally.objects.create(study=study)
    return study


def add_questions(study: Study, questions: Sequence[Question]) -> None:
    taken = set(study.questions.values_list("code", flat=True))
    last = study.questions.aggregate(last=Max("order"))["last"] or 0
    if len(taken) + len(questions) > MOST_QUESTIONS:
        raise Refusal(_("A study can have at most 300 questions."))
    for question in questions:
        if question.code in taken:
            raise Refusal(_("The code “%(code)s” is used twice.") % {"code": question.code})
        taken.add(question.code)
        last += 1
        question.order = 0 if question.goes_first else last
    Question.objects.bulk_create(questions)


def add_construct(study: Study, name: str, scale: str = "", better: str = "") -> Construct:
    if study.constructs.filter(name=name).exists():
        raise Refusal(_("The construct “%(name)s” is there already.") % {"name": name})
    return study.constructs.create(name=name, scale=scale, better=better)


def add_bank_construct(study: Study, name: str, scale: str = "", better: str = "") -> None:
    add_questions(study, bank.construct_questions(add_construct(study, name, scale, better)))


def apply_one_pair_template(study: Study) -> None:
    """After Ekstrand et al. (2014): one pair of lists, a first impression, comparative items and a
    forced choice.
    """
    study.design, study.pairs_per_person = Design.SIDE_BY_SIDE, 1
    if not study.constructs.exists():
        for name in ["accuracy", "diversity", "personalisation", "satisfaction", "novelty"]:
            add_bank_construct(study, name)
    wanted = [bank.question(study, "first-impression"), bank.question(study, "favourite")]
    add_questions(
        study,
        [
            question
            for question in wanted
            if not study.questions.filter(code=question.code).exists()
        ],
    )
    study.questions.filter(code=wanted[0].code).update(order=0)


def discard_later(datasets: Iterable[Dataset]) -> None:
    ids = [dataset.pk for dataset in datasets]
    transaction.on_commit(lambda: discard_unused(ids))


def datasets_of(study: Study) -> list[Dataset]:
    return [*study.datasets.all(), *Dataset.objects.filter(algorithms__study=study)]


def attach_lists(study: Study, dataset: Dataset) -> None:
    name = dataset.details["algorithm"]
    if study.is_draft:
        algorithm, _created = study.algorithms.update_or_create(
            name=name, defaults={"source": Algorithm.Source.FILE}
        )
        discard_later(algorithm.datasets.all())
        algorithm.datasets.set([dataset])
        return
    existing = study.algorithms.filter(name=name, datasets__details__personal=True).first()
    if not (existing and dataset.details["personal"]):
        raise Refusal(
            _("An open study only takes further people's lists for its algorithms, not “%(name)s”.")
            % {"name": name}
        )
    existing.datasets.add(dataset)


def attach(study: Study, dataset: Dataset) -> None:
    """Call inside `changing`.

    A draft's file replaces the last of its kind; an open study's can only add.
    """
    if study.anonymised_at:
        raise Refusal(_("An anonymised study takes no more files."))
    if dataset.kind == "lists":
        attach_lists(study, dataset)
    elif dataset.kind == "panel":
        require_draft(study)
        name = f"{study.slug}: {dataset.name}"[:190]
        taken = Panel.objects.filter(owner=study.owner, name__startswith=name).values_list(
            "name", flat=True
        )
        study.panel = Panel.objects.create(
            name=free_name(name, set(taken), " ({})"), people=dataset, owner=study.owner
        )
    elif dataset.kind == "catalogue" and not study.is_draft:
        study.datasets.add(dataset)
    else:
        if dataset.kind == "population":
            require_draft(study)
        if study.item_kind == Study.ItemKind.ITEM:
            study.item_kind = dataset.details.get("item_kind") or study.item_kind
        detach(study, dataset.kind)
        study.datasets.add(dataset)


def detach(study: Study, kind: str) -> None:
    old = list(study.datasets.filter(kind=kind))
    study.datasets.remove(*old)
    discard_later(old)


def delete(study: Study) -> None:
    with transaction.atomic():
        discard_later(datasets_of(study))
        drop_rehearsal(study)
        study.delete()


def drop_rehearsal(study: Study) -> None:
    for rehearsal in Study.objects.filter(rehearsal_of=study):
        delete(rehearsal)


def settings_of(instance: models.Model) -> dict[str, Any]:
    """What a researcher can set, as opposed to what the product keeps for itself: codes, tokens and
    state.
    """
    fields = instance._meta.concrete_fields
    return {
        f.attname: getattr(instance, f.attname)
        for f in fields
        if f.editable and not f.primary_key and f.name != "study"
    }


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
    study: Study, holder: models.Model, name: str, text: Text, user: User | None
) -> None:
    """Call inside `changing`.

    Changes words, never the choices or points themselves, and logs both versions.
    """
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
