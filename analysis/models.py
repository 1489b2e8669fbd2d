"""The results that are stored for a study: its latest, its offline ones and its final ones.

Beside them are their charts, exports that wait to be fetched, and the plan that was registered.
"""

from typing import Any, Self

from django.db import models
from django.utils import timezone
from pydantic import JsonValue

from blindtaste.core.storage.pacing import delete_in_steps
from surveys.models import Study

BY_SUBGROUP = ["subgroup_scores", "subgroup_differences"]


class ReportQuerySet(models.QuerySet["Report"]):
    """Queries that reach into the stored results, whose form is `engine.results.StoredResults`."""

    def with_at_least(self, people: int) -> Self:
        return self.filter(results__summary__n__gte=people)

    def effective_n(self, study: Study) -> float | None:
        return self.filter(study=study).values_list("results__summary__n_eff", flat=True).first()


class Report(models.Model):
    """A study's latest results, as figures.

    Words and charts are made from them in each reader's language.
    """

    study = models.OneToOneField(
        Study, primary_key=True, on_delete=models.CASCADE, related_name="+"
    )
    version = models.PositiveBigIntegerField()  # of the study's tally when the answers were read
    results = models.JSONField()
    # The tables by subgroup, which can be most of the results. Few readers need them.
    subgroups = models.JSONField(default=dict)
    # In a series: each pseudonym's part in each score, as Parquet. See `engine.influence`.
    influence = models.BinaryField(null=True)
    created_at = models.DateTimeField(default=timezone.now)  # when the answers were read

    objects = ReportQuerySet.as_manager()

    @classmethod
    def of(cls, results: Any, **fields: object) -> Self:
        tables = dict(results["tables"])
        subgroups = {name: tables.pop(name) for name in BY_SUBGROUP if name in tables}
        return cls(results=results | {"tables": tables}, subgroups=subgroups, **fields)

    @property
    def whole_results(self) -> JsonValue:
        return self.results | {"tables": self.results["tables"] | self.subgroups}

    @property
    def watched_alpha(self) -> float | None:
        """The alpha of the boundary that its verdicts follow; None where Holm's test decided."""
        return self.results["settings"]["watched_alpha"]

    @property
    def blind(self) -> bool:
        """Whether it has the algorithms' codes in place of their names."""
        return self.results["settings"]["study"]["blind"]


class Evaluation(models.Model):
    """Offline measures and A/B outcomes, under the algorithms' names.

    They join a report only after unblinding.
    """

    study = models.OneToOneField(
        Study, primary_key=True, on_delete=models.CASCADE, related_name="+"
    )
    # A digest of the files and settings that it was made from.
    inputs = models.CharField(max_length=64)
    results = models.JSONField()
    # Once the study is anonymised: the measures of each list that was shown, as Parquet. They can
    # no longer be worked out.
    shown = models.BinaryField(null=True)


class FinalReport(models.Model):
    """The results as they stood when the study was anonymised."""

    study = models.OneToOneField(
        Study, primary_key=True, on_delete=models.CASCADE, related_name="+"
    )
    named = models.JSONField()
    blind = models.JSONField(null=True)  # under codes, for a study that was still blind
    weights = models.JSONField()  # by pseudonym, evened out among people who look alike


class Drawing(models.Model):
    """A chart that some page of a study shows. A job draws it.

    When charts are to look different, a migration must delete these.
    """

    OF_SERIES = "series"  # that page's charts have the figures of other studies too

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="+")
    page = models.CharField(max_length=12)
    language = models.CharField(max_length=12)
    key = models.CharField(max_length=64)  # a digest of the plot
    plot = models.TextField()  # as JSON
    svg = models.TextField(blank=True)  # empty also where the drawing failed
    waiting = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "page", "language", "key"], name="one_drawing_per_plot"
            )
        ]


class PreparedExportQuerySet(models.QuerySet["PreparedExport"]):
    def discard(self) -> None:
        for export in list(self):
            PreparedExport.objects.filter(pk=export.pk).update(tables=[])
            delete_in_steps(PreparedPiece.objects.filter(export=export), first_size=1)
            export.delete()


class PreparedExport(models.Model):
    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="+")
    # Both as they were when the answers were read: the tally's, and the study's.
    version = models.PositiveBigIntegerField()
    revision = models.CharField(max_length=32)
    watched_alpha = models.FloatField(null=True)  # as in `Report`
    # Empty for the API's, which has each table as Parquet. The admin's has one file instead.
    file_format = models.CharField(max_length=20, blank=True)
    # Their names, or that of the format. Empty while it is being stored or discarded.
    tables = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)  # when the answers were read

    objects = PreparedExportQuerySet.as_manager()


class PreparedPiece(models.Model):
    """Some of one table's bytes. They are stored in their order."""

    export = models.ForeignKey(PreparedExport, on_delete=models.CASCADE, related_name="+")
    table = models.CharField(max_length=40)
    content = models.BinaryField()


class Preregistration(models.Model):
    study = models.OneToOneField(
        Study, primary_key=True, on_delete=models.CASCADE, related_name="+"
    )
    text = models.TextField()
    plan = models.JSONField()  # the entries that the text was made from
    created_at = models.DateTimeField(default=timezone.now)
