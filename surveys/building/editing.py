"""Changes to a study: building a draft, and the little that an open study still allows."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import models, transaction
from django.db.models import Max
from django.utils.text import slugify
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset
from blindtaste.core.storage.datasets import discard_unused
from surveys.design import bank
from surveys.models import Construct, Design, Kind, Question, Study, Tally
from surveys.models.locks import LockedStudy, changing

MOST_QUESTIONS = 300


@contextmanager
def editing(study: Study) -> Iterator[LockedStudy]:
    """Changes a draft."""
    with changing(study) as locked:
        require_draft(study)
        drop_previews(study)
        yield locked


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
