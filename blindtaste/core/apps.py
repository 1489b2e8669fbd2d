from django.apps import AppConfig
from django.conf import settings
from django.contrib.admin import apps as admin_apps
from django.core import checks
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext

from blindtaste import home
from blindtaste.core.i18n import translation


def compiled_translations(**kwargs: object) -> list[checks.CheckMessage]:
    """Without its .mo file a language silently turns into English."""
    catalogues = [path for folder in settings.LOCALE_PATHS for path in folder.rglob("*.po")]
    uncompiled = [path for path in catalogues if not path.with_suffix(".mo").exists()]
    hint = "Install the project again: pip install -e ."
    return [checks.Error(f"{path} is not compiled.", hint, id="core.E001") for path in uncompiled]


def jobs_are_run(**kwargs: object) -> list[checks.CheckMessage]:
    if settings.CELERY_BROKER_URL or home.running_server():
        return []
    text = "Nothing would run the jobs, so there would be no imports, mail or results."
    hint = (
        "Beside gunicorn, set CELERY_BROKER_URL and run `blindtaste worker`. `blindtaste serve` "
        "runs them itself: check while it is running."
    )
    return [checks.Error(text, hint, id="core.E002")]


class SiteConfig(admin_apps.AdminConfig):
    default_site = "blindtaste.core.site.Site"


class CoreConfig(AppConfig):
    name = "blindtaste.core"
    verbose_name = "blindtaste"

    def ready(self) -> None:
        translation.use(gettext)
        checks.register(compiled_translations)
        checks.register(jobs_are_run, deploy=True)
        autodiscover_modules("tasks")  # they fill the registry of jobs
