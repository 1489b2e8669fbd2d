"""Every route of the API, for every role and every kind of token."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client

from analysis import tasks
from analysis.exports import prepared
from blindtaste.core.models import Job, User
from blindtaste.http_api.urls import api
from surveys.fieldwork import repeating
from surveys.models import Event, Study, Token
from surveys.taking import closing
from tests.support.api import lists, posted, token_of
from tests.support.files import zip_up

ROLES = ["owner", "editor", "analyst", "interviewer"]
PEOPLE = [*ROLES, "outsider", "superuser"]
SEE, READ, EDIT = "see", "read", "edit"
ROLES_THAT_MAY = {SEE: ROLES, READ: ROLES[:3], EDIT: ROLES[:2]}
TOKENS = ["full", "read-only", "this study", "this series", "another study"]
POSTING = {"user_id": "u1", "lists": lists()}
# By route: what it needs, the study to try it on, and what to send.
ROUTES = {
    "list_studies": (None, "panel", None),
    "create_study": (None, "panel", "study.zip"),
    "follow_job": (None, "panel", None),
    "add_files": (EDIT, "draft", "items.csv"),
    "study_status": (READ, "panel", None),
    "audit_log": (READ, "panel", None),
    "open_study": (EDIT, "draft", None),
    "close_study": (EDIT, "panel", None),
    "unblind_study": (EDIT, "closed", None),
    "repeat_study": (EDIT, "panel", {"draft": True}),
    "invite_to_study": (EDIT, "posted", POSTING),
    "invite_to_series": (EDIT, "posted", POSTING),
    "list_links": (EDIT, "panel", None),
    "plan_wave": (EDIT, "panel", None),
    "draw_wave": (EDIT, "panel", {"wave": 2, "counts": {"all": 1}}),
    "send_mail": (EDIT, "panel", {}),
    "list_tables": (READ, "closed", None),
    "get_table": (READ, "closed", None),
    "get_user_ids": (EDIT, "posted", None),
    "get_sampled_ids": (EDIT, "draft", None),
    "get_trend": (READ, "posted", None),
}


def operations():
    for path, methods in api.get_openapi_schema(path_prefix="/api/v1/")["paths"].items():
        for method, operation in methods.items():
            yield operation["operationId"], method, path


@pytest.fixture
def cast(studies, owner, settings):
    settings.MAIL_CONFIGURED = True  # mail is only queued here
    with_panel = {"people": 6, "arms": 2, "sample": {"size": 3}}
    team_studies = [
        studies.open(owner, slug="posted", **posted(series="shop", export_user_ids=True)),
        studies.draft(owner, slug="draft", **with_panel),
        studies.open(owner, slug="panel", **with_panel),
        studies.open(owner, slug="closed", **with_panel),
    ]
    closing.close_study(team_studies[-1])
    prepared.prepare(team_studies[-1])
    for name in PEOPLE[1:]:
        user = User.objects.create(username=name, is_superuser=name == "superuser")
        for study in team_studies if name in ROLES else []:
            study.members.create(user=user, role=name)
    studies.draft(owner, slug="another", people=0)
    (studies.folder / "study.yaml").write_text(
        (studies.folder / "study.yaml").read_text().replace("slug: another", "slug: new")
    )
    zip_up(studies.folder, studies.folder / "study.zip")
    return studies.folder


def send(folder, route, secret, user=None):
    name, method, path = route
    _needs, slug, body = ROUTES[name]
    study = Study.objects.get(slug=slug)
    job = Job.objects.create(name="open-study", user=user, arguments={"study_id": study.pk})
    table = "trend" if name == "get_trend" else "scores"
    url = path.format(
        slug=slug, series="shop", kind="catalogue", name=table, suffix="csv", job_id=job.pk
    )
    options = {"data": body, "content_type": "application/json"} if method == "post" else {}
    if isinstance(body, str):
        options = {"data": {"files": SimpleUploadedFile(body, (folder / body).read_bytes())}}
    headers = {} if secret is None else {"Authorization": f"Bearer {secret}"}
    return getattr(Client(), method)(url, headers=headers, **options)


def expected_status(name, who, kind):
    needs = ROUTES[name][0]
    if name == "list_studies":
        return 200
    if name == "create_study":
        return 200 if kind == "full" else 403
    if name == "follow_job":
        may_edit = who in ROLES_THAT_MAY[EDIT] and kind not in {"read-only", "another study"}
        return 200 if may_edit else 404
    if who not in ROLES or kind == "another study":
        return 404
    if who not in ROLES_THAT_MAY[needs] or (kind == "read-only" and needs == EDIT):
        return 403
    return 403 if (name, kind) == ("repeat_study", "this study") else 200


def token_for(user, kind, name):
    slug = {"this study": ROUTES[name][1], "this series": ROUTES[name][1]}.get(kind)
    study = Study.objects.filter(slug="another" if kind == "another study" else slug).first()
    with_series = kind in {"this series", "another study"}
    return token_of(user, read_only=kind == "read-only", study=study, with_series=with_series)


def test_every_route_is_known():
    assert sorted(name for name, _method, _path in operations()) == sorted(ROUTES)


@pytest.mark.parametrize("who", PEOPLE)
def test_a_token_reaches_only_what_its_limits_and_its_users_role_allow(cast, who):
    user = User.objects.get(username=who)
    for route in operations():
        for kind in TOKENS:
            with transaction.atomic():
                lines_before = Event.objects.count()
                response = send(cast, route, token_for(user, kind, route[0]), user)
                expected = expected_status(route[0], who, kind)
                assert response.status_code == expected, (route, kind, response.getvalue())
                assert expected == 200 or Event.objects.count() == lines_before
                transaction.set_rollback(True)


def test_without_a_valid_token_every_route_answers_401(cast, owner):
    revoked = token_of(owner)
    Token.objects.update(revoked=True)
    editor = User.objects.get(username="editor")
    of_a_former_member = token_of(editor)
    editor.is_active = False
    editor.save()
    stored_hash = Token.objects.first().digest
    for route in operations():
        for secret in [None, "", "bt_guess", revoked, of_a_former_member, stored_hash]:
            response = send(cast, route, secret)
            assert response.status_code == 401, route
            assert response["WWW-Authenticate"] == "Bearer"


def test_a_login_is_no_token_and_the_contract_is_public(cast, as_owner):
    assert as_owner.get("/api/v1/studies/panel").status_code == 401
    contract = Client().get("/api/v1/openapi.json").json()
    assert "/api/v1/studies/{slug}/invitations" in contract["paths"]


def slugs_for(secret):
    listed = Client().get("/api/v1/studies", headers={"Authorization": f"Bearer {secret}"})
    return [study["slug"] for study in listed.json()["items"]]


def test_the_list_has_only_what_the_token_reaches(cast, owner):
    first = Study.objects.get(slug="posted")
    repeating.repeat(first, repeating.Wish(draft=True))
    assert slugs_for(token_of(User.objects.get(username="outsider"))) == []
    assert slugs_for(token_of(owner, study=first)) == ["posted"]
    assert slugs_for(token_of(owner, study=first, with_series=True)) == ["posted", "shop-2"]


def test_a_token_for_one_study_cannot_act_on_its_series_through_it(studies, owner):
    first = studies.open(owner, series="x", export_user_ids=True, arms=1)
    second = repeating.repeat(first, repeating.Wish())
    closing.close_study(first)
    for study in [first, second]:
        closing.close_study(study)
        tasks.aggregate(study.pk)
    client = Client(headers={"Authorization": f"Bearer {token_of(owner, study=first)}"})
    assert client.post("/api/v1/studies/s/unblind?confirm=true").status_code == 403
    assert client.get("/api/v1/studies/s/user-ids.csv").status_code == 403
    assert b"x-2" not in client.get("/api/v1/series/x/attrition.csv").getvalue()


def test_nobody_follows_anothers_job(cast, owner):
    route = next(route for route in operations() if route[0] == "follow_job")
    editor = User.objects.get(username="editor")
    assert send(cast, route, token_of(editor), user=owner).status_code == 404
