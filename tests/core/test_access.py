"""Every registered URL, as everyone. A URL that is not listed here fails the test."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

from analysis import tasks
from blindtaste.core import jobs
from surveys import rehearsal
from tests.support.visitor import Visitor

ROLES = ["owner", "editor", "analyst", "interviewer"]
EDITORS = ROLES[:2]
TEAM = {
    ("owner",): "delete team anonymise anonymised panel_team delete_panel",
    tuple(
        EDITORS
    ): "upload review remove_file algorithms new_algorithm algorithm delete_algorithm delete_part questionnaire bank new_part part sample "
    "sampled_ids texts design recruitment open opening close unblind links payments mail mailing wave drawing copy "
    "study_file exclusion undo_exclusion rehearse rehearsing update_panel review_panel",
    (
        *EDITORS,
        "analyst",
    ): "log quality fieldwork results report_download export offline planning rehearsal rehearsal_download",
    (*EDITORS, "interviewer"): "interviews interview",
    tuple(ROLES): "study preview panel",
}
ALLOWED = {name: roles for roles, names in TEAM.items() for name in names.split()}
PUBLIC = "participate withdraw enter unsubscribe root health set_language login".split()
SIGNED_IN = (
    "index logout password_change password_change_done jsi18n new_study empty_study review_new_study person new_panel "
    "review_new_panel surveys_study_changelist panels_panel_changelist catch_all_view"
).split()
SUPERUSERS = (
    "auth_user_password_change core_user_changelist core_user_add core_user_history core_user_delete core_user_change "
    "view"  # the stock admin's redirect to the change page
).split()
# A job or an interview is reached only by whoever started it.
PERSONAL = "review opening drawing anonymised rehearsing review_panel interview".split()


def routes(resolver=None, prefix="/"):
    for entry in (resolver or get_resolver()).url_patterns:
        if hasattr(entry, "url_patterns"):
            yield from routes(entry, prefix + str(entry.pattern))
        else:
            yield entry.name or entry.callback.__name__, prefix + str(entry.pattern)


@pytest.fixture
def cast(studies, owner, django_user_model):
    study = studies.open(owner, title="Zebra study", people=4, reward={"amount": 1})
    Visitor(studies.links(study)[0]).finish()
    for analysed in (study, rehearsal.rehearse(study, {})):
        tasks.queue(analysed, inline=True)
    clients = {"anonymous": Client()}
    for name in [*ROLES, "outsider", "superuser"]:
        user = django_user_model.objects.get_or_create(username=name, is_superuser=name == "superuser")[0]
        clients[name] = Client()
        clients[name].force_login(user)
        for team in (study, study.panel) * (name in ROLES[1:]):
            team.members.create(user=user, role=name)
    return study, clients


def address(name, pattern, study):
    job = jobs.enqueue("surveys.uploads.stage", study.scope, study.owner, kind="lists", uploads=[])
    values = {
        "pk": study.panel_id if "panels/" in pattern else study.pk,
        "job_id": job.pk,
        "kind": "question" if "questions/" in pattern else "lists",
        "part_id": (study.questions if "questions/" in pattern else study.algorithms).first().pk,
        "person_id": study.participations.get(status="complete").pk,
        "purpose": "invitation",
    }
    return re.sub(r"\(\?P<url>.*|<(?:\w+:)?(\w+)>", lambda found: str(values.get(found[1], study.owner_id)), pattern)


def body(response):
    return b"".join(response).decode(errors="ignore")


def test_every_url_is_known():
    assert {name for name, _pattern in routes()} == {*ALLOWED, *PUBLIC, *SIGNED_IN, *SUPERUSERS}


@pytest.mark.parametrize("who", ["anonymous", "outsider", "superuser", *ROLES])
def test_each_person_reaches_only_what_their_role_allows(cast, who):
    study, clients = cast
    for name, pattern in routes():
        if name in PUBLIC or name == "logout":
            continue
        url = address(name, pattern, study)
        allowed = who in ALLOWED.get(name, []) or name in SIGNED_IN or (name in SUPERUSERS and who == "superuser")
        if who == "anonymous":
            assert all("/admin/login/" in send(url).url for send in (clients[who].get, clients[who].post)), url
        elif not allowed:
            refusal = 403 if who in ROLES or name in SUPERUSERS else 404
            codes = {send(url, follow=True).status_code for send in (clients[who].get, clients[who].post)}
            assert codes == {refusal}, url
        else:
            response = clients[who].get(url, follow=True)
            assert response.status_code == 200 or name in [
                *PERSONAL,
                *SUPERUSERS,
                "review_new_study",
                "review_new_panel",
                "catch_all_view",
            ], url
            assert response.status_code < 500, url
            hidden = [] if who in EDITORS else ["u000", "@example.org", study.participations.first().token]
            assert not any(word in body(response) for word in hidden + ["Zebra"] * (who not in ROLES)), url


def test_nothing_of_another_team_shows_in_searches_choices_or_jobs(cast, studies):
    study, clients = cast
    outsider, own = clients["outsider"], studies.draft(slug="own", people=0)
    own.owner_id = outsider.session["_auth_user_id"]
    own.save()
    pages = [
        outsider.get("/admin/surveys/study/?q=Zebra"),
        outsider.get("/admin/panels/panel/?q=s"),
        outsider.get(f"{own.get_absolute_url()}sample/"),
        outsider.get(f"{own.get_absolute_url()}planning/?pilot={study.pk}"),
        outsider.post("/admin/people/", {"query": "u000"}),
        clients["analyst"].post("/admin/people/", {"query": "u000"}),
    ]
    assert not any(word in page.text for page in pages for word in ["Zebra study", "panel.csv", "@example.org"])
    assert outsider.get("/admin/surveys/study/?participations__email__startswith=u").status_code == 400
    job = jobs.enqueue("surveys.uploads.stage", study.scope, study.owner, kind="lists", uploads=[])
    for url in [f"/admin/studies/new/{job.pk}/", f"{own.get_absolute_url()}files/lists/{job.pk}/"]:
        assert outsider.get(url).status_code == 404
    assert clients["editor"].get(f"{study.get_absolute_url()}files/lists/{job.pk}/").status_code == 404


def test_the_audit_log_names_who_did_what(cast):
    study, clients = cast
    for page in ["close/", "unblind/"]:
        clients["editor"].post(study.get_absolute_url() + page)
    clients["analyst"].get(f"{study.get_absolute_url()}export/?format=csv")
    assert list(study.events.order_by("pk").values_list("action", "user__username")) == [
        ("opened", None),
        ("closed", "editor"),
        ("unblinded", "editor"),
        ("exported", "analyst"),
    ]


def test_logins_are_throttled_by_name_and_address(owner, django_user_model):
    def log_in(password, address, name="owner"):
        return Client(REMOTE_ADDR=address).post("/admin/login/", {"username": name, "password": password}).status_code

    django_user_model.objects.create_user("colleague", password="another password")
    assert [log_in("guess", "203.0.113.1") for _ in range(5)][-2:] == [200, 429]
    assert log_in("owner's password", "203.0.113.1") == 429
    assert log_in("owner's password", "203.0.113.2") == log_in("another password", "203.0.113.1", "colleague") == 302
