"""Rehearsals: a copy of a study, with arm codes of its own, filled with simulated people."""

import random
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core import batches, progress
from blindtaste.core.errors import Refusal
from blindtaste.core.storage.datasets import insert_rows
from blindtaste.core.storage.pacing import short_steps
from surveys.arms.imported import Imported, imported_lists
from surveys.building import copying, deleting, lifecycle, sampling_frame
from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import DONE
from surveys.models import Exposure, Kind, Page, Participation, Status, Study, locks, sql
from surveys.rehearsal.effects import Effects, by_condition, check_effects, true_effects
from surveys.rehearsal.lists import complete_list, shown_cards
from surveys.rehearsal.respondent import Respondent, World
from surveys.taking import closing, enrolment, flow, quality
from surveys.taking.exposures import exposures_for
from surveys.taking.plans import plans_for

USUAL_PEOPLE = 200
LARGEST_EFFECT = 3  # in standard deviations, either way
MOST_PEOPLE = 100_000
LONGEST_SLUG = 69  # that leaves room for the suffix
SLUG_SUFFIX = ".rehearsal"  # no researcher's slug has a dot, so the result is always free
OPENING_SHARE = 0.2  # of the progress bar


# Making the copy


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
    check_effects(blueprint, effects)
    if study.simulated:
        raise Refusal(_("This study is simulated already. Make a copy to rehearse it."))
    deleting.drop_rehearsal(study)
    people = people or size_of(blueprint)
    rehearsal = copy_for(blueprint, people)
    try:
        with progress.part(0, OPENING_SHARE):
            lifecycle.open_study(rehearsal)
        with progress.part(OPENING_SHARE, 1):
            simulate_participants(rehearsal, effects, people, response_rate, seed)
    except Refusal:
        deleting.delete(rehearsal)
        raise
    with locks.changing(rehearsal):
        rehearsal.frozen.asked_for = people
    closing.close_study(rehearsal)
    return rehearsal


def size_of(blueprint: Blueprint) -> int:
    """As many as the study itself invites."""
    if not blueprint.draws_sample:
        return blueprint.open_link_size or USUAL_PEOPLE
    study = blueprint.study
    return study.sample_size or study.target or len(sampling_frame.eligible(blueprint).people)


def copy_for(blueprint: Blueprint, people: int) -> Study:
    """It contacts nobody, so it spares nobody for having taken other studies."""
    study = blueprint.study
    changes: dict[str, object] = {"skip_studies": [], "rest_days": None}
    if blueprint.posted:  # nothing is known of the people whom a product would post
        changes |= {"strata": [], "rates": {}, "rake": [], "importance": "", "subgroups": []}
    elif not blueprint.open_link:
        changes["sample_size"] = min(people, MOST_PEOPLE)
    slug = study.slug[:LONGEST_SLUG] + SLUG_SUFFIX
    return copying.copy(
        study, study.owner, slug=slug, simulated=True, rehearsal_of=study, **changes
    )


# Filling it


def simulate_participants(
    study: Study,
    effects: Effects,
    people: int | None = None,
    response_rate: float = 1,
    seed: int = 0,
) -> None:
    """Fills an open, simulated study. `people` is for one that has drawn no sample."""
    assert study.simulated
    blueprint = Blueprint(study)
    rng = random.Random(seed)
    if not blueprint.draws_sample:
        count = min(people or USUAL_PEOPLE, MOST_PEOPLE)
        strangers = (Participation(study=study, kind=Kind.SIMULATED) for _person in range(count))
        for step in short_steps(strangers):
            Participation.objects.bulk_create(step)
    invited = study.participations.filter(kind=Kind.SIMULATED, status=Status.INVITED).order_by("pk")
    answering = [pk for pk in invited.values_list("pk", flat=True) if rng.random() < response_rate]

    acting = random.Random(f"{seed}/acting")
    simulation = Simulation(World(blueprint, by_condition(blueprint, effects), rng, acting))
    for batches_done, batch in enumerate(batches.in_batches(answering), 1):
        simulation.take_part(list(invited.filter(pk__in=batch)))
        # One batch is added to the whole, so that a short last one does not overshoot.
        people_done = batches_done * batches.IDS_PER_QUERY
        progress.report(people_done / (len(answering) + batches.IDS_PER_QUERY))
    with locks.changing(study):
        for stratum_id, starts in simulation.starts.items():
            study.cells.filter(pk=stratum_id).update(started=starts, held=starts)
        study.frozen.true_effects = true_effects(blueprint, effects)


class Simulation:
    """Takes simulated people through a study in batches, and counts their starts in memory."""

    def __init__(self, world: World) -> None:
        blueprint = world.blueprint
        self.world = world
        self.blueprint = blueprint
        self.starts: Counter[int] = Counter()  # by stratum's id, like the labels
        self.labels = dict(blueprint.study.cells.values_list("pk", "label"))
        steps = blueprint.steps.values()
        self.before_assignment = [step for step in steps if not step.needs_place]
        self.after_assignment = [step for step in steps if step.needs_place]

    def take_part(self, people: Sequence[Participation]) -> None:
        blueprint = self.blueprint
        imported = imported_lists(blueprint, [person.user_id for person in people])
        respondents = [Respondent(self.world, person) for person in people]
        for respondent in respondents:
            respondent.go_through(self.before_assignment)
            self.assign(respondent, imported)
            respondent.go_through(self.after_assignment)
            self.complete(respondent.person, respondent.pages)
        pages = [page for respondent in respondents for page in respondent.pages]
        exposures = [exposure for respondent in respondents for exposure in respondent.exposures]
        cards_of = shown_cards(blueprint, exposures)
        for respondent in respondents:
            for exposure in respondent.exposures:
                respondent.act_on(exposure, cards_of(exposure))
        with locks.locked(blueprint.study) as locked:
            insert_all(Page(seconds=0, answers={}), pages)
            insert_all(Exposure(), exposures)
            for person in people:
                sql.save_progress(locks.member(locked, person))

    def assign(self, respondent: Respondent, imported: Imported) -> None:
        blueprint = self.blueprint
        person = respondent.person
        profile = flow.profile_attributes(blueprint, respondent.route.earlier.get(0, {}))
        person.attributes = person.attributes | profile
        if not person.stratum_id:
            stratum = enrolment.find_stratum(blueprint, person)
            person.stratum_id = stratum.pk
            self.labels[stratum.pk] = stratum.label
        label = self.labels[person.stratum_id]
        plans = plans_for(blueprint, person, label, self.starts[person.stratum_id])
        self.starts[person.stratum_id] += 1
        person.assigned = True
        person.holds_place = True

        exposures = exposures_for(blueprint, person, plans, imported)
        for exposure in exposures:
            complete_list(respondent, exposure)
        respondent.receive(exposures)

    def complete(self, person: Participation, pages: Sequence[Page]) -> None:
        quality.apply_rules(self.blueprint, person, pages)
        now = timezone.now()
        person.status = Status.COMPLETE
        person.step = DONE
        person.language = self.blueprint.study.language
        person.consent_version = 1
        person.seconds = round(sum(page.seconds for page in pages))
        person.consented_at = now - timedelta(seconds=person.seconds)
        person.seen_at = now
        person.finished_at = now


def insert_all(template: Page | Exposure, rows: Sequence[Page | Exposure]) -> None:
    names = [field.attname for field in template._meta.concrete_fields if not field.primary_key]
    values = ([getattr(row, name) for name in names] for row in rows)
    insert_rows(template, names, values)
