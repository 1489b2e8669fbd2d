"""A study's pages. Each needs the right to edit it, unless it names another action."""

from blindtaste.core.access import Action
from blindtaste.core.admin.routing import TeamPages, route
from surveys.models import Study

page = TeamPages(Study, "studies/<int:pk>/", "surveys.admin")
shared_page = TeamPages(Study, page.prefix, "blindtaste.core.admin")

urlpatterns = [
    route("people/", "surveys.admin.privacy.person", "person"),
    route("studies/new/", "surveys.admin.start.upload", "new_study"),
    route("studies/new/empty/", "surveys.admin.start.create", "empty_study"),
    route("studies/new/template/", "surveys.admin.designs.choose", "designs"),
    route("studies/new/file/", "surveys.admin.start.upload_study_file", "load_study"),
    route(
        "studies/new/file/<int:job_id>/",
        "surveys.admin.start.review_study_file",
        "review_study_file",
    ),
    route("studies/new/<int:job_id>/", "surveys.admin.start.create", "review_new_study"),
    page("", "home.home", "study", Action.SEE),
    # Building it
    page("files/<slug:kind>/", "files.upload", "upload"),
    page("files/<slug:kind>/<int:job_id>/", "files.review", "review"),
    page("files/<slug:kind>/remove/", "files.remove", "remove_file"),
    page("algorithms/", "algorithms.overview", "algorithms"),
    page("algorithms/new/", "algorithms.edit", "new_algorithm"),
    page("algorithms/<int:part_id>/", "algorithms.edit", "algorithm"),
    page("algorithms/<int:part_id>/delete/", "algorithms.delete", "delete_algorithm"),
    page("questions/", "questionnaire.overview", "questionnaire"),
    page("questions/bank/", "questionnaire.from_bank", "bank"),
    page("questions/<slug:kind>/new/", "questionnaire.edit", "new_part"),
    page("questions/<slug:kind>/<int:part_id>/", "questionnaire.edit", "part"),
    page("questions/<slug:kind>/<int:part_id>/delete/", "questionnaire.delete", "delete_part"),
    page("sample/", "settings.sample", "sample"),
    page("sample/ids/", "links.sampled_ids", "sampled_ids"),
    page("texts/", "settings.texts", "texts"),
    page("labels/", "labels.edit", "labels"),
    page("design/", "settings.design", "design"),
    page("appearance/", "appearance.edit", "appearance"),
    page("conditions/", "conditions.overview", "conditions"),
    page("conditions/factor/", "factors.edit", "factor"),
    page("conditions/factor/delete/", "factors.delete", "delete_factor"),
    page("conditions/preview/", "conditions.preview", "preview_condition", repeatable=True),
    page("plan/", "analysis_plan.edit", "analysis_plan"),
    page("directions/", "directions.edit", "directions"),
    page("recruitment/", "recruitment.recruitment", "recruitment"),
    page("preview/", "running.preview", "preview", Action.SEE, repeatable=True),
    # Running it
    page("open/", "running.open_", "open"),
    page("open/<int:job_id>/", "running.opening", "opening"),
    page("close/", "running.close", "close"),
    page("reopen/", "running.reopen", "reopen"),
    page("unblind/", "running.unblind", "unblind"),
    page("fieldwork/", "progress.fieldwork", "fieldwork", Action.READ),
    page("links/", "links.overview", "links"),
    page("payments/", "rewards.payments", "payments"),
    page("rewards/", "rewards.overview", "rewards"),
    page("mail/", "mail.overview", "mail"),
    page("mail/<slug:purpose>/", "mail.write", "mailing"),
    page("wave/", "top_ups.plan", "wave"),
    page("wave/<int:job_id>/", "top_ups.drawing", "drawing"),
    page("quality/", "quality.overview", "quality", Action.READ),
    page("quality/<int:person_id>/", "quality.exclude", "exclusion"),
    page("quality/<int:person_id>/undo/", "quality.undo_exclusion", "undo_exclusion"),
    page("interviews/", "interviews.overview", "interviews", Action.INTERVIEW),
    page("interviews/<int:person_id>/", "interviews.interview", "interview", Action.INTERVIEW),
    # The study as a whole
    page("copy/", "manage.copy", "copy"),
    page("download/", "manage.download_file", "study_file"),
    page("log/", "manage.log", "log", Action.READ),
    shared_page("team/", "team.team", "team", Action.MANAGE),
    page("anonymise/", "privacy.anonymise", "anonymise", Action.MANAGE),
    page("anonymise/<int:job_id>/", "privacy.anonymised", "anonymised", Action.MANAGE),
    page("delete/", "manage.delete", "delete", Action.MANAGE),
]
