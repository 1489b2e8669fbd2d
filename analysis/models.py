from django.db import models
from django.utils import timezone

from surveys.models import Study


class Report(models.Model):
    """A study's latest results, as figures: words and charts are made from them in each reader's language."""

    study = models.OneToOneField(Study, primary_key=True, on_delete=models.CASCADE, related_name="+")
    version = models.PositiveBigIntegerField()  # of the study's tally when the answers were read
    results = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
