"""What each person was shown, and what they answered."""

from typing import TypeAlias, TypedDict

from django.db import models

from surveys.models.fieldwork import Participation
from surveys.models.lists import Algorithm, Condition

# One value, or a list: of ticked choices, of an answer per list, or of one per item of a list.
# None is a question that was left out.
Answer: TypeAlias = int | float | str | list["Answer"] | None
Answers = dict[str, Answer]  # by question's code

DONT_KNOW = "?"
# Under this code stand the items that a person picked, as pairs of key and rating. No question's
# code can start with a star.
PREFERENCES_CODE = "*preferences"
# And under this, for each list on the page, the ranks of the items that they chose, from 1.
CHOSEN_CODE = "*chosen"


class Act(models.TextChoices):
    OPENED = "opened"  # the full text
    UNFOLDED = "unfolded"  # the rest of the description
    PLAYED = "played"
    FOLLOWED = "followed"  # the link


class Action(TypedDict):
    """What a person did with one item on one page, as the page's script reports it."""

    side: int
    rank: int  # from 1
    act: str
    times: int
    seconds: float  # of reading or playing, in all


class OwnItem(TypedDict, total=False):
    """One that a live recommender describes itself."""

    title: str
    subtitle: str
    description: str


class ShownOrder(TypedDict, total=False):
    """What was shuffled on a page, in the order in which the person saw it."""

    questions: list[str]  # their codes
    choices: dict[str, list[int | str]]  # their ids, by question's code


class Exposure(models.Model):
    """One person seeing one condition's list at one position, with the items as shown."""

    participation = models.ForeignKey(
        Participation, models.CASCADE, related_name="exposures", db_index=False
    )
    condition = models.ForeignKey(Condition, on_delete=models.CASCADE, related_name="+")
    position = models.PositiveSmallIntegerField()  # the person's screens count from 1
    side = models.PositiveSmallIntegerField(default=0)  # 1 for the right list of a pair
    round = models.PositiveSmallIntegerField(default=1)
    items = models.JSONField(default=list)  # empty until a live recommender has answered
    explanations = models.JSONField(default=list)
    context = models.TextField(blank=True)
    rows = models.JSONField(default=list)  # the label of each item's row, or none at all
    own_items: "models.JSONField[dict[str, OwnItem], dict[str, OwnItem]]" = models.JSONField(
        default=dict  # by key
    )
    shared = models.BooleanField(default=False)  # another arm gave this person the very same list
    latency = models.FloatField(null=True)  # the seconds that a live recommender took

    class Meta:
        ordering = ["position", "side"]
        constraints = [
            models.UniqueConstraint(
                fields=["participation", "position", "side"], name="one_list_per_slot"
            )
        ]


class Page(models.Model):
    """One person's answers at one step."""

    participation = models.ForeignKey(
        Participation, models.CASCADE, related_name="pages", db_index=False
    )
    step = models.CharField(max_length=20)
    # Of the lists that it asked about; 0 for none.
    position = models.PositiveSmallIntegerField(default=0)
    answers: "models.JSONField[Answers, Answers]" = models.JSONField()
    order: "models.JSONField[ShownOrder, ShownOrder]" = models.JSONField(default=dict)
    seconds = models.FloatField()
    # None where no script ran, so that nothing is known.
    actions: "models.JSONField[list[Action] | None, list[Action] | None]" = models.JSONField(
        null=True
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participation", "step"], name="one_answer_per_page")
        ]


class EndpointFailure(models.Model):
    algorithm = models.ForeignKey(Algorithm, on_delete=models.CASCADE, related_name="failures")
    cause = models.CharField(max_length=20)
