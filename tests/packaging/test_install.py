"""The installed command runs the main job outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from tests.support.services import ROOT, Site, missing, program
from tests.support.studies import planted, write_study
from tests.support.visitor import Visitor

pytestmark = pytest.mark.processes

PIP = [sys.executable, "-m", "pip"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if "Could not find a version" in done.stderr:
        missing("the package index cannot be reached")
    assert done.returncode == 0, done.stderr
    return done.stdout


def commit_all(repository):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "all"]):
        run(program("git"), *command, cwd=repository)


def build_wheel(source, folder):
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, source)
    return next(folder.glob("blindtaste-*.whl"))


def files_in(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {file.filename: file.file_size for file in archive.infolist()}


def test_a_checkout_and_a_git_url_install_the_same_working_command(processes, tmp_path):
    repository = tmp_path / "repository"
    environment = tmp_path / "environment"
    shutil.copytree(
        ROOT,
        repository,
        ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "__pycache__", "*.mo"),
    )
    commit_all(repository)
    wheel = build_wheel(repository, tmp_path / "from-folder")
    from_git = build_wheel(f"git+{repository.as_uri()}", tmp_path / "from-git")
    assert files_in(from_git) == files_in(wheel)
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    run(*PIP, "--python", environment / "bin/python", "install", "--no-deps", wheel)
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
