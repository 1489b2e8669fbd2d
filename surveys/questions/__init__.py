from surveys.models import Question
from surveys.questions.base import QuestionType
from surveys.questions.choices import MultipleChoice, SingleChoice, YesNo
from surveys.questions.lists import ChooseList, PickItems, RankLists
from surveys.questions.number import Number
from surveys.questions.scales import GradedScale, TwoEndedScale
from surveys.questions.text import FreeText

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
