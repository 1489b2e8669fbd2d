"""The pool of vouchers."""

from django.db import models

from blindtaste.core.file_settings import FileSettings
from blindtaste.core.schemas import SchemaField
from surveys.models.fieldwork import Participation
from surveys.models.study import Study


class Voucher(models.Model):
    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="vouchers")
    code = models.TextField()
    file = models.CharField(max_length=255, blank=True)  # that it came from
    settings = SchemaField(FileSettings)  # how that was read
    given = models.BooleanField(default=False)  # stays set when the person is erased
    participation = models.OneToOneField(
        Participation, null=True, on_delete=models.SET_NULL, related_name="+"
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="voucher_code")]
        indexes = [models.Index(fields=["study", "given"])]
