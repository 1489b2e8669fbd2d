"""Making and changing a draft."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import models, transaction
from django.db.models import Max
from django.utils.text import slugify
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset
from blindtaste.core.storage.datasets import discard_unused
from surveys.building import bank_languages
from surveys.design import bank
from surveys.models import Construct, Design, Kind, Question, Study, Tally
from surveys.models.locks import LockedStudy, changing

MOST_QUESTIONS = 300
LONGEST_SLUG_STEM = 60  # leaves room for a number
ONE_PAIR_CONSTRUCTS = ["satisfaction", "accuracy", "diversity", "personalisation", "novelty"]


@contextmanager
def editing(study: Study) -> Iterator[LockedStudy]:
    """Changes a draft. It is checked under the lock, since it may just have been opened."""
    with changing(study) as locked:
        require_draft(study)
        drop_previews(study)  # they follow the old questions and lists
        yield locked
        for algorithm in study.algorithms.all():
            algorithm.match_conditions()  # the factors may have changed
        bank_languages.match(locked)  # and so may the languages


def drop_previews(study: Study) -> None:
    study.participations.filter(kind=Kind.PREVIEW).delete()


def require_draft(study: Study) -> None:
    if not study.is_draft:
        text = _("“%(study)s” has been opened and is frozen. Make a copy to change it.")
        raise Refusal(text % {"study": study.slug})


def require_opened(study: Study) -> None:
    if study.is_draft:
        text = _("“%(study)s” has not been opened, so it has no answers.")
        raise Refusal(text % {"study": study.slug})


def free_name(stem: str, taken: Collection[str], ending: str = "-{}") -> str:
    """The stem or, if that is taken, the first that is free of stem-2, stem-3 and so on."""
    name = stem
    number = 1
    while name in taken:
        number += 1
        name = stem + ending.format(number)
    return name


def free_slug(wish: str) -> str:
    stem = slugify(wish)[:LONGEST_SLUG_STEM].strip("-") or "study"
    taken = Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True)
    return free_name(stem, set(taken))


def create(study: Study) -> Study:
    """Saves a new study, with the tally whose row is its lock."""
    with transaction.atomic():
        study.save()
        Tally.objects.create(study=study)
    return study


def add_questions(study: Study, questions: Sequence[Question]) -> None:
    codes = set(study.questions.values_list("code", flat=True))
    last_order = study.questions.aggregate(last=Max("order"))["last"] or 0
    if len(codes) + len(questions) > MOST_QUESTIONS:
        raise Refusal(_("A study can have at most 300 questions."))
    for order, question in enumerate(questions, last_order + 1):
        if question.code in codes:
            raise Refusal(_("The code “%(code)s” is used twice.") % {"code": question.code})
        codes.add(question.code)
        question.order = order
    Question.objects.bulk_create(questions)


def add_construct(study: Study, name: str, scale: str = "", better: str = "") -> Construct:
    if study.constructs.filter(name=name).exists():
        raise Refusal(_("The construct “%(name)s” is there already.") % {"name": name})
    return study.constructs.create(name=name, scale=scale, better=better)


def add_bank_construct(study: Study, name: str, scale: str = "", better: str = "") -> Construct:
    construct = add_construct(study, name, scale, better)
    add_questions(study, bank.construct_questions(construct))
    return construct


def require_independent(study: Study, going: set[str]) -> None:
    """Refuses to lose the questions with these codes while others are shown by their answers."""
    staying = study.questions.exclude(code__in=going)
    dependent = [question.code for question in staying if not going.isdisjoint(question.show_if)]
    if dependent:
        text = _(
            "Other questions are shown by the answers to this. Change their conditions first: "
            "%(codes)s."
        )
        raise Refusal(text % {"codes": some(dependent)})


def apply_one_pair_template(study: Study) -> None:
    """One pair of lists, a first impression, comparative items and a forced choice.

    After Ekstrand et al. (2014).
    """
    study.design = Design.SIDE_BY_SIDE
    study.pairs_per_person = 1
    if not study.constructs.exists():
        for name in ONE_PAIR_CONSTRUCTS:
            add_bank_construct(study, name)
    wanted = [bank.question(study, name) for name in ["first-impression", "favourite"]]
    codes = set(study.questions.values_list("code", flat=True))
    add_questions(study, [question for question in wanted if question.code not in codes])


def discard_later(datasets: Iterable[Dataset]) -> None:
    """Deletes those that nothing uses, once the transaction has been committed."""
    ids = [dataset.pk for dataset in datasets]
    transaction.on_commit(lambda: discard_unused(ids))


def datasets_of(study: Study) -> list[Dataset]:
    of_algorithms = [file for algorithm in study.algorithms.all() for file in algorithm.files()]
    return [*study.datasets.all(), *of_algorithms]


def stop_schedule(study: LockedStudy) -> None:
    study.repeat_people = ""
    study.repeat_days = None
    study.repeat_times = None


def settings_of(instance: models.Model) -> dict[str, object]:
    """The fields that a researcher can set, so not the codes, the tokens or the state."""
    return {
        field.attname: getattr(instance, field.attname)
        for field in instance._meta.concrete_fields
        if field.editable and not field.primary_key and field.name != "study"
    }
