from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import path

from blindtaste.core.models import User

admin.site.unregister(Group)  # what a person may do comes from their role in each team


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    fieldsets = (
        (
            None,
            {
                "fields": (
                    "username",
                    "password",
                    "first_name",
                    "last_name",
                    "email",
                    "is_active",
                    "is_superuser",
                )
            },
        ),
    )
    list_display = ("username", "email", "is_active", "is_superuser")
    list_filter = ()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # the audit logs name people; deactivate them instead


class OwnedAdmin(admin.ModelAdmin):
    """Only the list is the stock page. Each row links to the object's own home page."""

    actions = None
    list_display_links = None
    ordering = ["-created_at"]
    change_list_template = "admin/owned_list.html"
    new_page: tuple[str, Any]  # URL name and label
    introduction: Any = ""

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return self.model.objects.visible_to(request.user)

    def get_urls(self) -> list[Any]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_changelist"
        return [path("", self.admin_site.admin_view(self.changelist_view), name=name)]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        title = str(self.opts.verbose_name_plural).capitalize()
        return super().changelist_view(
            request, {"title": title, "new_page": self.new_page, "introduction": self.introduction}
        )

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        return False  # a filter in the address could test guesses at fields that no page shows

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True
