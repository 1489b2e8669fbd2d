"""A page of questions: before the lists, beside a list or a pair, or at the end."""

from collections.abc import Sequence

from django.http import HttpResponse, QueryDict

from surveys.design.page_plan import Step
from surveys.design.questions.asked import Asked
from surveys.design.shown_lists import ShownList
from surveys.taking import cards, flow
from surveys.taking.question_form import QuestionForm
from surveys.taking.question_layout import QuestionLayout
from surveys.taking.steps.base import StepView, go_on


class QuestionsView(StepView):
    template = "questions"

    @property
    def step(self) -> Step:
        return self.blueprint.steps[self.person.step]

    def show(self) -> HttpResponse:
        step = self.step
        earlier = flow.earlier_answers(self.blueprint, self.person)
        questions = flow.visible_questions(self.blueprint, step, earlier)
        shows_lists = step.position or self.needs_lists(step.questions)
        lists = self.lists() if shows_lists else []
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
            instructions=self.visit.rich_text("instructions") if step.position else "",
            progress=self.blueprint.steps.page_number(step.key),
        )

    def submit(self) -> HttpResponse:
        sent = self.visit.request.POST
        language = self.visit.language
        earlier = flow.earlier_answers(self.blueprint, self.person)
        questions = flow.visible_questions(self.blueprint, self.step, earlier)
        # Most answers can be checked without reading the lists again.
        lists = self.lists() if self.needs_lists(questions) else []
        form = self.form(questions, lists, sent)
        switches_language = "switch" in sent
        if switches_language or not form.is_valid():
            flow.keep_unsaved(self.person, form.entries(), language)
            return self.visit.redirect(self.person, check=None if switches_language else "1")
        page = form.page(self.person.step)
        moved = flow.save_page(self.blueprint, self.person, page, language, earlier)
        return go_on(self.visit, moved)

    def needs_lists(self, questions: Sequence[Asked]) -> bool:
        """Whether the fields of these questions depend on the lists."""
        return any(asked.type.needs_lists for asked in questions)

    def lists(self) -> list[ShownList]:
        return cards.shown_lists(self.blueprint, self.person, self.step.position)

    def form(
        self, questions: Sequence[Asked], lists: Sequence[ShownList], data: QueryDict | None
    ) -> QuestionForm:
        visit = self.visit
        layout = QuestionLayout(visit.study, self.person, questions, lists, visit.language)
        return QuestionForm(layout, self.blueprint.caches, data)
