"""The operator's variables as people write them, and what a proxy puts in its headers."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from blindtaste import environment
from blindtaste.core.web import client_address
from tests.support.proxies import make_certificate
from tests.support.services import free_port, program


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (
            "smtp+tls://me@x.org:a#b/c?d@e:f@mail.x.org",
            {"HOST_PASSWORD": "a#b/c?d@e:f", "PORT": 587},
        ),
        ("smtp+ssl://me%40x.org:a%23+b@mail.x.org/", {"HOST_PASSWORD": "a#+b", "PORT": 465}),
        ("smtp://me@x.org:50%off@mail.x.org:2525", {"HOST_PASSWORD": "50%off", "PORT": 2525}),
    ],
)
def test_a_mail_login_is_taken_as_typed(url, expected):
    mail = environment.mail(url, "own.org")
    assert {name: mail[f"EMAIL_{name}"] for name in expected} == expected
    assert mail["EMAIL_HOST"] == "mail.x.org"
    assert mail["EMAIL_HOST_USER"] == mail["DEFAULT_FROM_EMAIL"] == "me@x.org"


@pytest.mark.parametrize("start", ["smtp://mail.x.org:25/", "smtp://u:p#@mail.x.org"])
@pytest.mark.parametrize(
    ("typed", "sender"),
    [
        ("lab+studies@x.org", "lab+studies@x.org"),
        ("The+Lab+<lab%2Bs@x.org>", "The Lab <lab+s@x.org>"),
        ("R&D #1 <lab+s@x.org>", "R&D #1 <lab+s@x.org>"),
    ],
)
def test_a_sender_keeps_its_plus(start, typed, sender):
    mail = environment.mail(f"{start}?from={typed}", "own.org")
    assert (mail["EMAIL_HOST"], mail["DEFAULT_FROM_EMAIL"]) == ("mail.x.org", sender)


@pytest.mark.parametrize("url", ["consolemail://", "smtp://", "smtp://host:port", "mail.x.org"])
def test_an_unusable_mail_address_is_refused(url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL must look like"):
        environment.mail(url, "own.org")


def test_a_database_password_is_taken_as_typed():
    database = environment.database("postgres://me:a#b/c@db.x.org:5433/name?sslmode=require")
    assert (database["PASSWORD"], database["HOST"], database["PORT"]) == ("a#b/c", "db.x.org", 5433)
    assert database["OPTIONS"] == {"sslmode": "require"}


def test_the_public_address_is_the_one_that_browsers_send():
    assert environment.public_address(" HTTPS://X.org:443/ ").geturl() == "https://x.org"
    for typed in ["x.org", "https://x.org/study", "https://x.org:port", "ftp://x.org"]:
        with pytest.raises(ImproperlyConfigured, match="must look like"):
            environment.public_address(typed)


@pytest.mark.parametrize(
    ("forwarded", "proxies", "address"),
    [
        ("203.0.113.7:51234", 1, "203.0.113.7"),
        ("[2001:db8::7]:51234", 1, "2001:db8::7"),
        ("2001:db8::7", 1, "2001:db8::7"),
        ("fe80::1%eth0", 1, "fe80::1"),
        ("unknown", 1, "127.0.0.1"),
        ("192.0.2.1, 203.0.113.7, 198.51.100.9", 2, "203.0.113.7"),
        ("203.0.113.7", 0, "127.0.0.1"),
    ],
)
def test_the_visitors_address(rf, settings, forwarded, proxies, address):
    settings.PROXIES = proxies
    assert client_address(rf.get("/", headers={"X-Forwarded-For": forwarded})) == address


def test_a_failed_login_from_an_address_with_a_port(client, db, settings):
    settings.PROXIES = 1
    login = {"username": "nobody", "password": "wrong"}
    headers = {"X-Forwarded-For": "203.0.113.7:51234"}
    assert client.post("/admin/login/", login, headers=headers).status_code == 200


def test_a_wrong_host_is_told_what_to_set_and_health_answers_anyway(client, db):
    headers = {"Host": "new.example.org", "X-Forwarded-Proto": "https"}
    page = client.get("/admin/", headers=headers)
    assert page.status_code == 400
    assert "serve --public https://new.example.org" in page.text
    assert "BLINDTASTE_URL=https://new.example.org" in page.text
    assert "rm -rf" not in client.get("/", headers={"Host": "x; rm -rf ~"}).text
    assert client.get("/health", headers=headers).json()["database"]


def test_the_worker_says_what_to_do_on_windows(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    with pytest.raises(CommandError, match="does not run on Windows"):
        call_command("worker")


@pytest.mark.processes
def test_a_secret_key_may_start_with_a_dollar(site):
    site.env["SECRET_KEY"] = "$HOME-and-more"
    assert (
        site.shell("from django.conf import settings as s; print(s.SECRET_KEY)") == "$HOME-and-more"
    )


@pytest.mark.processes
def test_redis_over_tls_needs_a_certificate_that_is_trusted(site):
    make_certificate(site.folder)
    port = free_port()
    site.processes.start(
        *[program("redis-server"), "--port", 0, "--tls-port", port, "--bind", "127.0.0.1"],
        *["--tls-cert-file", "fullchain.pem", "--tls-key-file", "privkey.pem"],
        *["--tls-auth-clients", "no", "--requirepass", "a#b", "--save", ""],
        port=port,
    )

    def complaint(options):
        send = "from blindtaste.core.jobs import ledger; ledger.send(1)"
        url = f"rediss://:a#b@127.0.0.1:{port}/0{options}"
        return site.attempt("shell", "-c", send, CELERY_BROKER_URL=url).stderr

    assert "CERTIFICATE_VERIFY_FAILED" in complaint("")
    assert complaint(f"?ssl_ca_certs={site.folder}/fullchain.pem") == ""


def test_an_option_that_would_be_passed_over_is_refused():
    with pytest.raises(ImproperlyConfigured, match="no option but from"):
        environment.mail("smtp://me:secret@host?from=a@b.org&EMAIL_USE_TLS=1", "own.org")
