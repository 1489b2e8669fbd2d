from blindtaste.core.admin.pages import EDITORS, READERS
from surveys.admin.urls import study_route

PACKAGE = "analysis.admin"
urlpatterns = [
    study_route("results/", "results.results", "results", READERS, PACKAGE),
    study_route("results/look/", "results.look", "look", READERS, PACKAGE),
    study_route("results/end/", "results.fix_end", "fix_end", EDITORS, PACKAGE),
    study_route(
        "results/download/", "results.report_download", "report_download", READERS, PACKAGE
    ),
    study_route("export/", "results.export", "export", READERS, PACKAGE),
    study_route("offline/", "offline.overview", "offline", READERS, PACKAGE),
    study_route("planning/", "planning.planning", "planning", READERS, PACKAGE),
    study_route("rehearse/", "planning.rehearse", "rehearse", EDITORS, PACKAGE),
    study_route("rehearse/<int:job_id>/", "planning.rehearsing", "rehearsing", EDITORS, PACKAGE),
    study_route("rehearsal/", "results.rehearsal", "rehearsal", READERS, PACKAGE),
    study_route(
        "rehearsal/download/", "results.rehearsal_download", "rehearsal_download", READERS, PACKAGE
    ),
]
