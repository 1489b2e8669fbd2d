"""Rehearsals: a copy of the study, with arm codes of its own, answered by simulated people with
known tastes.
"""

import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core import progress
from blindtaste.core.errors import Refusal, some
from blindtaste.core.storage import batches
from blindtaste.core.storage.datasets import insert_rows
from surveys.arms import imported
from surveys.building import copying, editing, lifecycle, sampling_frame
from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import DONE, Step
from surveys.design.questions.asked import Asked
from surveys.design.shown_lists import Card, ShownList
from surveys.models import (
    Exposure,
    Kind,
    Page,
    Participation,
    Place,
    Question,
    Status,
    Study,
    locks,
)
from surveys.models.schemas import TrueEffect
from surveys.taking import closing, enrolment, flow, quality
from surveys.taking.exposures import exposures_for
from surveys.taking.forms import PageForm

USUAL_PEOPLE = 200
MOST_PEOPLE = 100_000
# With the answers' own noise these give scores an SD near 1, correlated about 0.45 within a person.
PERSON_SD, LIST_SD, CONSTRUCT_SD = 0.65, 0.45, 0.45
ALL = ""
Effects = Mapping[
    str, Mapping[str, float]
]  # algorithm -> construct, or ALL -> shift in standard deviations


@dataclass
class Respondent:
    blueprint: Blueprint
    person: Participation
    effects: Effects
    rng: random.Random
    exposures: list[Exposure] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.mood = self.rng.gauss(0, PERSON_SD)
        self.noise: dict[Any, float] = defaultdict(lambda: self.rng.gauss(0, 1))
        self.earlier: flow.Earlier = {}

    def feeling(self, exposure: Exposure, topic: str) -> float:
        effects, shown = (
            self.effects.get(exposure.condition.name, {}),
            (exposure.condition_id, exposure.round),
        )
        own = LIST_SD * self.noise[shown] + CONSTRUCT_SD * self.noise[shown, topic]
        return effects.get(topic, effects.get(ALL, 0)) + self.mood + own

    def shown_at(self, step: Step) -> dict[int, Exposure]:
        """By index. At the end, each list once."""
        first: dict[tuple[int, int], tuple[int, Exposure]] = {}
        for index, exposure in enumerate(
            e for e in self.exposures if step.position == e.position or step.section == Place.END
        ):
            first.setdefault((exposure.condition_id, exposure.round), (index, exposure))
        return dict(first.values())

    def answer(self, asked: Asked, step: Step, form: PageForm) -> Any:
        question, topic = asked.question, asked.construct or asked.code
        levels = [self.feeling(exposure, topic) for exposure in self.shown_at(step).values()] or [
            self.mood
        ]
        if question.accept:
            value = asked.type.meaning(asked, self.rng.choice(question.accept))
            return [value] if question.type == Question.Type.MULTIPLE else value
        if question.type in {Question.Type.CHOOSE, Question.Type.RANK}:
            ranks = [
                1 + sum((other, j) > (level, i) for j, other in enumerate(levels))
                for i, level in enumerate(levels)
            ]
            return form.answer_from(
                asked, ranks if question.type == Question.Type.RANK else [ranks.index(1) + 1]
            )
        about_page = levels[1] - levels[0] if step.position and len(levels) == 2 else levels[0]
        sign = -1 if question.role in {Question.Role.KNOWN, Question.Role.UNWANTED} else 1
        values = [
            asked.type.simulate(
                asked,
                form.options_for(slot),
                self.rng,
                about_page if slot.side is None else sign * levels[slot.side],
            )
            for slot in form.slots[asked.code]
        ]
        return form.answer_from(asked, values)

    def page(self, step: Step) -> Page | None:
        questions = flow.visible_questions(self.blueprint, step, self.earlier)
        if not questions:
            return None
        cards = [Card("")] * self.blueprint.list_length
        blank = [ShownList("", "", cards, index) for index in self.shown_at(step)]
        form = PageForm(
            self.blueprint, self.person, questions, blank, self.blueprint.study.language
        )
        answers = {asked.code: self.answer(asked, step, form) for asked in questions}
        self.earlier.setdefault(step.position, {}).update(answers)
        seconds = round(sum(map(len, form.slots.values())) * self.rng.lognormvariate(1.4, 0.35), 1)
        return Page(
            participation=self.person,
            step=step.key,
            position=step.position,
            answers=answers,
            order=form.order,
            seconds=seconds,
        )


def take_part(
    respondent: Respondent, starts: dict[int, int], found: imported.Imported, strata: dict[int, str]
) -> list[Page]:
    blueprint, person = respondent.blueprint, respondent.person
    steps = list(blueprint.steps.values())
    pages = [page for step in steps if not step.needs_place and (page := respondent.page(step))]
    person.attributes = person.attributes | flow.profile_attributes(
        blueprint, respondent.earlier.get(0, {})
    )
    if not person.stratum_id:
        stratum = enrolment.find_stratum(blueprint, person)
        person.stratum_id, strata[stratum.pk] = stratum.pk, stratum.label
    plans = enrolment.plans_for(
        blueprint, person, strata[person.stratum_id], starts[person.stratum_id]
    )
    starts[person.stratum_id] += 1
    respondent.exposures = exposures_for(blueprint, person, plans, found)
    for exposure in respondent.exposures:  # no endpoint is called for a simulated person
        if len(exposure.items) < blueprint.list_length:
            exposure.items = respondent.rng.choices(blueprint.item_keys, k=blueprint.list_length)
            exposure.explanations = []
    pages += [page for step in steps if step.needs_place and (page := respondent.page(step))]
    quality.apply_rules(blueprint, person, pages)
    person.finished_at = person.seen_at = timezone.now()
    person.seconds = round(sum(page.seconds for page in pages))
    person.consented_at = person.finished_at - timedelta(seconds=person.seconds)
    return pages


