"""Django's admin site, with only the doors that the product uses."""

from typing import TYPE_CHECKING

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver

if TYPE_CHECKING:
    from django.contrib.auth.forms import AuthenticationForm

UNUSED_PAGES = {"autocomplete", "view_on_site", "app_list"}  # each would be one more door to guard


class Site(admin.AdminSite):
    site_header = "blindtaste"
    site_title = "blindtaste"
    site_url = None
    enable_nav_sidebar = False
    home_model: type[Model]  # whose list is the first page; its app sets this

    @property
    def login_form(self) -> "type[AuthenticationForm]":  # type: ignore[override]
        """The admin's own would ask for the staff flag."""
        # This module is loaded before any model can be.
        from django.contrib.auth.forms import AuthenticationForm

        return AuthenticationForm

    def has_permission(self, request: HttpRequest) -> bool:
        """Every account is a researcher's, so there is no staff flag to forget."""
        return request.user.is_active

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [url for url in super().get_urls() if getattr(url, "name", None) not in UNUSED_PAGES]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[object]:
        return []  # the header has its own links

    def index(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:  # type: ignore[override]
        return self.get_model_admin(self.home_model).changelist_view(request)
