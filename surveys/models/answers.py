"""What each person was shown, and what they answered."""

from django.db import models

from surveys.models.fieldwork import Participation
from surveys.models.lists import Algorithm, Condition


class Exposure(models.Model):
    """One person seeing one condition's list at one position, with the items as shown."""

    participation = models.ForeignKey(
        Participation, models.CASCADE, related_name="exposures", db_index=False
    )
    condition = models.ForeignKey(Condition, on_delete=models.CASCADE, related_name="+")
    position = models.PositiveSmallIntegerField()
    side = models.PositiveSmallIntegerField(default=0)
    round = models.PositiveSmallIntegerField(default=1)
    items = models.JSONField(default=list)  # empty until a live recommender has answered
    explanations = models.JSONField(default=list)
    context = models.TextField(blank=True)
    shared = models.BooleanField(default=False)  # another arm gave this person the very same list
    latency = models.FloatField(null=True)

    class Meta:
        ordering = ["position", "side"]
        constraints = [
            models.UniqueConstraint(
                fields=["participation", "position", "side"], name="one_list_per_slot"
            )
        ]


class Page(models.Model):
    """The answers of one page, by question code: a value, or one per list, or one per list and
    item.
    """

    participation = models.ForeignKey(
        Participation, models.CASCADE, related_name="pages", db_index=False
    )
    step = models.CharField(max_length=20)
    position = models.PositiveSmallIntegerField(
        default=0
    )  # of the lists that it asked about; 0 for none
    answers = models.JSONField()
    order = models.JSONField(default=dict)  # of questions and choices, where they were shuffled
    seconds = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participation", "step"], name="one_answer_per_page")
        ]


class EndpointFailure(models.Model):
    algorithm = models.ForeignKey(Algorithm, on_delete=models.CASCADE, related_name="failures")
    cause = models.CharField(max_length=20)
