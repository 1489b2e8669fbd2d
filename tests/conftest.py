import os
from pathlib import Path

import pytest
from django.test import Client
from django.utils import translation
from hypothesis import HealthCheck, settings

from tests.support import services
from tests.support.studies import StudyMaker

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


DATABASE_FIXTURES = {"db", "transactional_db"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Only the tests that use the database are worth a second run, on the other one."""
    for item in items:
        if DATABASE_FIXTURES.intersection(item.fixturenames) or item.get_closest_marker(
            "django_db"
        ):
            item.add_marker("database")


@pytest.fixture(autouse=True)
def english():
    translation.activate("en")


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
def site(processes):
    """The product as its users run it: commands and servers in processes of their own."""
    return services.Site(processes)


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
