"""The page on which a person chooses on the cards, before they are asked about the list."""

from django.http import HttpResponse, QueryDict

from surveys.models import Page
from surveys.taking import actions, cards, flow
from surveys.taking.choice import FIELD, Choice
from surveys.taking.steps.base import StepView, go_on


class ChoosingView(StepView):
    def show(self) -> HttpResponse:
        choice = self.choice(QueryDict(self.person.unsaved))
        return self.visit.render(
            "choose",
            step=self.step.key,
            choice=choice,
            lists=choice.lists,
            problem=choice.problem if "check" in self.visit.request.GET else "",
            instructions=self.visit.instructions(choice.lists),
            progress=self.route.page_number(self.step.key),
        )

    def submit(self) -> HttpResponse:
        sent = self.visit.request.POST
        language = self.visit.language
        choice = self.choice(sent)
        switches_language = "switch" in sent
        if switches_language or choice.problem:
            flow.keep_unsaved(self.person, choice.entries(), language)
            return self.visit.redirect(self.person, check=None if switches_language else "1")
        page = Page(step=self.step.key, answers=choice.answers())
        page.actions = actions.reported(sent, self.person, self.step)
        return go_on(self.visit, flow.save_page(self.route, page, language))

    def choice(self, data: QueryDict) -> Choice:
        lists = cards.shown_lists(self.route, self.step.position)
        return Choice(lists, data.getlist(FIELD))
