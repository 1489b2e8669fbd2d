"""The types of question. Nothing outside this package asks which type a question has.

A new type needs a subclass of `QuestionType`, a name in `Question.Type` and a line in `TYPES`.
"""

from surveys.design.questions import choices, lists, number, page, scales, slider, text
from surveys.design.questions.base import QuestionType
from surveys.models import Question

TYPES: dict[str, QuestionType] = {
    Question.Type.SCALE: scales.GradedScale(),
    Question.Type.TWO_ENDED: scales.TwoEndedScale(),
    Question.Type.YES_NO: choices.YesNo(),
    Question.Type.CHOICE: choices.SingleChoice(),
    Question.Type.MULTIPLE: choices.MultipleChoice(),
    Question.Type.NUMBER: number.Number(),
    Question.Type.SLIDER: slider.Slider(),
    Question.Type.TEXT: text.FreeText(),
    Question.Type.PICK: lists.PickItems(),
    Question.Type.CHOOSE: lists.ChooseList(),
    Question.Type.RANK: lists.RankLists(),
    Question.Type.PAGE: page.TextPage(),
}
