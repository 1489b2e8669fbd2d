import os
import resource

import pytest

from tests.support.browser import log_in, new_page
from tests.support.crowd import Crowd
from tests.support.proxies import shipped_configuration, start_nginx
from tests.support.services import eventually, free_port
from tests.support.studies import write_study

pytestmark = pytest.mark.processes


def open_to_a_crowd(site):
    return [
        row["link"] for row in site.open_study(write_study(site.folder, people=999, personal=False))
    ]


def test_in_the_production_layout_each_part_is_killed_while_people_answer(
    new_site, postgres, redis, browser
):
    site = new_site
    site.url = f"https://127.0.0.1:{site.port}"
    site.env |= {
        "BLINDTASTE_URL": site.url,
        "SECRET_KEY": os.urandom(32).hex(),
        "BLINDTASTE_JOB_LEASE": "4",
    }
    site.env |= {"DATABASE_URL": postgres.url, "CELERY_BROKER_URL": redis.url}
    site.run("migrate")
    site.run("check", "--deploy", "--fail-level", "WARNING")
    site.create_admin()
    links = open_to_a_crowd(site)
    ports = [free_port(), free_port()]
    kill = site.processes.kill
    webs = [site.gunicorn(port, workers=1) for port in ports]
    workers = [site.start("worker", "--concurrency", 1) for _ in range(2)]
    start_nginx(site.processes, site.port, shipped_configuration(ports))
    crowd = Crowd(site, links)
    client = site.client()
    crowd.answers_more()

    kill(webs[0])
    crowd.answers_more()
    assert crowd.errors == 0  # the other server took over
    site.gunicorn(ports[0], workers=1)
    # Else a request that has just found the first server down meets the second's death too.
    crowd.answers_more()
    kill(webs[1])
    kill(workers[0])
    crowd.answers_more()
    redis.kill()
    crowd.answers_more()
    assert crowd.errors == 0
    assert client.get(f"{site.url}/health").status_code == 200
    redis.start()
    postgres.kill()
    crowd.meets_errors()
    assert client.get(f"{site.url}/health").status_code == 503
    assert "send it again" in client.get(links[0]).text
    postgres.start()
    crowd.answers_more()
    crowd.check_export()

    # The worker that lost both Redis and PostgreSQL must bring the report up to date by itself.
    fresh = (
        "select results->'summary'->>'n' from analysis_report join surveys_tally using (study_id, "
        "version)"
    )
    assert eventually(lambda: postgres.sql(fresh), 180) == str(crowd.finished)
    problems = []
    admin = new_page(browser, problems, ignore_https_errors=True)
    log_in(admin, site.url)
    policy = admin.goto(f"{site.url}/admin/studies/1/results/").headers["content-security-policy"]
    assert f"{crowd.finished} people analysed" in admin.inner_text("main")
    assert problems == []
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert not list((site.folder / "home").rglob("*"))  # nothing is shared through files
    log = site.processes.log.read_text()
    assert "Internal Server Error: /p/…" in log
    assert not any(link[-33:] in log for link in links)


def test_serve_on_sqlite_is_killed_and_its_disk_fills_while_people_answer(site):
    links = open_to_a_crowd(site)
    site.serve()
    crowd = Crowd(site, links)
    crowd.answers_more()
    site.processes.kill(site.server)
    crowd.meets_errors()
    site.serve()
    crowd.answers_more()
    # A limit on file size makes every write fail, as a full disk does, and needs no privilege.
    resource.prlimit(site.server.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    crowd.meets_errors()
    resource.prlimit(site.server.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    crowd.answers_more()
    crowd.check_export()


def test_a_worker_killed_in_the_middle_of_a_mailing_mails_nobody_twice(site, redis, smtp):
    site.env |= {"CELERY_BROKER_URL": redis.url, "BLINDTASTE_JOB_LEASE": "2"}
    site.env["EMAIL_URL"] = f"{smtp.url}/?from=Studies <studies@example.org>"
    site.open_study(write_study(site.folder, people=8))
    doomed = site.start("worker", "--concurrency", 1)
    smtp.on_recipient = lambda address: (
        site.processes.kill(doomed) if len(smtp.received) == 3 else None
    )
    command = site.start("send_mail", "s", "--per-minute", 6000)
    eventually(lambda: doomed.poll() is not None)
    smtp.on_recipient = lambda address: None
    site.start("worker", "--concurrency", 1)
    assert command.wait(120) == 0
    assert "1 not confirmed, 7 sent." in site.processes.log.read_text()
    assert len(smtp.addresses) == len(set(smtp.addresses)) == 7
    assert smtp.received[0]["From"] == "Studies <studies@example.org>"
