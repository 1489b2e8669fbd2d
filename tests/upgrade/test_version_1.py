"""What the first release stored opens whole.

Its databases and its own exports of them are in version-1/.
"""

import gzip
import json
import subprocess
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from tests.support.services import eventually, program
from tests.support.studies import middle_or
from tests.support.visitor import Visitor
from tests.upgrade.make_version_1 import HALFWAY, KEPT, answers_of, link_of

pytestmark = pytest.mark.processes


@pytest.fixture(params=["sqlite", "postgresql", "sqlite backup restored"])
def upgraded(request, new_site):
    site = new_site
    stored = gzip.decompress((KEPT / f"{request.param.split()[0]}.gz").read_bytes())
    if request.param == "postgresql":
        url = request.getfixturevalue("postgres").url
        site.env["DATABASE_URL"] = url
        subprocess.run(
            [program("psql"), "-v", "ON_ERROR_STOP=1", url],
            input=stored,
            check=True,
            capture_output=True,
        )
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
    """The halfway person finishes at another moment in each run, so the running study's times
    differ.
    """
    table = pd.read_csv(file)
    if name.endswith("subgroup_tests.csv"):
        # It corrects for the number of attributes, of which Mobile was one.
        table = table.drop(columns="p_holm")
    if not name.startswith("running/"):
        return table
    if "measure" in table:
        table = table[table["measure"] != "seconds per list"]
    return table.drop(columns=["seconds", "flags"], errors="ignore")


def without_phone_numbers(table):
    """They are no longer exported."""
    if "attribute" in table:
        table = table[table["attribute"] != "Mobile"].reset_index(drop=True)
    return table.drop(columns="Mobile", errors="ignore")


def without_corrected_figures(table, name):
    """Those that the changelog lists: reliability within conditions, and the intervals of other
    measures.
    """
    corrected = {
        "item_rest": ["item_rest", "suspect"],
        "measure_scores": ["df", "low", "high"],
        "measure_differences": ["df", "low", "high", "p", "p_holm"],
        "offline": ["low", "high"],
    }
    if name.endswith("reliability.csv"):
        return table.assign(alpha=table["alpha"].mask(table["algorithm"].isna()))
    return table.drop(columns=corrected.get(Path(name).stem, []))


def within_the_scale(table, name):
    if Path(name).stem not in {
        "scores",
        "subgroup_scores",
        "differences",
        "subgroup_differences",
        "sensitivity",
    }:
        return table
    ends = (1, 5) if name.endswith("scores.csv") else (-4, 4)
    return table.assign(low=table["low"].clip(*ends), high=table["high"].clip(*ends))


def assert_same_exports(site):
    """Later releases may add files, columns and facts."""
    with zipfile.ZipFile(KEPT / "exports.zip") as released:
        for name in (name for name in released.namelist() if name.endswith(".csv")):
            expected = within_the_scale(
                without_phone_numbers(comparable(released.open(name), name)), name
            )
            expected = without_corrected_figures(expected, name)
            exported = without_corrected_figures(comparable(site.folder / name, name), name)
            if "subgroup" in name:  # now only the strata and the raking variables
                expected = expected[expected["attribute"].isin(exported["attribute"])]
            exported = (
                exported[~exported["variant"].str.startswith("without_")]
                if "variant" in exported
                else exported
            )
            same_columns = exported.iloc[:, : expected.shape[1]].reset_index(drop=True)
            pd.testing.assert_frame_equal(
                same_columns, expected.reset_index(drop=True), rtol=1e-9, obj=name
            )
        before = json.loads(released.read("finished/analysis.json"))
    now = json.loads((site.folder / "finished/analysis.json").read_text())
    assert before.pop("study").items() <= now.pop("study").items()
    assert before.items() <= now.items()


def test_an_export_of_the_first_release_is_analysed_with_its_methods(new_site):
    site = new_site
    with zipfile.ZipFile(KEPT / "exports.zip") as released:
        released.extractall(site.folder / "old")
    site.run("analyze", "old/finished", "--out", "new")
    scores = [
        pd.read_csv(site.folder / folder / "scores.csv") for folder in ["old/finished", "new"]
    ]
    expected = within_the_scale(scores[0], "scores.csv")
    pd.testing.assert_frame_equal(expected, scores[1].drop(columns="sd"), rtol=1e-9)
    assert (
        "We invited all 24 members of the panel." in (site.folder / "new/report.html").read_text()
    )


def test_every_study_goes_on_where_it_was(upgraded):
    site = upgraded
    halfway = Visitor(link_of(site, HALFWAY), site.client())
    assert halfway.page.step == "list-2"
    assert halfway.finish(answers_of(HALFWAY)) == "complete"
    assert "GIFT-11" in halfway.page.text
    assert "2.50 EUR" in halfway.page.text

    stored = "print(*Study.objects.filter(slug='running').values_list('layout', flat=True))"
    watched = "print(Study.objects.exclude(watch='').count())"  # nothing counts as looked at yet
    assert site.shell(f"{stored}; {watched}").split() == ["list", "0"]
    for slug in ["running", "finished"]:
        site.run("export", slug, "--out", slug)
    assert_same_exports(site)
    assert site.run("payments", "running", "--all") == "".join(
        f"u{number:03},2.50\n" for number in range(12)
    )

    eventually(lambda: site.attempt("links", "queued").returncode == 0)  # its queued job opens it
    site.run("open_study", "draft")
    for slug in ["queued", "draft"]:
        assert Visitor(site.links(slug)[0]["link"], site.client()).finish() == "complete"
    assert_reworded_settings_work(site)


def assert_reworded_settings_work(upgraded):
    """They name a label that was corrected, and a Chinese yes."""
    visitor = Visitor(upgraded.links("reworded")[0]["link"], upgraded.client())
    assert (
        visitor.finish(middle_or({"Adult": "yes", "Do you read": "2", "Choose Agree": "4"}))
        == "complete"
    )
    assert "Why?" in visitor.seen[-2].text
    assert (
        upgraded.shell("print(Participation.objects.get(study__slug='reworded').flags)")
        == "['speeding']"
    )
