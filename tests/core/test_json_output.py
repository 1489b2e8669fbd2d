"""Every command takes --json, and then prints one object and nothing else on stdout."""

import io
import json

import pytest
from django.core.management import call_command, get_commands, load_command_class

from blindtaste.client import ApiError
from surveys.models import Study
from tests.support.api import client_with
from tests.support.series import complete
from tests.support.studies import write_study

OURS = sorted(name for name, app in get_commands().items() if app == "blindtaste")


def run(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), "--json", stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue(), parse_constant=pytest.fail)


@pytest.mark.parametrize("name", OURS)
def test_every_command_has_the_flag(name):
    assert "--json" in load_command_class("blindtaste", name).create_parser("", name).format_help()


def test_a_pipeline_can_follow_a_study_by_its_commands(studies, owner, api, tmp_path):
    file = write_study(tmp_path, arms=2, series="x", sample={"size": 6})
    assert run("load_study", file, "--owner", "owner")["slug"] == "s"
    assert run("preregister", "s")["text"].startswith("#")
    assert run("add_file", "s", "catalogue", tmp_path / "items.csv")["kept"]
    assert run("open_study", "s")["state"] == "open"
    rows = run("links", "s")["rows"]
    for row in rows:
        complete(Study.objects.get(), row["user_id"], [2, 4])
    assert run("top_up", "s", "--dry-run")["rows"][0]["complete"] == 6

    status = run("status", "s")
    assert (status["state"], status["complete"], status["sealed"]) == ("open", 6, True)
    assert api.status("s").model_dump(mode="json").items() <= status.items()
    aggregated = run("aggregate", "s")
    assert sorted(score["estimate"] for score in aggregated["scores"]) == [2, 4]
    assert aggregated["differences"][0]["p"] is None
    assert "counts as a look" in aggregated["messages"][0]

    assert run("close_study", "s")["state"] == "closed"
    assert run("unblind", "s")["arms"][0]["name"] == "alpha-mf"
    assert run("export", "s", "--out", tmp_path / "out")["n"] == 6
    assert run("analyze", tmp_path / "out", "--out", tmp_path / "again")["n"] == 6
    assert run("repeat", "s")["slug"] == "x-2"
    assert run("trend", "x", "--out", tmp_path)["rows"][0]["estimate"] == 2
    assert run("person", rows[0]["user_id"], "--export")["data"]
    files = [tmp_path / "alpha-mf.csv", "--catalogue", tmp_path / "items.csv"]
    assert run("list_metrics", *files, "--out", tmp_path / "measures.csv")["rows"]


def test_a_token_stands_alone_on_stdout_and_has_its_limits(studies, owner):
    studies.draft(owner)
    studies.draft(owner, slug="other")
    (line,) = studies.command("create_token", "owner").splitlines()
    assert len(client_with(line).studies()) == 2
    limited = run("create_token", "owner", "--study", "s", "--read-only")["token"]
    assert client_with(limited).studies()["slug"].tolist() == ["s"]
    with pytest.raises(ApiError, match="do not allow"):
        client_with(limited).open("s")
