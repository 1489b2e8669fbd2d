"""The items that a catalogue, or a file of lists with titles, describes."""

from django.db import models

from blindtaste.core.models import Dataset


class Item(models.Model):
    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, db_index=False)
    key = models.TextField()
    # The order for browsing: most popular first, else the file's. No two of a dataset share one.
    number = models.PositiveIntegerField()
    title = models.TextField()
    subtitle = models.TextField(blank=True)  # it ends in the year, if there is one
    year = models.TextField(blank=True)
    popularity = models.TextField(blank=True)  # as the file writes it
    categories = models.JSONField(default=list)
    description = models.TextField(blank=True)
    # Each of these three is an address, or the name of a media file.
    image = models.TextField(blank=True)
    audio = models.TextField(blank=True)
    video = models.TextField(blank=True)
    link = models.TextField(blank=True)
    text = models.TextField(blank=True)
    has_text = models.BooleanField(default=False)  # so that a card is made without loading it
    badges = models.JSONField(default=list)
    further = models.JSONField(default=dict)  # the other columns' filled cells, by unspaced header
    search_text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "key"], name="item_key")]
        indexes = [models.Index(fields=["dataset", "number"])]

    @property
    def subtitle_alone(self) -> str:
        """Without the year."""
        if not self.year:
            return self.subtitle
        return self.subtitle.removesuffix(self.year).removesuffix(" · ")
