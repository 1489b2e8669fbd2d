"""A page of questions: before the lists, beside a list or a pair, or at the end."""

from collections.abc import Sequence

from django.http import HttpResponse, QueryDict
from django.utils.html import escape
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from surveys.design.questions.asked import CHOSEN, Asked
from surveys.design.shown_lists import ShownList, arrangement
from surveys.taking import actions, cards, flow, repeats
from surveys.taking.question_form import QuestionForm
from surveys.taking.question_layout import QuestionLayout
from surveys.taking.steps.base import StepView, go_on


class QuestionsView(StepView):
    template = "questions"

    def show(self) -> HttpResponse:
        step = self.step
        if step.is_text:
            return self.show_text()
        questions = self.route.questions(step)
        shows_lists = step.position or self.needs_lists(step.questions)
        lists = self.lists() if shows_lists else []
        with_cards = [shown for shown in lists if shown.cards]
        unsaved = QueryDict(self.person.unsaved) if self.person.unsaved else None
        form = self.form(questions, lists, unsaved)
        if "check" not in self.visit.request.GET:
            form.hide_errors()
        return self.visit.render(
            self.template,
            step=step.key,
            section=step.section,
            form=form,
            paired=len(lists) > 1,
            lists=with_cards,
            arrangement=arrangement(with_cards),
            instructions=self.visit.instructions(lists) if step.position else "",
            progress=self.route.page_number(step.key),
        )

    def show_text(self) -> HttpResponse:
        (asked,) = self.step.questions
        titles = escape(self.chosen([asked]))
        return self.visit.render(
            "text",
            step=self.step.key,
            text=mark_safe(asked.html(self.visit.language).replace(CHOSEN, titles)),
            progress=self.route.page_number(self.step.key),
        )

    def submit(self) -> HttpResponse:
        sent = self.visit.request.POST
        language = self.visit.language
        questions = [] if self.step.is_text else self.route.questions(self.step)
        # Most answers can be checked without reading the lists again.
        lists = self.lists() if self.needs_lists(questions) else []
        form = self.form(questions, lists, sent)
        switches_language = "switch" in sent
        if switches_language or not form.is_valid():
            flow.keep_unsaved(self.person, form.entries(), language)
            return self.visit.redirect(self.person, check=None if switches_language else "1")
        page = form.page(self.person.step)
        page.actions = actions.reported(sent, self.person, self.step)
        moved = flow.save_page(self.route, page, language)
        return go_on(self.visit, moved)

    def needs_lists(self, questions: Sequence[Asked]) -> bool:
        """Whether the fields of these questions depend on the lists."""
        return any(asked.type.needs_lists for asked in questions)

    def lists(self) -> list[ShownList]:
        return cards.shown_lists(self.route, self.step.position)

    def chosen(self, questions: Sequence[Asked]) -> str:
        """The titles that they chose, if one of these questions names them."""
        if not any(asked.needs_chosen for asked in questions):
            return ""
        return quoted(cards.chosen_titles(self.route, self.step.position))

    def given_before(self, questions: Sequence[Asked], lists: Sequence[ShownList]) -> repeats.Given:
        """The answers that need not be asked for again."""
        return {}

    def form(
        self, questions: Sequence[Asked], lists: Sequence[ShownList], data: QueryDict | None
    ) -> QuestionForm:
        layout = QuestionLayout(
            self.visit.study,
            self.person,
            questions,
            lists,
            self.visit.language,
            chosen=self.chosen(questions),
            given=self.given_before(questions, lists),
            sent=data or (),
        )
        return QuestionForm(layout, self.blueprint.caches, data)


def quoted(titles: Sequence[str]) -> str:
    """Such as “Heat”, “Up” and “Casino”, in the active language."""
    *others, last = [_("“%(title)s”") % {"title": title} for title in titles]
    if not others:
        return last
    comma = pgettext("between quoted titles", ", ")
    return _("%(titles)s and %(last)s") % {"titles": comma.join(others), "last": last}
