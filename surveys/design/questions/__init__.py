from surveys.design.questions.base import QuestionType
from surveys.design.questions.choices import MultipleChoice, SingleChoice, YesNo
from surveys.design.questions.lists import ChooseList, PickItems, RankLists
from surveys.design.questions.number import Number
from surveys.design.questions.scales import GradedScale, TwoEndedScale
from surveys.design.questions.text import FreeText
from surveys.models import Question

TYPES: dict[str, QuestionType] = {
    Question.Type.SCALE: GradedScale(),
    Question.Type.TWO_ENDED: TwoEndedScale(),
    Question.Type.YES_NO: YesNo(),
    Question.Type.CHOICE: SingleChoice(),
    Question.Type.MULTIPLE: MultipleChoice(),
    Question.Type.NUMBER: Number(),
    Question.Type.TEXT: FreeText(),
    Question.Type.PICK: PickItems(),
    Question.Type.CHOOSE: ChooseList(),
    Question.Type.RANK: RankLists(),
}
