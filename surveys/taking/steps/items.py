"""A page that asks its questions about each item of a list, or of a pair."""

from collections.abc import Sequence

from surveys.design.questions.asked import Asked
from surveys.taking.steps.questions import QuestionsView


class ItemsView(QuestionsView):
    template = "items"

    def needs_lists(self, questions: Sequence[Asked]) -> bool:
        return True  # every item has its own fields
