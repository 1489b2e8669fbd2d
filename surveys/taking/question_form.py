"""The form of one page of questions.

Making and rendering fields is costly, so those that are the same for everyone come from the caches.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import groupby
from typing import NamedTuple
from urllib.parse import urlencode

from crispy_forms.templatetags.crispy_forms_filters import as_crispy_field
from django import forms
from django.forms.utils import ErrorDict
from django.http import QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from surveys.design.caches import Caches
from surveys.design.questions.fields import QuestionField
from surveys.design.shown_lists import Card, ShownList
from surveys.models import Page
from surveys.models.answers import Answers
from surveys.taking.question_layout import QuestionLayout, Slot
from surveys.taking.scale_labels import ScaleLabels
from surveys.taking.shown_field import ShownField, labels_over

MESSAGES = {
    "required": _("Please answer this question."),
    "invalid_choice": _("Please choose one of the answers."),
}


class ItemBlock(NamedTuple):
    rank: int  # from 1
    card: Card
    questions: SafeString


class QuestionForm(forms.Form):
    def __init__(self, layout: QuestionLayout, caches: Caches, data: QueryDict | None) -> None:
        super().__init__(data, auto_id="%s")
        self.layout = layout
        self.caches = caches
        self.lists = layout.lists
        self.answers: Answers = {}
        self.own_fields: dict[str, QuestionField] = {}  # this person's, which no cache may keep
        if self.is_bound:
            for slot in layout.all_slots:
                self.fields[slot.name] = self.field_for(slot)

    def field_for(self, slot: Slot) -> QuestionField:
        if not slot.same_for_everyone:
            if slot.name not in self.own_fields:
                self.own_fields[slot.name] = self.new_field(slot)
            return self.own_fields[slot.name]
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
        field.widget.is_required = field.required
        field.label = self.layout.text_of(asked)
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

    def mistaken(self) -> list[tuple[str, str]]:
        """The name and the text of each question that has an error, in the page's order."""
        slots = [slot for slot in self.layout.all_slots if slot.name in self.errors]
        if any(slot.rank is not None for slot in slots):
            slots.sort(key=lambda slot: (slot.side, slot.rank))
        return [(slot.name, full_text(self.field_for(slot))) for slot in slots]

    def kept(self, name: str, draw: Callable[[], SafeString]) -> SafeString:
        """HTML that is the same for everyone, drawn once in each language."""
        key = (name, self.layout.language)
        html = self.caches.blank_fields.get(key)
        if html is None:
            html = draw()
            self.caches.blank_fields.keep(key, html)
        return html

    def html(self, slot: Slot, shares_labels: bool) -> SafeString:
        if self.is_bound or not slot.same_for_everyone:
            return self.new_html(slot, shares_labels)
        return self.kept(f"{slot.name}/{shares_labels}", lambda: self.new_html(slot, shares_labels))

    def new_html(self, slot: Slot, shares_labels: bool) -> SafeString:
        return as_crispy_field(ShownField(self, self.field_for(slot), slot.name, shares_labels))

    def block(self, slots: Iterable[Slot]) -> SafeString:
        runs = groupby(slots, key=lambda slot: labels_over(self.field_for(slot)))
        return mark_safe("".join(self.run_html(list(run), labels) for labels, run in runs))

    def run_html(self, slots: list[Slot], labels: ScaleLabels | None) -> SafeString:
        """Questions that follow each other on one scale share its row of labels."""
        shares_labels = labels is not None and len(slots) > 1
        questions = mark_safe("".join(self.html(slot, shares_labels) for slot in slots))
        if labels is None:
            return questions
        head = labels.html if shares_labels else ""
        return format_html('<div class="matrix {}">{}{}</div>', labels.classes, head, questions)

    @cached_property
    def question_block(self) -> SafeString:
        slots = self.layout.all_slots
        is_shuffled = "questions" in self.layout.order
        if self.is_bound or is_shuffled or not all(slot.same_for_everyone for slot in slots):
            return self.block(slots)
        return self.kept(" ".join(slot.name for slot in slots), lambda: self.block(slots))

    @cached_property
    def item_blocks(self) -> list[tuple[ShownList, list[ItemBlock]]]:
        """For questions on each item: the lists and cards of which something is left to ask."""
        to_ask = set(self.layout.all_slots)
        by_list = []
        for side, shown in enumerate(self.lists):
            blocks = []
            for rank, card in enumerate(shown.cards):
                on_card = [Slot(asked, side, rank) for asked in self.layout.questions]
                if slots := [slot for slot in on_card if slot in to_ask]:
                    blocks.append(ItemBlock(rank + 1, card, self.block(slots)))
            if blocks:
                by_list.append((shown, blocks))
        return by_list

    @property
    def leaves_items_out(self) -> bool:
        on_page = sum(len(blocks) for _shown, blocks in self.item_blocks)
        return on_page < sum(len(shown.cards) for shown in self.lists)


def full_text(field: QuestionField) -> str:
    """The question, with the item or the list that it is about."""
    about = field.item_title or field.list_label
    return f"{about}: {field.label}" if about else str(field.label)
