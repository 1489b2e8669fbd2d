"""A page that asks its questions about each item of a list, or of a pair."""

from collections.abc import Sequence

from surveys.design.questions.asked import Asked
from surveys.design.shown_lists import ShownList
from surveys.taking import repeats
from surveys.taking.steps.questions import QuestionsView


class ItemsView(QuestionsView):
    template = "items"

    def needs_lists(self, questions: Sequence[Asked]) -> bool:
        return True  # every item has its own fields

    def given_before(self, questions: Sequence[Asked], lists: Sequence[ShownList]) -> repeats.Given:
        given = repeats.given_before(self.route, self.step)
        if repeats.answers_from(given, questions, lists) is None:
            return given
        return {}  # people are led past such a page, so whoever stands on it is asked in full
