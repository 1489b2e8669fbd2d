from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AnalysisConfig(AppConfig):
    name = "analysis"
    verbose_name = _("Analysis")

    def ready(self) -> None:
        from analysis.admin import extensions
        from analysis.tasks import delete_report, keep_final_results
        from surveys.models.signals import anonymising, answers_erased

        answers_erased.connect(delete_report)
        anonymising.connect(keep_final_results)
        extensions.install()
