"""Previewing and opening a study. Closing is in `surveys.taking.closing`."""

from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, User
from blindtaste.core.storage.datasets import discarding_on_error
from blindtaste.core.storage.stored_tables import store_table
from surveys.building import (
    checks,
    drawing,
    editing,
    inviting,
    joining,
    missing_media,
    previews,
    rewording,
    weighting,
)
from surveys.building.checks.series import series_problems
from surveys.building.draw_order import FRAME_KIND
from surveys.building.popular import rankings_of
from surveys.building.similar_tables import require_known_items
from surveys.design import bank, references
from surveys.design.blueprint import Blueprint
from surveys.models import Event, Participation, Stratum, Study, locks
from surveys.models.locks import LockedStudy
from surveys.models.schemas import Frozen


def require_ready(blueprint: Blueprint) -> None:
    if problems := checks.problems(blueprint):
        raise Refusal(" ".join(problem.text for problem in problems))
    require_known_items(blueprint)


def require_place_in_series(blueprint: Blueprint) -> None:
    if problems := list(series_problems(blueprint)):
        raise Refusal(" ".join(problems))


def start_preview(study: Study) -> Participation:
    """A participation that counts nowhere, with the lists of somebody who has them all."""
    blueprint = Blueprint(study)
    require_ready(blueprint)
    preview = previews.stand_in(blueprint)
    # They are fixed at opening, so a draft needs them for the time being.
    if study.is_draft and (rankings := rankings_of(blueprint)):
        with locks.changing(study) as locked:
            rankings.store(locked)
    preview.save()
    return preview


def inputs_of(study: Study) -> str:
    """A stamp that changes with what opening reads: the settings, the panel, or an erasure."""
    erasures = joining.erasures_around(study)
    panel_files = Dataset.objects.filter(panels=study.panel_id or 0)
    panel = panel_files.values_list("pk", "rows").first()
    return f"{study.revision}/{erasures}/{panel}"


def open_study(study: Study, user: User | None = None) -> list[str]:
    """Checks the study, freezes it and draws the first wave. Gives notes on the panel's columns.

    The slow part runs before the lock is taken. Under the lock, the stamp of the inputs tells
    whether that work still holds: somebody who was erased meanwhile must not be invited.
    """
    editing.require_draft(study)
    joining.require_rights(user, joining.fellows(study))
    if study.repeat_people and not study.series:
        with editing.editing(study):
            study.series = joining.free_name(study)
    blueprint = Blueprint(study)
    checked_inputs = inputs_of(study)
    require_ready(blueprint)
    frame, people = drawing.first_wave(blueprint)
    progress.report(0.3)
    if not study.rehearsal_of_id:  # simulated people read no lists
        drawing.require_lists(blueprint, people)
        missing_media.require_none(blueprint)
    progress.report(0.6)

    frozen = weighting.facts(blueprint, frame)
    frozen.open_link = blueprint.open_link
    frozen.item_sources = blueprint.item_sources
    frozen.looks_logged = True
    frozen.bank_languages = bank.further_languages(study)
    rankings = rankings_of(blueprint)
    strata = drawing.strata_of(study, frame) if frame else []

    series = joining.found_or_started(study)

    with discarding_on_error():
        stored_frame = store_table(FRAME_KIND, frame.in_draw_order()) if frame else None
        wave = inviting.Wave(people, number=1) if frame else None
        with locks.series_lock(series.pk if series else None), editing.editing(study) as locked:
            if inputs_of(study) != checked_inputs:
                raise Refusal(_("The study was changed while it was being opened. Open it again."))
            if series:
                require_place_in_series(blueprint)  # another study may have joined it meanwhile
                study.in_series = series
                joining.share_codes(locked)
            freeze(locked, blueprint, frozen)
            if rankings:
                rankings.store(locked)
            if stored_frame and wave:
                study.datasets.add(stored_frame)
                Stratum.objects.bulk_create(strata)
                wave.begin(locked)
            study.log(user, Event.Action.OPENED)
    with progress.part(0.6, 1):
        inviting.invite_rest(study)
    return frame.attributes.notes if frame else []


def freeze(study: LockedStudy, blueprint: Blueprint, frozen: Frozen) -> None:
    """Marks the study as open, and stores what later files and wording fixes must not change."""
    if not blueprint.posted:  # there, to set no length lets the product post shorter lists
        study.list_length = blueprint.usual_presentation.list_length
    study.layout = blueprint.usual_presentation.layout
    study.frozen = frozen
    study.state = Study.State.OPEN
    study.opened_at = timezone.now()
    rewording.record_consent(study)
    references.settle(study)
    for asked in blueprint.questions.values():
        study.questions.filter(pk=asked.question.pk).update(codes=asked.codes)
