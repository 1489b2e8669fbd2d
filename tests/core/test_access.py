"""Every registered URL, as everyone. A URL that is not listed here fails the test."""

import re

import pytest
from django.contrib.messages import ERROR, get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from analysis import tasks
from analysis.study import preregistration
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job, User
from panels.models import Panel
from surveys import rehearsal
from surveys.models import Participation, Study, Token
from surveys.taking import closing
from tests.support.admin import Values
from tests.support.files import zip_up
from tests.support.visitor import Visitor

ROLES = ["owner", "editor", "analyst", "interviewer"]
EDITORS = ROLES[:2]
TEAM = {
    ("owner",): ["delete", "team", "anonymise", "anonymised", "panel_team", "delete_panel"],
    tuple(EDITORS): [
        "upload",
        "review",
        "remove_file",
        "algorithms",
        "new_algorithm",
        "algorithm",
        "delete_algorithm",
        "delete_part",
        "questionnaire",
        "bank",
        "new_part",
        "part",
        "sample",
        "sampled_ids",
        "texts",
        "labels",
        "design",
        "appearance",
        "conditions",
        "factor",
        "delete_factor",
        "preview_condition",
        "recruitment",
        "open",
        "opening",
        "close",
        "unblind",
        "reopen",
        "rewards",
        "links",
        "payments",
        "mail",
        "mailing",
        "wave",
        "drawing",
        "copy",
        "product",
        "schedule",
        "repeat",
        "repeated",
        "user_ids",
        "directions",
        "analysis_plan",
        "preregister",
        "fix_end",
        "study_file",
        "exclusion",
        "undo_exclusion",
        "rehearse",
        "rehearsing",
        "update_panel",
        "review_panel",
    ],
    (*EDITORS, "analyst"): [
        "log",
        "quality",
        "fieldwork",
        "results",
        "look",
        "report_download",
        "export",
        "preparing_export",
        "offline",
        "planning",
        "preregistration",
        "comments",
        "rehearsal",
        "rehearsal_download",
        "series",
        "series_download",
    ],
    (*EDITORS, "interviewer"): ["interviews", "interview"],
    tuple(ROLES): ["study", "preview", "panel"],
}
ALLOWED = {name: roles for roles, names in TEAM.items() for name in names}
PUBLIC = [
    "participate",
    "withdraw",
    "read",
    "come_back",
    "colour",
    "media",
    "enter",
    "tidy_link",
    "unsubscribe",
    "root",
    "set_language",
    "login",
]
SIGNED_IN = [
    "index",
    "logout",
    "password_change",
    "password_change_done",
    "jsi18n",
    "new_study",
    "empty_study",
    "designs",
    "review_new_study",
    "load_study",
    "review_study_file",
    "person",
    "online",
    "tokens",
    "revoke_token",
    "new_panel",
    "review_new_panel",
    "surveys_study_changelist",
    "panels_panel_changelist",
    "catch_all_view",
]
SUPERUSERS = [
    "auth_user_password_change",
    "core_user_changelist",
    "core_user_add",
    "core_user_history",
    "core_user_delete",
    "core_user_change",
    "view",
]
JOB_NAMES = {
    "review": "read-study-files",
    "review_new_study": "read-study-files",
    "review_study_file": "read-study-file",
    "review_panel": "read-panel",
    "review_new_panel": "read-panel",
    "opening": "open-study",
    "drawing": "draw-wave",
    "anonymised": "anonymise",
    "rehearsing": "rehearse",
    "preparing_export": "prepare-export",
    "repeated": "repeat-study",
}
FOR_DRAFTS = [
    "questionnaire",
    "remove_file",
    "new_algorithm",
    "algorithm",
    "delete_algorithm",
    "bank",
    "new_part",
    "delete_part",
    "sample",
    "design",
    "appearance",
    "conditions",
    "factor",
    "delete_factor",
    "open",
    "preregister",
    "preregistration",
    "delete",
]
FOR_CLOSED_STUDIES = ["reopen", "unblind", "anonymise"]
FOR_A_SERIES = ["series", "series_download", "user_ids"]
QUERIES = {"factor": "?name=length", "delete_factor": "?name=length"}
# A permitted GET gives 200, except here.
GET_STATUS = {
    "preview": 302,
    "preview_condition": 302,
    "comments": 302,  # they wait for the unblinding
    "look": 302,
    "view": 302,
    "core_user_delete": 403,
    "catch_all_view": 404,
}
# A permitted POST must act, and so redirect. These forms are sent as they are shown.
SENT_AS_SHOWN = [
    "remove_file",
    "delete_algorithm",
    "delete_part",
    "preview",
    "open",
    "close",
    "reopen",
    "unblind",
    "anonymise",
    "copy",
    "undo_exclusion",
    "mail",
    "results",
    "look",
    "fix_end",
    "directions",
    "analysis_plan",
    "preregister",
    "offline",
    "rehearsal",
    "algorithm",
    "part",
    "sample",
    "texts",
    "labels",
    "design",
    "appearance",
    "conditions",
    "factor",
    "delete_factor",
    "recruitment",
    "empty_study",
    "interview",
    "rehearse",
    "delete_panel",
    "product",
    "schedule",
    "repeat",
    "revoke_token",
]
POSTS = {name: {} for name in [*SENT_AS_SHOWN, *JOB_NAMES]} | {
    "team": {"username": "outsider", "role": "analyst"},
    "panel_team": {"username": "outsider", "role": "analyst"},
    "new_algorithm": {"name": "chance", "source": "random"},
    "designs": {"template": "conversation"},
    "questionnaire": {"up": "bad"},
    "bank": {"constructs": ["trust"]},
    "new_part": {"text_en": "Another."},
    "rewards": {"action": "paid", "person": "u000"},
    "mailing": {"send": ""},
    "wave": {"stratum-0": 1},
    "exclusion": {"reason": "careless"},
    "interviews": {"user_id": "u003"},
    "preview_condition": {"condition": "alpha-mf"},
    "delete": {"slug": "draft"},
    "tokens": {"name": "pipeline"},
    "user_ids": {},
}
SHOW_WHAT_THEY_MADE = ["tokens", "user_ids"]
# These only lead to another page's form, search, or belong to Django.
OTHER_FORMS = [
    "study",
    "person",
    "password_change",
    "index",
    "surveys_study_changelist",
    "panels_panel_changelist",
]
UPLOADS = {
    "upload": "alpha-mf.csv",
    "new_study": "alpha-mf.csv",
    "load_study": "study.zip",
    "new_panel": "panel.csv",
    "update_panel": "panel.csv",
}


