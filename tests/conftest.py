import gc
import html
import os
import random
import secrets
import shutil
from contextlib import nullcontext
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test import Client
from django.utils import translation
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from analysis.report.charts import drawing
from blindtaste.cli import YOUNG_OBJECTS
from tests.support import services
from tests.support.api import client_with, token_of
from tests.support.query_plans import PlanWatcher
from tests.support.studies import StudyMaker

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


SKETCH = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><desc>{}</desc></svg>'
DATABASE_FIXTURES = {"db", "transactional_db"}
ON_BOTH_DATABASES = ("tests/surveys/taking/", "tests/concurrency/")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tells CI where to run each test. All on both databases would take it half an hour.

    PostgreSQL is the stricter one, so it gets the short tests. SQLite, the default, gets the long
    walks through the product, and again the tests of storing answers.
    """
    for item in items:
        marks = {mark.name for mark in item.iter_markers()}
        uses_database = DATABASE_FIXTURES.intersection(item.fixturenames) or "django_db" in marks
        is_long = "browser" in item.fixturenames or marks & {"processes", "long"}
        is_short = uses_database and not is_long
        if is_short:
            item.add_marker("on_postgresql")
        if not is_short or item.nodeid.startswith(ON_BOTH_DATABASES):
            item.add_marker("on_sqlite")


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all the imported modules again
    gc.set_threshold(YOUNG_OBJECTS)


@pytest.fixture(autouse=True)
def english():
    translation.activate("en")


@pytest.fixture(autouse=True)
def seeded_studies(request, monkeypatch):
    """A test gets the same seeds, arm codes and pseudonyms in every run.

    Otherwise each one that expects no effect in simulated answers would fail one time in twenty.
    """
    rng = random.Random(request.node.name)
    seeds = SimpleNamespace(randbelow=rng.randrange, token_hex=secrets.token_hex)
    pseudonyms = SimpleNamespace(token_hex=lambda size: rng.randbytes(size).hex())
    monkeypatch.setattr("surveys.models.study.secrets", seeds)
    monkeypatch.setattr("surveys.models.lists.secrets", SimpleNamespace(choice=rng.choice))
    monkeypatch.setattr("surveys.models.fieldwork.secrets", pseudonyms)


@pytest.fixture(autouse=True)
def reports_without_rest(monkeypatch):
    """Otherwise whether a sweep renews a report would depend on the machine's speed."""
    monkeypatch.setattr("analysis.tasks.LONGEST_REST", timedelta(0))


@pytest.fixture(autouse=True)
def sketched_charts(request, monkeypatch):
    """Drawing would take most of the suite's time. A sketch has all of its chart's words."""

    def sketch(plot):
        return SKETCH.format(html.escape(plot.model_dump_json()))

    if not request.node.get_closest_marker("drawn"):
        monkeypatch.setattr(drawing, "svg_of", sketch)


@pytest.fixture(autouse=True)
def batches_are_found_by_their_keys():
    watcher = PlanWatcher()
    is_sqlite = connection.vendor == "sqlite"
    with connection.execute_wrapper(watcher) if is_sqlite else nullcontext():
        yield
    assert not watcher.wasteful, "\n".join(watcher.wasteful)


@pytest.fixture
def real_data():
    if not os.environ.get("BLINDTASTE_REAL_DATA"):
        services.missing("BLINDTASTE_REAL_DATA does not name the folder of real data")
    return Path(os.environ["BLINDTASTE_REAL_DATA"]).resolve()


@pytest.fixture
def studies(db, tmp_path):
    return StudyMaker(tmp_path)


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_user("owner", password="owner's password")


@pytest.fixture
def as_owner(owner):
    client = Client()
    client.force_login(owner)
    return client


@pytest.fixture
def processes(tmp_path):
    with services.Processes(tmp_path) as running:
        yield running


@pytest.fixture
def redis(processes):
    return services.Redis(processes)


@pytest.fixture
def postgres(processes):
    return services.Postgres(processes)


@pytest.fixture
def smtp():
    server = services.MailServer()
    yield server
    server.stop()


@pytest.fixture
def mail(smtp, settings):
    """The mail server, with the product in this process set to use it."""
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.MAIL_CONFIGURED = True
    settings.EMAIL_HOST = "127.0.0.1"
    settings.EMAIL_PORT = smtp.port
    return smtp


@pytest.fixture
def api(owner, monkeypatch):
    """The owner's Python client."""
    monkeypatch.setattr("blindtaste.client.SECONDS_BETWEEN_POLLS", 0)
    return client_with(token_of(owner))


@pytest.fixture
def new_site(processes):
    """The product as its users run it: commands and servers in processes of their own."""
    return services.Site(processes)


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    with services.Processes(tmp_path_factory.mktemp("migrated")) as running:
        site = services.Site(running)
        site.run("migrate")
        return site.folder / "home/blindtaste.sqlite3"


@pytest.fixture
def site(new_site, empty_database):
    """With its SQLite file made already, since migrating takes longer than most tests."""
    home = new_site.folder / "home"
    home.mkdir(mode=0o700)
    shutil.copy(empty_database, home)
    return new_site


@pytest.fixture
def served(live_server, settings, monkeypatch):
    """A server in the test's own process, for a browser. Links lead to it."""
    settings.PUBLIC_URL = live_server.url
    # Playwright keeps an event loop running, beside which Django would refuse the test's queries.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    return live_server


@pytest.fixture(params=["sqlite", "postgresql"])
def site_on_each_database(request, site):
    if request.param == "postgresql":
        site.env["DATABASE_URL"] = request.getfixturevalue("postgres").url
        site.run("migrate")
    return site


@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    path = services.program("chromium", "chromium-browser", "google-chrome")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=quiet)
        yield chromium
        chromium.close()
