"""The installed command runs the main job outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pandas as pd
import pytest

from tests.support.services import ROOT, Site, missing, program
from tests.support.studies import planted, write_study
from tests.support.visitor import Visitor

pytestmark = pytest.mark.processes


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if "Could not find a version" in done.stderr:
        missing("the package index cannot be reached")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_runs_the_main_job(source, processes, tmp_path):
    git = program("git")
    repository = tmp_path / "repository"
    environment = tmp_path / "environment"
    shutil.copytree(
        ROOT,
        repository,
        ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "__pycache__", "*.mo"),
    )
    pip = [sys.executable, "-m", "pip"]
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        target = next(tmp_path.glob("blindtaste-*.whl"))
    else:
        for command in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "all"],
        ):
            run(git, *command, cwd=repository)
        target = f"git+{repository.as_uri()}"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    run(*pip, "--python", environment / "bin/python", "install", "--no-deps", target)
    shutil.rmtree(repository)
    # The dependencies are borrowed. A path in a .pth file is not searched for further .pth files,
    # so the checkout stays out.
    Path(next(environment.glob("lib/*/site-packages")), "dependencies.pth").write_text(
        sysconfig.get_path("purelib")
    )

    site = Site(processes, [environment / "bin/blindtaste"])
    assert site.shell("import surveys; print(surveys.__file__)").startswith(str(environment))
    links = site.open_study(write_study(tmp_path, people=6, double_blind=False))
    site.serve()
    assert {Visitor(row["link"], site.client()).finish(planted([5, 3, 1])) for row in links} == {
        "complete"
    }
    assert site.client().get(f"{site.url}/static/blindtaste/pages.css").status_code == 200
    site.run("aggregate", "s")
    site.run("export", "s", "--out", "out")
    assert pd.read_csv(tmp_path / "out/scores.csv")["estimate"].tolist() == [5, 3, 1]
