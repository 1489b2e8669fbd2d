"""What the first release stored opens whole. Its databases and its own exports of them are in version-1/."""

import gzip
import json
import subprocess
import zipfile

import pandas as pd
import pytest

from tests.support.services import eventually, program
from tests.support.studies import middle_or
from tests.support.visitor import Visitor
from tests.upgrade.make_version_1 import HALFWAY, KEPT, answers_of, link_of

pytestmark = pytest.mark.processes


@pytest.fixture(params=["sqlite", "postgresql", "sqlite backup restored"])
def upgraded(request, site):
    stored = gzip.decompress((KEPT / f"{request.param.split()[0]}.gz").read_bytes())
    if request.param == "postgresql":
        url = site.env["DATABASE_URL"] = request.getfixturevalue("postgres").url
        subprocess.run([program("psql"), "-v", "ON_ERROR_STOP=1", url], input=stored, check=True, capture_output=True)
        site.run("migrate")
    elif request.param == "sqlite":
        (site.folder / "home").mkdir()
        (site.folder / "home/blindtaste.sqlite3").write_bytes(stored)
    else:
        (site.folder / "backup").write_bytes(stored)
        site.run("restore", "backup")
    site.serve()
    return site


def comparable(file, name):
    """The halfway person finishes at another moment in each run, so the running study's times differ."""
    table = pd.read_csv(file)
    if name.endswith("subgroup_tests.csv"):
        table = table.drop(columns="p_holm")  # it corrects for the number of attributes, of which Mobile was one
    if not name.startswith("running/"):
        return table
    if "measure" in table:
        table = table[table["measure"] != "seconds per list"]
    return table.drop(columns=["seconds", "flags"], errors="ignore")


def without_phone_numbers(table):
    """The one intended difference."""
    if "attribute" in table:
        table = table[table["attribute"] != "Mobile"].reset_index(drop=True)
    return table.drop(columns="Mobile", errors="ignore")


def assert_same_exports(site):
    with zipfile.ZipFile(KEPT / "exports.zip") as released:
        tables = [name for name in released.namelist() if name.endswith(".csv")]
        assert sorted(tables) == sorted(str(path.relative_to(site.folder)) for path in site.folder.glob("*/**/*.csv"))
        for name in tables:
            expected = without_phone_numbers(comparable(released.open(name), name))
            pd.testing.assert_frame_equal(comparable(site.folder / name, name), expected, rtol=1e-9, obj=name)
        settings = "finished/analysis.json"
        assert json.loads((site.folder / settings).read_text()) == json.loads(released.read(settings))


def test_every_study_goes_on_where_it_was(upgraded):
    site = upgraded
    halfway = Visitor(link_of(site, HALFWAY), site.client())
    assert halfway.page.step == "list-2"
    assert halfway.finish(answers_of(HALFWAY)) == "complete"
    assert "GIFT-11" in halfway.page.text
    assert "2.50 EUR" in halfway.page.text

    for slug in ["running", "finished"]:
        site.run("export", slug, "--out", slug)
    assert_same_exports(site)
    assert site.run("payments", "running", "--all") == "".join(f"u{number:03},2.50\n" for number in range(12))

    eventually(lambda: site.attempt("links", "queued").returncode == 0)  # its queued job opens it
    site.run("open_study", "draft")
    for slug in ["queued", "draft"]:
        assert Visitor(site.links(slug)[0]["link"], site.client()).finish() == "complete"


def test_settings_that_named_a_corrected_label_or_a_chinese_yes_work(upgraded):
    visitor = Visitor(upgraded.links("reworded")[0]["link"], upgraded.client())
    assert visitor.finish(middle_or({"Adult": "yes", "Do you read": "2", "Choose Agree": "4"})) == "complete"
    assert "Why?" in visitor.seen[-2].text
    assert upgraded.shell("print(Participation.objects.get(study__slug='reworded').flags)") == "['speeding']"
