"""A study through a local TLS proxy that sends the headers which each service documents."""

import json
import re
import socket
from contextlib import ExitStack

import pytest

from tests.support.browser import PHONE, forward, log_in, take
from tests.support.proxies import shipped_configuration, start_nginx, tunnel_configuration
from tests.support.services import ROOT, free_port
from tests.support.studies import write_study

pytestmark = pytest.mark.processes
VISITOR = "203.0.113.7"
FORGED = "192.0.2.1"  # by the visitor, at the start of the header
SERVICES = {
    "cloudflared": {
        "X-Forwarded-For": f"{FORGED},{VISITOR}",
        "CF-Connecting-IP": VISITOR,
        "X-Forwarded-Proto": "https",
    },
    "tailscale": {
        "X-Forwarded-For": VISITOR,
        "X-Forwarded-Host": "$http_host",
        "X-Forwarded-Proto": "https",
    },
    "fly": {
        "X-Forwarded-For": f"{FORGED}, {VISITOR}, 198.51.100.9",
        "Fly-Client-IP": VISITOR,
        "X-Forwarded-Proto": "https",
    },
}
ATTEMPTS = "from axes.models import AccessAttempt as A; print(A.objects.get().ip_address)"


def start_as_in_the_image(site, public):
    """Its command, but on loopback."""
    dockerfile = (ROOT / "deploy/Dockerfile").read_text()
    _program, *arguments = json.loads(re.search(r"^CMD (.*)", dockerfile, re.MULTILINE)[1])
    arguments[arguments.index("0.0.0.0")] = "127.0.0.1"
    site.env |= {"PORT": str(site.port), "BLINDTASTE_URL": public, "FLY_APP_NAME": "studies"}
    site.start(*arguments, port=site.port)


@pytest.mark.parametrize("service", SERVICES)
def test_a_study_is_shared_and_taken(site, browser, service):
    del site.env["BLINDTASTE_URL"]
    site.create_admin()
    site.run("load_study", write_study(site.folder, people=0, arms=2))
    site.run("open_study", "s")
    proxy_port = free_port()
    public = f"https://127.0.0.1:{proxy_port}"
    start_nginx(site.processes, proxy_port, tunnel_configuration(site.port, SERVICES[service]))
    if service == "fly":
        start_as_in_the_image(site, public)
    else:
        site.start("serve", "--port", site.port, "--public", public, port=site.port)

    phone = browser.new_page(ignore_https_errors=True, **PHONE)
    (row,) = site.links()
    assert row["link"].startswith(public)
    headers = phone.goto(row["link"]).headers
    assert headers["strict-transport-security"] == "max-age=31536000"
    forward(phone)
    assert take(phone) == "complete"

    admin = browser.new_page(ignore_https_errors=True)
    log_in(admin, public, password="wrong")
    assert site.shell(ATTEMPTS) == VISITOR
    log_in(admin, public)
    admin.goto(f"{public}/admin/studies/1/")
    assert row["link"] in admin.content()
    assert all(cookie["secure"] for cookie in admin.context.cookies())


def test_behind_a_tunnel_only_this_computer_gets_plain_http(site):
    public = "https://studies.example.org"
    site.env["BLINDTASTE_URL"] = public
    assert "Nothing would run the jobs" in site.attempt("check", "--deploy").stderr
    site.start("serve", "--port", site.port, "--public", public, port=site.port)
    client = site.client(follow_redirects=False)
    login = f"{site.url}/admin/login/"
    local = client.get(login)
    assert local.status_code == 200
    assert "Secure" not in local.headers["Set-Cookie"]
    assert client.get(login, headers={"X-Forwarded-Proto": "http"}).status_code == 301
    elsewhere = client.get(login, headers={"Host": "studies.example.org"})
    assert elsewhere.headers["Location"] == f"{public}/admin/login/"
    site.run("check", "--deploy", "--fail-level", "WARNING")


def test_nginx_passes_over_a_server_that_takes_no_connections(site):
    with ExitStack() as sockets:
        # With its queue full, it leaves new connections unanswered, as a dead machine does.
        dead = sockets.enter_context(socket.create_server(("127.0.0.1", 0), backlog=0))
        sockets.enter_context(socket.create_connection(dead.getsockname()))
        site.serve()
        port = free_port()
        start_nginx(site.processes, port, shipped_configuration([dead.getsockname()[1], site.port]))
        # The client would give up before nginx's own 60 seconds were over.
        for _each_server in range(2):
            assert site.client().get(f"https://127.0.0.1:{port}/health", timeout=30).is_success
