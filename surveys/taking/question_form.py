"""The form of one page of questions.

Making and rendering fields is costly, so those that are the same for everyone come from the caches.
"""

from collections.abc import Iterable
from functools import cached_property
from urllib.parse import urlencode

from crispy_forms.templatetags.crispy_forms_filters import as_crispy_field
from django import forms
from django.forms.utils import ErrorDict
from django.http import QueryDict
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from surveys.design.caches import Caches
from surveys.design.questions.fields import QuestionField
from surveys.design.shown_lists import Card, ShownList
from surveys.models import Page
from surveys.models.answers import Answers
from surveys.taking.question_layout import QuestionLayout, Slot

MESSAGES = {
    "required": _("Please answer this question."),
    "invalid_choice": _("Please choose one of the answers."),
}

ItemBlock = tuple[Card, SafeString]  # an item, and the HTML of the questions on it


class QuestionForm(forms.Form):
    def __init__(self, layout: QuestionLayout, caches: Caches, data: QueryDict | None) -> None:
        super().__init__(data, auto_id="%s")
        self.layout = layout
        self.caches = caches
        self.lists = layout.lists
        self.answers: Answers = {}
        if self.is_bound:  # a blank form makes a field only if its HTML is not kept
            for slot in layout.all_slots:
                self.fields[slot.name] = self.field_for(slot)

    def field_for(self, slot: Slot) -> QuestionField:
        if not slot.same_for_everyone:
            return self.new_field(slot)
        key = (slot.name, self.layout.language)
        field = self.caches.fields.get(key)
        if field is None:
            field = self.new_field(slot)
            self.caches.fields.keep(key, field)
        return field

    def new_field(self, slot: Slot) -> QuestionField:
        asked = slot.asked
        field = asked.type.field(asked, self.layout.options_for(slot))
        field.required = asked.question.required
        field.label = asked.text(self.layout.language)
        field.style = asked.type.style
        field.error_messages.update(MESSAGES)
        if slot.side is not None and slot.rank is not None:
            field.item_title = self.lists[slot.side].cards[slot.rank].title
        elif slot.side is not None and len(self.lists) > 1:
            field.list_label = self.lists[slot.side].label
        return field

    # What was sent

    def clean(self) -> None:
        for asked in self.layout.questions:
            names = [slot.name for slot in self.layout.slots[asked.code]]
            if any(name in self.errors for name in names):
                continue
            values = [self.cleaned_data[name] for name in names]
            try:
                self.answers[asked.code] = self.layout.answer_from(asked, values)
            except forms.ValidationError as error:
                self.add_error(names[0], error)

    def page(self, step: str) -> Page:
        """Of a valid form."""
        return Page(step=step, answers=self.answers, order=self.layout.order)

    def entries(self) -> str:
        """What was sent for this page, URL-encoded.

        A form that is bound to it looks as this one does.
        """
        assert isinstance(self.data, QueryDict)
        sent = {name: self.data.getlist(name) for name in ["step", *self.fields]}
        return urlencode(sent, doseq=True)

    # What is shown

    def hide_errors(self) -> None:
        """The ticks stay, but nothing is missing yet."""
        self._errors = ErrorDict()

    def html(self, slot: Slot) -> SafeString:
        if self.is_bound:
            return as_crispy_field(self[slot.name])
        if not slot.same_for_everyone:
            return self.blank_html(slot)
        key = (slot.name, self.layout.language)
        html = self.caches.blank_fields.get(key)
        if html is None:
            html = self.blank_html(slot)
            self.caches.blank_fields.keep(key, html)
        return html

    def blank_html(self, slot: Slot) -> SafeString:
        self.fields[slot.name] = self.field_for(slot)
        return as_crispy_field(self[slot.name])

    def block(self, slots: Iterable[Slot]) -> SafeString:
        return mark_safe("".join(self.html(slot) for slot in slots))

    @cached_property
    def question_block(self) -> SafeString:
        return self.block(self.layout.all_slots)

    @cached_property
    def item_blocks(self) -> list[tuple[ShownList, list[ItemBlock]]]:
        """For questions on each item: every list, with each card and its fields."""
        by_list = []
        for side, shown in enumerate(self.lists):
            blocks = []
            for rank, card in enumerate(shown.cards):
                slots = [Slot(asked, side, rank) for asked in self.layout.questions]
                blocks.append((card, self.block(slots)))
            by_list.append((shown, blocks))
        return by_list