def routes(resolver=None, prefix="/"):
    for entry in (resolver or get_resolver()).url_patterns:
        if hasattr(entry, "url_patterns"):
            yield from routes(entry, prefix + str(entry.pattern))
        else:
            yield entry.name or entry.callback.__name__, prefix + str(entry.pattern)


@pytest.fixture
def cast(studies, owner, django_user_model, settings):
    settings.MAIL_CONFIGURED = True  # mail is only queued here
    options = {
        "title": "Zebra study",
        "people": 5,
        "sample": {"size": 4, "seed": 2},
        "reward": {"amount": 1},
    }
    factors = {"length": {"short": {"list_length": 2}, "long": {}}}
    draft = studies.draft(owner, slug="draft", factors=factors, **options)
    preregistration.register(draft)
    closed = studies.open(owner, slug="closed", **options)
    study = studies.open(owner, **options)
    tracker = studies.open(
        owner, slug="tracker", series="tracker", arms=1, export_user_ids=True, **options
    )
    closing.close_study(closed)
    Visitor(study.participations.get(user_id="u000").link).finish()
    for analysed in (study, rehearsal.rehearse(study, {})):
        tasks.queue(analysed, inline=True)
    unused_panel = Panel.objects.create(name="Zebra panel", people=study.panel.people, owner=owner)
    clients = {"anonymous": Client()}
    for name in [*ROLES, "outsider", "superuser"]:
        user = django_user_model.objects.get_or_create(
            username=name, is_superuser=name == "superuser"
        )[0]
        clients[name] = Client()
        clients[name].force_login(user)
        for team in (study, draft, closed, tracker, unused_panel) * (name in ROLES[1:]):
            team.members.create(user=user, role=name)
    return study, clients


def slug_for(name):
    if name in FOR_DRAFTS:
        return "draft"
    if name in FOR_CLOSED_STUDIES:
        return "closed"
    return "tracker" if name in FOR_A_SERIES else "s"


def address(name, pattern, who):
    """Of a study in the state that the page needs. A job or an interview is that person's own."""
    study = Study.objects.get(slug=slug_for(name))
    subject = Panel.objects.get(name="Zebra panel") if "panels/" in pattern else study
    user = User.objects.filter(username=who).first()
    scope = subject.scope if "<int:pk>" in pattern else ""
    failed_job = Job.objects.create(
        name=JOB_NAMES.get(name, ""),
        arguments={"kind": "lists", "file_format": "csv"},
        scope=scope,
        user=user,
        state="failed",
    )
    people = Participation.objects.filter(
        study__slug="s", user_id="u001" if name == "interview" else "u000"
    )
    if name == "interview":
        people.update(interviewer=user)
    values = {
        "pk": subject.pk,
        "job_id": failed_job.pk,
        "kind": "question" if "questions/" in pattern else "lists",
        "part_id": (study.questions if "questions/" in pattern else study.algorithms).first().pk,
        "person_id": people.get().pk,
        "purpose": "invitation",
    }
    if name == "revoke_token":
        token = Token(user=user)
        token.issue()
        values["token_id"] = token.pk
    return re.sub(
        r"\(\?P<url>.*|<(?:\w+:)?(\w+)>",
        lambda found: str(values.get(found[1], study.owner_id)),
        pattern + QUERIES.get(name, ""),
    )


