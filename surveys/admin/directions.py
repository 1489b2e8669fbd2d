"""Which way is better, for each construct and A/B outcome. That changes words, and no figure."""

from collections.abc import Sequence

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, form_page
from blindtaste.core.errors import Refusal
from blindtaste.core.storage.stored_tables import load_table
from blindtaste.core.texts import Label
from surveys import directions
from surveys.design import bank
from surveys.models import Better, Event, Study, locks


def outcome_names(study: Study) -> list[str]:
    dataset = study.dataset("outcomes")
    if dataset is None:
        return []
    outcomes = load_table(dataset, ["measure"]).frame
    return list(outcomes["measure"].unique())


class DirectionsForm(forms.Form):
    """Only what was changed on the page is stored, so that a stale form undoes nothing else."""

    def __init__(self, request: Request, study: Study) -> None:
        super().__init__(**bound(request))
        # Both by the name of their field.
        self.constructs = {f"construct-{one.pk}": one for one in study.constructs.all()}
        self.outcomes = {f"outcome-{name}": name for name in outcome_names(study)}

        for key, construct in self.constructs.items():
            current = construct.better or directions.of_construct(construct.name)
            self.add_choice(key, bank.display_name(construct.name), current, Better.choices)
        for key, name in self.outcomes.items():
            usual = directions.of_outcome(name)
            stated = study.better_outcomes.get(name, usual)
            label = _("A/B test: %(outcome)s") % {"outcome": name}
            unset = [] if usual else [("", _("Not said"))]
            self.add_choice(key, label, stated, [*unset, *Better.choices])

    def add_choice(
        self, key: str, label: str, current: str | None, choices: Sequence[tuple[str, Label]]
    ) -> None:
        self.fields[key] = forms.ChoiceField(
            label=label, choices=choices, initial=current, required=False, show_hidden_initial=True
        )

    def store(self, study: Study) -> list[str]:
        """Gives what has changed, for the log."""
        changes = []
        for key in self.changed_data:
            better = self.cleaned_data[key]
            if key in self.constructs:
                construct = self.constructs[key]
                name = construct.name
                study.constructs.filter(pk=construct.pk).update(better=better)
            else:
                name = self.outcomes[key]
                if better:
                    study.better_outcomes[name] = better
                else:
                    study.better_outcomes.pop(name, None)
            changes.append(f"{name}: {better or '–'}")
        return changes


def edit(request: Request, study: Study) -> HttpResponseBase:
    form = DirectionsForm(request, study)

    def save() -> HttpResponseBase:
        with locks.changing(study):
            if study.results_final:
                raise Refusal(_("The study is anonymised, so its results are final."))
            changes = form.store(study)
            if changes and not study.is_draft:
                study.log(request.user, Event.Action.DIRECTION, ", ".join(changes))
        messages.success(request, _("Saved."))
        return redirect(study)

    lead = _("This decides which algorithm the report calls the best. It changes no figure.")
    return form_page(request, _("Which way is better?"), form, save, lead=lead)
