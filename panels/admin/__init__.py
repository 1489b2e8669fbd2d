from django.contrib import admin
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin import OwnedAdmin
from panels.models import Panel


@admin.register(Panel)
class PanelAdmin(OwnedAdmin):
    list_display = ["link", "size", "created_at"]
    list_select_related = ["people"]
    search_fields = ["name"]
    new_page = ("new_panel", _("New panel"))
    introduction = _(
        "A panel is a file of people whom you may invite. Several studies can draw from one."
    )

    @admin.display(description=_("name"), ordering="name")
    def link(self, panel: Panel) -> str:
        return format_html('<a href="{}">{}</a>', panel.get_absolute_url(), panel)

    @admin.display(description=_("people"))
    def size(self, panel: Panel) -> str:
        return f"{panel.people.rows:,}"