def body(response):
    return b"".join(response).decode(errors="ignore")


def guarded_routes():
    return [(name, pattern) for name, pattern in routes() if name not in [*PUBLIC, "logout"]]


def is_allowed(name, who):
    return (
        who in ALLOWED.get(name, [])
        or name in SIGNED_IN
        or (name in SUPERUSERS and who == "superuser")
    )


def test_every_url_is_known():
    assert {name for name, _pattern in routes()} == {*ALLOWED, *PUBLIC, *SIGNED_IN, *SUPERUSERS}


def test_everything_but_the_public_pages_needs_a_login(cast):
    client = cast[1]["anonymous"]
    for name, pattern in guarded_routes():
        url = address(name, pattern, "owner")
        assert [send(url).url.partition("?")[0] for send in (client.get, client.post)] == [
            "/admin/login/"
        ] * 2, url


@pytest.mark.parametrize("who", ["outsider", "superuser", *ROLES])
def test_each_person_reaches_only_what_their_role_allows(cast, who):
    study, clients = cast
    hidden = (
        []
        if who in EDITORS
        else ["u000", "@example.org", *study.participations.values_list("token", flat=True)]
    )
    hidden += [] if who in ROLES else ["Zebra"]
    for name, pattern in guarded_routes():
        url = address(name, pattern, who)
        if is_allowed(name, who):
            response = clients[who].get(url)
            assert response.status_code == GET_STATUS.get(name, 200), url
            shown = body(response)
            assert [word for word in hidden if word in shown] == [], url
        else:
            refusal = 403 if who in ROLES or name in SUPERUSERS else 404
            statuses = [
                send(url, follow=True).status_code for send in (clients[who].get, clients[who].post)
            ]
            assert statuses == [refusal] * 2, url


@pytest.mark.parametrize("who", ROLES)
def test_each_role_can_send_the_forms_that_it_may(cast, studies, who):
    client = cast[1][who]
    for name, pattern in guarded_routes():
        if not is_allowed(name, who):
            continue
        with transaction.atomic():
            url = address(name, pattern, who)
            page = body(client.get(url))
            if name == "load_study":
                zip_up(studies.folder, studies.folder / "study.zip")
            if name in UPLOADS:
                values = {
                    "files": SimpleUploadedFile(
                        UPLOADS[name], (studies.folder / UPLOADS[name]).read_bytes()
                    )
                }
            elif name in POSTS:
                values = (Values(page).values if page else {}) | POSTS[name]
            else:  # so that a new form cannot stay out of this test
                assert name in OTHER_FORMS or 'method="post"' not in page.partition("<main")[2], url
                continue
            response = client.post(url, values)
            assert response.status_code == (200 if name in SHOW_WHAT_THEY_MADE else 302), url
            assert [
                str(message)
                for message in get_messages(response.wsgi_request)
                if message.level == ERROR
            ] == [], url
            transaction.set_rollback(True)


def test_nothing_of_another_team_shows_in_searches_choices_or_jobs(cast, studies):
    study, clients = cast
    outsider = clients["outsider"]
    own = studies.draft(slug="own", people=0)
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
    assert not any(
        word in page.text for page in pages for word in ["Zebra study", "panel.csv", "@example.org"]
    )
    assert (
        outsider.get("/admin/surveys/study/?participations__email__startswith=u").status_code == 400
    )
    job = ledger.enqueue("read-study-files", study.scope, study.owner, kind="lists", uploads=[])
    for url in [f"/admin/studies/new/{job.pk}/", f"{own.get_absolute_url()}files/lists/{job.pk}/"]:
        assert outsider.get(url).status_code == 404
    assert (
        clients["editor"].get(f"{study.get_absolute_url()}files/lists/{job.pk}/").status_code == 404
    )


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
        return (
            Client(REMOTE_ADDR=address)
            .post("/admin/login/", {"username": name, "password": password})
            .status_code
        )

    django_user_model.objects.create_user("colleague", password="another password")
    assert [log_in("guess", "203.0.113.1") for _ in range(5)][-2:] == [200, 429]
    assert log_in("owner's password", "203.0.113.1") == 429
    assert (
        log_in("owner's password", "203.0.113.2")
        == log_in("another password", "203.0.113.1", "colleague")
        == 302
    )
