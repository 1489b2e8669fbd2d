"""The page on which a stranger says what they like, for their lists to be made from."""

from django.http import HttpResponse, QueryDict

from surveys.arms import content
from surveys.design.page_plan import PREFERENCES
from surveys.models import Exposure, Participation, Status, locks
from surveys.models.locks import LockedPerson
from surveys.taking import enrolment, flow
from surveys.taking.exposures import exposures_after, is_short
from surveys.taking.preference_form import PreferenceForm, is_search, picks_after, picks_in
from surveys.taking.steps.base import StepView, go_on


class PreferencesView(StepView):
    def show(self) -> HttpResponse:
        query = self.visit.request.GET
        picks = picks_in(QueryDict(self.person.unsaved))
        form = PreferenceForm(self.blueprint, picks, query)
        return self.visit.render(
            "preferences",
            step=PREFERENCES,
            form=form,
            wanted=self.blueprint.preferences,
            too_few="check" in query and form.missing > 0,
            progress=self.route.page_number(PREFERENCES),
        )

    def submit(self) -> HttpResponse:
        sent = self.visit.request.POST
        picks = picks_after(QueryDict(self.person.unsaved), sent)
        form = PreferenceForm(self.blueprint, picks, sent)
        searched = is_search(sent)
        wants_to_go_on = not (searched or "page" in sent or "switch" in sent)
        if wants_to_go_on and not form.missing:
            return go_on(self.visit, self.save(form))
        flow.keep_unsaved(self.person, form.entries(), self.visit.language)
        return self.visit.redirect(
            self.person,
            query=form.query,
            page=str(form.page) if form.page and not searched else None,
            check="1" if wants_to_go_on else None,
        )

    def save(self, form: PreferenceForm) -> Participation | None:
        person = self.person
        blueprint = self.blueprint
        exposures = exposures_after(blueprint, person, form.ratings())
        made_here = [each for each in exposures if each.condition.algorithm.is_made_here]
        with locks.lock_for(person) as locked:
            if not flow.current(locked, PREFERENCES, Status.STARTED):
                return None
            Exposure.objects.bulk_update(exposures, [*content.FIELDS, "shared"])
            moved = flow.save_page(self.route, form.as_page(), self.visit.language)
            if moved and any(is_short(blueprint, exposure) for exposure in made_here):
                return self.fail(locked, moved.step)
            return moved

    def fail(self, person: LockedPerson, step: str) -> Participation | None:
        """Nobody rates a list that is not there."""
        fresh = flow.current(person, step, Status.STARTED, Status.FULL)
        if fresh:
            enrolment.finish(self.blueprint, fresh, Status.FAILED)
            fresh.save()
        return fresh
