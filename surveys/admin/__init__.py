from typing import cast

from django.contrib import admin
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin import OwnedAdmin
from blindtaste.core.site import Site
from surveys.models import COMPLETE_AND_KEPT, Kind, Study

cast(Site, admin.site).home_model = Study


@admin.register(Study)
class StudyAdmin(OwnedAdmin):
    list_display = ["link", "stage", "completed", "created_at"]
    search_fields = ["slug", "title"]
    list_per_page = 30
    new_page = ("new_study", _("New study"))
    introduction = _("Start with a file of recommendations from each algorithm.")

    @admin.display(description=_("title"), ordering="slug")
    def link(self, study: Study) -> str:
        markup = '<a href="{}">{}</a><span class="soft">{}</span>'
        return format_html(markup, study.get_absolute_url(), study, study.slug)

    @admin.display(description=_("state"), ordering="state")
    def stage(self, study: Study) -> str:
        markup = '<span class="pill {}">{}</span>'
        return format_html(markup, study.state, study.get_state_display())

    @admin.display(description=_("completed"))
    def completed(self, study: Study) -> str:
        people = study.participations.exclude(kind=Kind.PREVIEW)
        count = people.filter(COMPLETE_AND_KEPT).count()
        if study.simulated:
            return _("%(count)s (simulated)") % {"count": count}
        return f"{count:,}"
