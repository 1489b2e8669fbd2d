"""The items that a catalogue, or a file of lists with titles, describes."""

from django.db import models

from blindtaste.core.models import Dataset


class Item(models.Model):
    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, db_index=False)
    key = models.TextField()
    # The order for browsing: most popular first, else the file's.
    number = models.PositiveIntegerField()
    title = models.TextField()
    subtitle = models.TextField(blank=True)
    categories = models.JSONField(default=list)
    description = models.TextField(blank=True)
    image = models.TextField(blank=True)
    search_text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "key"], name="item_key")]
        indexes = [models.Index(fields=["dataset", "number"])]
