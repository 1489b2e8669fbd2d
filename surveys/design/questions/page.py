"""A page of text between steps. It stands among the questions, but asks nothing."""

from surveys.design.questions.base import QuestionType
from surveys.models import Place


class TextPage(QuestionType):
    places = Place.values
    takes_dont_know = False
    has_fields = False
