"""The form of one page of questions."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from crispy_forms.templatetags.crispy_forms_filters import as_crispy_field
from django import forms
from django.forms.utils import ErrorDict
from django.http import QueryDict
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.design.questions.base import Options
from surveys.design.shown_lists import ShownList
from surveys.models import Page, Participation, Place, Question

MESSAGES = {
    "required": _("Please answer this question."),
    "invalid_choice": _("Please choose one of the answers."),
}


@dataclass(frozen=True)
class Slot:
    """One field: a question, perhaps about one list or one item of it."""

    asked: Asked
    side: int | None = None
    rank: int | None = None

    @property
    def same_for_everyone(self) -> bool:
        return self.side is None and not (
            self.asked.question.shuffle or self.asked.type.needs_lists
        )

    @property
    def name(self) -> str:
        return "-".join(
            [
                self.asked.name,
                *(str(part + 1) for part in (self.side, self.rank) if part is not None),
            ]
        )


class PageForm(forms.Form):
    def __init__(
        self,
        blueprint: Blueprint,
        person: Participation,
        questions: Sequence[Asked],
        lists: Sequence[ShownList],
        language: str,
        data: QueryDict | None = None,
    ) -> None:
        super().__init__(data, auto_id="%s")
        self.blueprint, self.lists, self.language = blueprint, lists, language
        self.seed = f"{blueprint.study.seed}/{person.pseudonym}"
        self.order: dict[str, Any] = {}
        self.questions = self.shuffled(questions)
        self.slots = {asked.code: list(self.slots_of(asked)) for asked in self.questions}
        if self.is_bound:
            for slots in self.slots.values():
                self.fields.update({slot.name: self.field_for(slot) for slot in slots})

    def shuffled(self, questions: Sequence[Asked]) -> list[Asked]:
        """The constructs' questions swap places, the same way on each of a person's pages; others
        stay put.
        """
        moving = [asked for asked in questions if asked.question.construct_id]
        if not (self.blueprint.study.shuffle and moving):
            return list(questions)
        random.Random(self.seed).shuffle(moving)
        ordered = [moving.pop() if asked.question.construct_id else asked for asked in questions]
        self.order["questions"] = [asked.code for asked in ordered]
        return ordered

    def slots_of(self, asked: Asked) -> Iterator[Slot]:
        if asked.question.place == Place.ITEM:
            for side, shown in enumerate(self.lists):
                yield from (Slot(asked, side, rank) for rank in range(len(shown.cards)))
        elif asked.type.per_list:
            yield from (Slot(asked, side) for side in range(len(self.lists)))
        else:
            yield Slot(asked)

    def options_for(self, slot: Slot) -> Options:
        asked = slot.asked
        own_list = slot.side is not None and asked.question.type == Question.Type.PICK
        options = asked.type.options(
            asked, self.language, [self.lists[slot.side or 0]] if own_list else self.lists
        )
        if asked.question.shuffle:
            random.Random(f"{self.seed}/{asked.code}").shuffle(options)
            staying = [
                code
                for code in asked.codes
                if code in {*asked.question.last, *asked.question.exclusive}
            ]
            options.sort(
                key=lambda option: staying.index(option[0]) if option[0] in staying else -1
            )
            self.order.setdefault("choices", {})[asked.code] = [value for value, _label in options]
        return options

    def field_for(self, slot: Slot) -> forms.Field:
        if not slot.same_for_everyone:
            return self.new_field(slot)
        key = (slot.name, self.language)
        return self.blueprint.fields.get(key) or self.blueprint.fields.setdefault(
            key, self.new_field(slot)
        )

    def new_field(self, slot: Slot) -> forms.Field:
        asked = slot.asked
        field: Any = asked.type.field(asked, self.options_for(slot))
        field.required = asked.question.required
        field.label, field.style = asked.text(self.language), asked.type.style
        field.error_messages.update(MESSAGES)
        if slot.side is not None and slot.rank is not None:
            field.item_title = self.lists[slot.side].cards[slot.rank].title
        elif slot.side is not None and len(self.lists) > 1:
            field.list_label = self.lists[slot.side].label
        return field

    def hide_errors(self) -> None:
        """The ticks stay, but nothing is missing yet."""
        self._errors = ErrorDict()

    def clean(self) -> None:
        self.answers: dict[str, Any] = {}
        for asked in self.questions:
            slots = self.slots[asked.code]
            if any(slot.name in self.errors for slot in slots):
                continue
            try:
                self.answers[asked.code] = self.answer_from(
                    asked, [self.cleaned_data[slot.name] for slot in slots]
                )
            except forms.ValidationError as error:
                self.add_error(slots[0].name, error)

    def answer_from(self, asked: Asked, values: list[Any]) -> Any:
        if asked.question.place != Place.ITEM:
            answer = asked.type.gather(values, len(self.lists))
            if not asked.type.needs_lists:
                return answer
            # A list that stood in several pairs is judged once, and its other places stay empty.
            by_index = {shown.index: value for shown, value in zip(self.lists, answer, strict=True)}
            return [by_index.get(index) for index in range(max(by_index) + 1)]
        length = len(values) // len(self.lists)
        return [values[start : start + length] for start in range(0, len(values), length)]

    def entries(self) -> str:
        """What was sent for this page, URL-encoded.

        A form that is bound to it looks as this one does.
        """
        sent: Any = self.data
        return urlencode({name: sent.getlist(name) for name in ["step", *self.fields]}, doseq=True)

    def page(self, step: str) -> Page:
        return Page(step=step, answers=self.answers, order=self.order)

    def html(self, slot: Slot) -> str:
        reusable, key = slot.same_for_everyone and not self.is_bound, (slot.name, self.language)
        if reusable and key in self.blueprint.rendered:
            return self.blueprint.rendered[key]
        if not self.is_bound:
            self.fields[slot.name] = self.field_for(slot)
        html = as_crispy_field(self[slot.name])
        if reusable:
            self.blueprint.rendered[key] = html
        return html

    @cached_property
    def question_block(self) -> SafeString:
        return mark_safe(
            "".join(self.html(slot) for slots in self.slots.values() for slot in slots)
        )

    @cached_property
    def item_blocks(self) -> list[tuple[ShownList, list[tuple[Any, SafeString]]]]:
        """For questions on each item: every list, with each card and its fields."""
        return [
            (
                shown,
                [
                    (
                        card,
                        mark_safe(
                            "".join(self.html(Slot(asked, side, rank)) for asked in self.questions)
                        ),
                    )
                    for rank, card in enumerate(shown.cards)
                ],
            )
            for side, shown in enumerate(self.lists)
        ]
