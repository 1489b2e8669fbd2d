"""Schemathesis sends what our own OpenAPI file allows, and what it does not, to a local server."""

import os
import subprocess
import sys

import pytest

from analysis.exports import prepared
from blindtaste.http_api.limits import Limits
from surveys.taking import closing
from tests.support.api import posted, token_of
from tests.support.series import complete

# For a longer search, set SCHEMATHESIS to such flags as --phases=coverage,fuzzing -n 300.
EFFORT = os.environ.get("SCHEMATHESIS", "--phases=fuzzing -n 10").split()
CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"
# Without these, nearly every request would end at a 404.
SETTINGS = """
[dictionaries]
slugs = {values = ["draft", "panel", "posted", "closed"]}
tables = {values = ["scores", "trend"]}
kinds = {values = ["lists", "catalogue", "media", "population"]}

[parameters]
"path.slug" = {dictionary = "slugs", probability = 0.9}
"path.name" = {dictionary = "tables", probability = 0.9}
"path.kind" = {dictionary = "kinds", probability = 0.9}
"path.series" = "shop"

[[operations]]
include-operation-id = "close_study"
parameters = {"path.slug" = "closed"}
"""


@pytest.mark.long
def test_schemathesis_finds_no_server_error(
    studies, owner, served, settings, tmp_path, monkeypatch
):
    monkeypatch.setattr(Limits, "count", lambda self, token: None)  # a 429 would test nothing
    settings.MAIL_CONFIGURED = True  # mail is only queued here
    studies.draft(owner, slug="draft")
    studies.open(owner, slug="panel", sample={"size": 4})
    studies.open(owner, slug="posted", **posted(series="shop", export_user_ids=True))
    closed = studies.open(owner, slug="closed")
    complete(closed, "u000")
    closing.close_study(closed)
    prepared.prepare(closed)
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    command = [
        *[sys.executable, "-m", "schemathesis.cli", "run", f"{served.url}/api/v1/openapi.json"],
        *["--header", f"Authorization: Bearer {token_of(owner)}", "--checks", CHECKS],
        *[*EFFORT, "--seed", "1", "--generation-database", "none"],
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    print(done.stdout)
