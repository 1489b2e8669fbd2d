from collections.abc import Collection

from django.urls import URLPattern

from blindtaste.core.admin.pages import EDITORS, INTERVIEWERS, MEMBERS, OWNERS, READERS, route
from surveys.models import Study


def study_route(
    pattern: str,
    view: str,
    name: str,
    roles: Collection[str] = EDITORS,
    package: str = "surveys.admin",
) -> URLPattern:
    return route(f"studies/<int:pk>/{pattern}", f"{package}.{view}", name, Study, roles)


urlpatterns = [
    route("people/", "surveys.admin.privacy.person", "person"),
    route("studies/new/", "surveys.admin.start.upload", "new_study"),
    route("studies/new/empty/", "surveys.admin.start.create", "empty_study"),
    route("studies/new/<int:job_id>/", "surveys.admin.start.create", "review_new_study"),
    study_route("", "home.home", "study", MEMBERS),
    study_route("files/<slug:kind>/", "files.upload", "upload"),
    study_route("files/<slug:kind>/<int:job_id>/", "files.review", "review"),
    study_route("files/<slug:kind>/remove/", "files.remove", "remove_file"),
    study_route("algorithms/", "algorithms.overview", "algorithms"),
    study_route("algorithms/new/", "algorithms.edit", "new_algorithm"),
    study_route("algorithms/<int:part_id>/", "algorithms.edit", "algorithm"),
    study_route("algorithms/<int:part_id>/delete/", "algorithms.delete", "delete_algorithm"),
    study_route("questions/", "questionnaire.overview", "questionnaire"),
    study_route("questions/bank/", "questionnaire.from_bank", "bank"),
    study_route("questions/<slug:kind>/new/", "questionnaire.edit", "new_part"),
    study_route("questions/<slug:kind>/<int:part_id>/", "questionnaire.edit", "part"),
    study_route(
        "questions/<slug:kind>/<int:part_id>/delete/", "questionnaire.delete", "delete_part"
    ),
    study_route("sample/", "settings.sample", "sample"),
    study_route("sample/ids/", "running.sampled_ids", "sampled_ids"),
    study_route("texts/", "settings.texts", "texts"),
    study_route("design/", "settings.design", "design"),
    study_route("directions/", "directions.edit", "directions"),
    study_route("recruitment/", "recruitment.recruitment", "recruitment"),
    route(
        "studies/<int:pk>/preview/",
        "surveys.admin.running.preview",
        "preview",
        Study,
        MEMBERS,
        repeatable=True,
    ),
    study_route("open/", "running.open_", "open"),
    study_route("open/<int:job_id>/", "running.opening", "opening"),
    study_route("close/", "running.close", "close"),
    study_route("reopen/", "running.reopen", "reopen"),
    study_route("unblind/", "running.unblind", "unblind"),
    study_route("fieldwork/", "progress.fieldwork", "fieldwork", READERS),
    study_route("links/", "running.links", "links"),
    study_route("payments/", "rewards.payments", "payments"),
    study_route("rewards/", "rewards.overview", "rewards"),
    study_route("mail/", "mail.overview", "mail"),
    study_route("mail/<slug:purpose>/", "mail.write", "mailing"),
    study_route("wave/", "waves.plan", "wave"),
    study_route("wave/<int:job_id>/", "waves.drawing", "drawing"),
    study_route("anonymise/", "privacy.anonymise", "anonymise", OWNERS),
    study_route("anonymise/<int:job_id>/", "privacy.anonymised", "anonymised", OWNERS),
    study_route("copy/", "manage.copy", "copy"),
    study_route("download/", "manage.download_file", "study_file"),
    study_route("delete/", "manage.delete", "delete", OWNERS),
    study_route("log/", "manage.log", "log", READERS),
    study_route("team/", "team.team", "team", OWNERS, "blindtaste.core.admin"),
    study_route("quality/", "people.quality", "quality", READERS),
    study_route("quality/<int:person_id>/", "people.exclude", "exclusion"),
    study_route("quality/<int:person_id>/undo/", "people.undo_exclusion", "undo_exclusion"),
    study_route("interviews/", "people.interview_list", "interviews", INTERVIEWERS),
    study_route("interviews/<int:person_id>/", "people.interview", "interview", INTERVIEWERS),
]
