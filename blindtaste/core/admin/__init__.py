"""The stock admin's part: accounts, and the lists of studies and of panels."""

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from blindtaste.core.models import User
from blindtaste.core.texts import Label

ACCOUNT_FIELDS = (
    "username",
    "password",
    "first_name",
    "last_name",
    "email",
    "is_active",
    "is_superuser",
)

admin.site.unregister(Group)  # what a person may do comes from their role in each team


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    fieldsets = [(None, {"fields": ACCOUNT_FIELDS})]
    list_display = ("username", "email", "is_active", "is_superuser")
    list_filter = ()

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False  # the audit logs name people; deactivate them instead


class OwnedAdmin(admin.ModelAdmin):
    """Only the list is the stock page. Each row links to the object's own home page."""

    actions = None
    list_display_links = None
    ordering = ["-created_at"]
    change_list_template = "admin/owned_list.html"
    new_page: tuple[str, Label]  # URL name and label
    introduction: Label = ""

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return self.model.objects.visible_to(request.user)

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_changelist"
        return [path("", self.admin_site.admin_view(self.changelist_view), name=name)]

    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        title = str(self.opts.verbose_name_plural).capitalize()
        context = {"title": title, "new_page": self.new_page, "introduction": self.introduction}
        return super().changelist_view(request, context)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return False  # a filter in the address could test guesses at fields that no page shows

    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return True
