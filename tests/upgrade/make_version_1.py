"""Makes the files in version-1/ with the released program, from simulated people.

python -m tests.upgrade.make_version_1 CHECKOUT    # of commit 1a1d607
"""

import gzip
import subprocess
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

from tests.support import services
from tests.support.studies import write_study
from tests.support.visitor import Visitor

KEPT = Path(__file__).with_name("version-1")
HALFWAY = "u011"
OFTEN = {"name": "often", "labels": ["Never", "Somtimes", "Always"]}
QUESTIONS = [
    {"code": "drink", "text": "Drink?", "place": "before", "choices": ["Tee", "Coffee"]},
    {"code": "reads", "text": "Do you read?", "place": "before", "scale": "often"},
    {"code": "check", "text": "Choose Agree.", "role": "attention", "accept": ["Agree"]},
    {
        "code": "why",
        "text": "Why?",
        "place": "end",
        "type": "text",
        "show_if": {"reads": ["Somtimes", "Always"]},
    },
    {
        "code": "when",
        "text": "When?",
        "place": "end",
        "type": "multiple",
        "choices": ["Morning", "Night"],
    },
]
ADULT = {
    "code": "adult",
    "text": "Adult?",
    "place": "before",
    "type": "yes-no",
    "role": "screening",
    "accept": ["是"],
}
PANEL = "user_id,email,activity,spend,Mobile\n" + "".join(
    f"u{n:03},u{n:03}@example.org,{'heavy' if n % 2 else 'light'},"
    f"{1 + n * 1.5},{13800138000 + 7 * n}\n"
    for n in range(24)
)
HISTORY = "user_id,item_id\n" + "".join(
    f"u{n:03},{100 + k * n % 300}\n" for n in range(1, 24) for k in (1, 7, 13)
)

# Only a researcher who works in Chinese can accept 是.
OPEN_IN_CHINESE = """
from pathlib import Path
from django.utils import translation
from surveys import lifecycle
from surveys.studyfile.loading import load_study

with translation.override("zh-hans"):
    lifecycle.open_study(load_study(Path(%r)))
"""
AFTER_THE_ANSWERS = """
from analysis import tasks
from blindtaste.core import jobs
from blindtaste.core.models import User
from surveys import editing
from surveys.models import Study

reworded = Study.objects.get(slug="reworded")
with editing.changing(reworded):
    scale, drink = reworded.scales.get(), reworded.questions.get(code="drink")
    editing.fix_wording(reworded, scale, "labels", {"en": "Never\\nSometimes\\nAlways"}, None)
    editing.fix_wording(reworded, drink, "choices", {"en": "Tea\\nCoffee"}, None)
queued, admin = Study.objects.get(slug="queued"), User.objects.get()
arguments = {"study_id": queued.pk, "user_id": admin.pk}
jobs.enqueue("surveys.lifecycle.open_job", queued.scope, admin, **arguments)
tasks.queue(Study.objects.get(slug="running"))
"""


def answers_of(user_id):
    """Varied, and the same in every run."""

    def choose(page, question):
        if not question.options[0]:
            return f"Words of {zlib.crc32(user_id.encode())}"
        return question.options[
            zlib.crc32(f"{user_id}{page.step}{question.label}".encode()) % len(question.options)
        ]

    return choose


def load_studies(site):
    shared = {"scales": [OFTEN], "questions": QUESTIONS, "people": 24, "arms": 2}
    sampled = {
        "sample": {"strata": ["activity"], "seed": 1},
        "weighting": {"importance": "spend"},
        "offline": {"history": "history.csv"},
        "reward": {"amount": "2.50", "currency": "EUR", "vouchers": "vouchers.csv"},
        "files": {
            "panel.csv": PANEL,
            "history.csv": HISTORY,
            "vouchers.csv": "code\n" + "".join(f"GIFT-{n}\n" for n in range(20)),
        },
    }
    for slug in ["draft", "queued", "running", "finished"]:
        site.run("load_study", write_study(site.folder, slug=slug, **shared, **sampled))
    open_link = shared | {"people": 0, "questions": [ADULT, *QUESTIONS], "quotas": {"drink=Tee": 5}}
    site.shell(OPEN_IN_CHINESE % str(write_study(site.folder, slug="reworded", **open_link)))


def collect_answers(site):
    site.serve()
    for slug in ["running", "finished"]:
        site.run("open_study", slug)
        for row in site.links(slug)[:11]:
            Visitor(row["link"], site.client()).finish(answers_of(row["user_id"]))
    halfway = Visitor(link_of(site, HALFWAY), site.client())
    while halfway.page.step != "list-2":
        halfway.answer(answers_of(HALFWAY))
    site.run("close_study", "finished")
    site.run("unblind", "finished")
    site.run("aggregate", "finished")
    site.processes.kill(site.server)


def link_of(site, user_id):
    return next(row["link"] for row in site.links("running") if row["user_id"] == user_id)


def keep_databases(site):
    site.run("backup", "backup.sqlite3")
    (KEPT / "sqlite.gz").write_bytes(gzip.compress((site.folder / "backup.sqlite3").read_bytes()))
    postgres = services.Postgres(site.processes)
    site.run("migrate", DATABASE_URL=postgres.url)
    site.run("restore", "backup.sqlite3", DATABASE_URL=postgres.url)
    dump = subprocess.run(
        [services.program("pg_dump"), "--no-owner", postgres.url], check=True, capture_output=True
    )
    (KEPT / "postgresql.gz").write_bytes(gzip.compress(dump.stdout))


def keep_exports(site):
    site.serve()
    Visitor(link_of(site, HALFWAY), site.client()).finish(answers_of(HALFWAY))
    with zipfile.ZipFile(KEPT / "exports.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for slug in ["running", "finished"]:
            site.run("export", slug, "--out", slug)
            for path in sorted((site.folder / slug).rglob("*")):
                if path.suffix in {".csv", ".json"}:
                    archive.write(path, path.relative_to(site.folder))


def main(checkout):
    with tempfile.TemporaryDirectory() as folder, services.Processes(folder) as processes:
        site = services.Site(processes, command=[Path(checkout, "run").resolve()])
        site.create_admin()
        load_studies(site)
        collect_answers(site)
        site.shell(AFTER_THE_ANSWERS)
        keep_databases(site)
        keep_exports(site)


if __name__ == "__main__":
    main(sys.argv[1])
