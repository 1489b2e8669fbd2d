"""Mailings, and the fate of each mail."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from surveys.models.fields import between
from surveys.models.fieldwork import Participation
from surveys.models.study import Study

LONGEST_SUBJECT = 200
FASTEST_RATE = 100_000


class Mailing(models.Model):
    class Purpose(models.TextChoices):
        INVITATION = "invitation", _("Invitation")
        REMINDER = "reminder", _("Reminder")

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="mailings")
    purpose = models.CharField(max_length=10, choices=Purpose)
    subject = models.CharField(_("subject"), max_length=LONGEST_SUBJECT)
    body = models.TextField(
        _("message"), help_text=_("{link} becomes the private link, {title} the study's title.")
    )
    per_minute = models.PositiveIntegerField(
        _("messages per minute"), default=30, validators=between(1, FASTEST_RATE)
    )
    # As the researcher saw it, which a worker's own settings may not know.
    site_url = models.TextField()
    language = models.CharField(max_length=12)
    created_at = models.DateTimeField(default=timezone.now)
    # When the rate, or a pause, allows the next message.
    next_at = models.DateTimeField(default=timezone.now)
    setbacks = models.PositiveIntegerField(default=0)  # tries in a row that the mail server put off
    trouble = models.TextField(blank=True)  # why it last did
    # While a large one is being queued: the id of the last participation that has its mail.
    queued_up_to = models.BigIntegerField(null=True, editable=False)


class Mail(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        SENDING = "sending", _("Not confirmed")
        SENT = "sent", _("Sent")
        SKIPPED = "skipped", _("Skipped")
        FAILED = "failed", _("Failed")

    mailing = models.ForeignKey(
        Mailing, on_delete=models.CASCADE, related_name="mails", db_index=False
    )
    participation = models.ForeignKey(Participation, on_delete=models.CASCADE, related_name="mails")
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    error = models.TextField(blank=True)
    sent_at = models.DateTimeField(null=True)
    # When the mail server first asked to try this one later.
    put_off_at = models.DateTimeField(null=True)
    setbacks = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["mailing", "participation"], name="one_mail_per_mailing"
            )
        ]
        indexes = [models.Index(fields=["state", "mailing", "setbacks", "id"])]
