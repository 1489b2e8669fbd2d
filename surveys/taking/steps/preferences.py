"""The page on which a stranger says what they like, for the live recommenders to go on."""

from collections.abc import Collection

from django.http import HttpResponse, QueryDict

from surveys.arms.anchors import anchor_list
from surveys.design.page_plan import PREFERENCES
from surveys.models import Participation, Status, locks
from surveys.taking import flow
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
            page=None if searched else str(form.page),
            check="1" if wants_to_go_on else None,
        )

    def save(self, form: PreferenceForm) -> Participation | None:
        person = self.person
        page = form.as_page()
        with locks.lock_for(person) as locked:
            if not flow.current(locked, PREFERENCES, Status.STARTED):
                return None
            self.clear_anchors_of(form.picked)
            return flow.save_page(self.route, page, self.visit.language)

    def clear_anchors_of(self, picked: Collection[str]) -> None:
        """A recommender leaves out what was just picked; an anchor that did not would stand out."""
        blueprint = self.blueprint
        anchors = [arm for arm in blueprint.conditions if arm.algorithm.is_anchor]
        for exposure in self.person.exposures.filter(condition__in=anchors):
            condition = blueprint.conditions_by_id[exposure.condition_id]
            items = anchor_list(blueprint, condition, self.person, exposure.round, picked)
            if len(items) == blueprint.list_length:
                exposure.items = items[: blueprint.presentation(condition).list_length]
                exposure.save()
