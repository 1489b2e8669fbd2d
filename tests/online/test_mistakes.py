"""What a newcomer gets wrong on the way online, and what they are then told."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.test import Client

from blindtaste import environment
from blindtaste.core.web import tell_operator_once
from tests.support.services import eventually
from tests.support.studies import write_study

PUBLIC = "https://studies.example.org"


@pytest.fixture(autouse=True)
def nothing_told_yet():
    tell_operator_once.cache_clear()


@pytest.mark.parametrize("typed", ["https://…", "https://studies.example.org  |", "https://a b"])
def test_what_is_no_host_is_refused(typed):
    with pytest.raises(ImproperlyConfigured, match="must look like"):
        environment.public_address(typed)


def test_a_time_zone_is_taken_in_any_case_and_a_wrong_one_is_named():
    assert environment.time_zone("europe/berlin") == "Europe/Berlin"
    with pytest.raises(ImproperlyConfigured, match="Asia/Shanghai"):
        environment.time_zone("UTC+8")


def test_a_database_needs_its_scheme():
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL must look like"):
        environment.database("127.0.0.1:5432/studies")


def test_a_port_out_of_range_is_refused(db):
    with pytest.raises(CommandError, match="from 1 to 65535"):
        call_command("serve", port=99999)


def test_a_wrong_host_is_explained_in_the_visitors_language_and_logged_once(db, client, caplog):
    headers = {"Host": "other.example.org", "Accept-Language": "zh-CN"}
    for _visit in range(2):
        assert "本服务器不认识这个地址" in client.get("/admin/", headers=headers).text
    assert caplog.text.count("Refused a visit to http://other.example.org") == 1


@pytest.mark.parametrize(
    ("is_https", "headers", "advice"),
    [(True, {}, "no X-Forwarded-Proto"), (False, {"X-Forwarded-Proto": "https"}, "with https://")],
)
def test_a_proxy_that_disagrees_on_https_is_logged(db, settings, caplog, is_https, headers, advice):
    settings.SECURE_SSL_REDIRECT = is_https
    Client().get("/admin/login/", headers=headers)
    assert advice in caplog.text


def test_a_form_from_another_address_gets_a_page_of_ours(db):
    response = Client(enforce_csrf_checks=True).post("/admin/login/")
    assert response.status_code == 403
    assert "public address" in response.text


@pytest.mark.parametrize("ending", [")", "。", "),"])
def test_a_link_works_with_the_punctuation_that_followed_it(studies, client, ending):
    path = studies.open().participations.first().path
    assert client.get(path + ending)["Location"] == path


def test_a_public_link_can_be_copied_and_printed(studies, owner, as_owner, settings):
    home = studies.open(owner, people=0).get_absolute_url()
    assert "Copy the link" not in as_owner.get(home).text
    settings.PUBLIC_URL = PUBLIC
    page = as_owner.get(home).text
    assert f'data-copy="{PUBLIC}/s/' in page
    assert 'download="s-qr.png"' in page


@pytest.mark.processes
def test_links_warns_once_the_public_server_has_stopped(site):
    del site.env["BLINDTASTE_URL"]
    site.run("load_study", write_study(site.folder, people=0, arms=2))
    site.run("open_study", "s")
    server = site.start("serve", "--port", site.port, "--public", PUBLIC, port=site.port)
    assert eventually(lambda: PUBLIC in site.run("links", "s"))
    server.terminate()
    server.wait()
    assert f"serve --public {PUBLIC}" in site.attempt("links", "s").stderr
