"""The audit log."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import User
from surveys.models.study import Study


class Event(models.Model):
    """A line of the audit log. No user means the command line, the schedule or a rule."""

    class Action(models.TextChoices):
        REGISTERED = "registered", _("Plan registered")
        OPENED = "opened", _("Opened")
        CLOSED = "closed", _("Closed")
        REOPENED = "reopened", _("Reopened")
        LOOKED = "looked", _("Looked at the running study")
        READ = "read", _("Results first read after closing")
        UNBLINDED = "unblinded", _("Unblinded")
        WORDING = "wording", _("Wording fixed")
        SETTINGS = "settings", _("Settings changed")
        DIRECTION = "direction", _("Direction changed")
        IMPORTED = "imported", _("File imported")
        EXCLUDED = "excluded", _("Participant excluded")
        RESTORED = "restored", _("Exclusion undone")
        EXPORTED = "exported", _("Exported")
        USER_IDS = "user-ids", _("User ids exported")
        REPEATED = "repeated", _("Repeated")
        WAVE = "wave", _("Wave drawn")
        MAILED = "mailed", _("Mail queued")
        ERASED = "erased", _("Answers erased")
        ANONYMISED = "anonymised", _("Anonymised")
        REWARDS = "rewards", _("Rewards")
        INTERVIEW = "interview", _("Interview")
        TEAM = "team", _("Team changed")

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="events")
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    action = models.CharField(max_length=12, choices=Action)
    detail = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)
