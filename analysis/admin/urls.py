from dataclasses import replace

from blindtaste.core.access import Action
from surveys.admin import urls as study_urls

page = replace(study_urls.page, package="analysis.admin")

urlpatterns = [
    page("results/", "results.results", "results", Action.READ),
    page("results/look/", "results.look", "look", Action.READ),
    page("results/end/", "results.fix_end", "fix_end"),
    page("results/download/", "downloads.report", "report_download", Action.READ),
    page("series/", "series.overview", "series", Action.READ),
    page("series/download/", "series.download_trend", "series_download", Action.READ),
    page("comments/", "comments.overview", "comments", Action.READ),
    page("preregistration/", "preregistration.show", "preregistration", Action.READ),
    page("preregistration/new/", "preregistration.register", "preregister"),
    page("export/", "exporting.export", "export", Action.READ),
    page("export/<int:job_id>/", "exporting.preparing", "preparing_export", Action.READ),
    page("offline/", "offline.overview", "offline", Action.READ),
    page("planning/", "planning.planning", "planning", Action.READ),
    page("rehearse/", "rehearsals.rehearse", "rehearse"),
    page("rehearse/<int:job_id>/", "rehearsals.rehearsing", "rehearsing"),
    page("rehearsal/", "rehearsals.rehearsal", "rehearsal", Action.READ),
    page("rehearsal/download/", "rehearsals.download", "rehearsal_download", Action.READ),
]