def simulate_participants(
    study: Study,
    effects: Effects,
    people: int | None = None,
    response_rate: float = 1,
    seed: int = 0,
) -> None:
    """Fills an open, simulated study."""
    assert study.simulated
    blueprint, rng = Blueprint(study), random.Random(seed)
    if blueprint.open_link:
        wanted = people or USUAL_PEOPLE
        Participation.objects.bulk_create(
            Participation(study=study, kind=Kind.SIMULATED)
            for _person in range(min(wanted, MOST_PEOPLE))
        )
    invited = study.participations.filter(kind=Kind.SIMULATED, status=Status.INVITED).order_by("pk")
    answering = [pk for pk in invited.values_list("pk", flat=True) if rng.random() < response_rate]
    starts: dict[int, int] = defaultdict(int)
    strata = dict(study.cells.values_list("pk", "label"))
    for number, batch in enumerate(batches.in_batches(answering)):
        persons = list(invited.filter(pk__in=batch))
        found = imported.imported_lists(blueprint, [person.user_id for person in persons])
        respondents = [Respondent(blueprint, person, effects, rng) for person in persons]
        pages = [
            page
            for respondent in respondents
            for page in take_part(respondent, starts, found, strata)
        ]
        with transaction.atomic():
            insert_all(Page(seconds=0, answers={}), pages)
            insert_all(
                Exposure(),
                [exposure for respondent in respondents for exposure in respondent.exposures],
            )
            for person in persons:
                person.status, person.step, person.language = Status.COMPLETE, DONE, study.language
                person.assigned, person.holds_place, person.consent_version = True, True, 1
                person.save()
        progress.report(
            (number + 1) * batches.IDS_PER_QUERY / (len(answering) + batches.IDS_PER_QUERY)
        )
    with locks.changing(study):
        for stratum, count in starts.items():
            study.cells.filter(pk=stratum).update(started=count, held=count)
        study.frozen.true_effects = (
            sorted(
                TrueEffect(blueprint.arm_label(condition), topic, shift)
                for condition in blueprint.conditions
                for topic, shift in (effects.get(condition.name) or {ALL: 0}).items()
            )
            if study.rehearsal_of_id
            else []
        )


def insert_all(template: Page | Exposure, rows: list[Any]) -> None:
    names = [field.attname for field in template._meta.concrete_fields if not field.primary_key]
    insert_rows(template, names, ([getattr(row, name) for name in names] for row in rows))


def size_of(blueprint: Blueprint) -> int:
    """As many as the study itself invites."""
    study = blueprint.study
    if blueprint.open_link:
        return study.close_after or study.capacity or study.target or USUAL_PEOPLE
    return study.sample_size or study.target or len(sampling_frame.eligible(blueprint).people)


def rehearse(
    study: Study,
    effects: Effects,
    people: int | None = None,
    response_rate: float = 1,
    seed: int = 0,
) -> Study:
    """Replaces the study's rehearsal with a new one, closed and ready to be analysed."""
    blueprint = Blueprint(study)
    lifecycle.require_ready(blueprint)
    known = {ALL, *blueprint.constructs, *blueprint.questions}
    unknown = (
        effects.keys() - {arm.name for arm in blueprint.conditions}
        | {t for shifts in effects.values() for t in shifts} - known
    )
    if unknown:
        raise Refusal(
            _("The study has no algorithm or construct “%(names)s”.")
            % {"names": some(sorted(unknown))}
        )
    if study.simulated:
        raise Refusal(_("This study is simulated already. Make a copy to rehearse it."))
    editing.drop_rehearsal(study)
    asked = people or size_of(blueprint)
    changes: dict[str, Any] = {"skip_studies": [], "rest_days": None}
    if not blueprint.open_link:
        changes["sample_size"] = min(asked, MOST_PEOPLE)
    # No researcher's slug has a dot, so this one is always free.
    rehearsal = copying.copy(
        study,
        study.owner,
        slug=f"{study.slug[:69]}.rehearsal",
        simulated=True,
        rehearsal_of=study,
        **changes,
    )
    try:
        with progress.part(0, 0.2):
            lifecycle.open_study(rehearsal)
        with progress.part(0.2, 1):
            simulate_participants(rehearsal, effects, asked, response_rate, seed)
    except Refusal:
        editing.delete(rehearsal)
        raise
    with locks.changing(rehearsal):
        rehearsal.frozen.asked_for = asked
    closing.close_study(rehearsal)
    return rehearsal
