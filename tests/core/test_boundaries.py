"""What import-linter cannot see: apps and pages that are named in strings."""

import re

from analysis.admin.urls import urlpatterns as analysis_urls
from tests.support.services import ROOT

URL_BY_NAME = re.compile(r"""(?:\burl[ (]|\breverse\(|\bredirect\()\s*["']([\w:]+)["']""")
DOTTED_APP = re.compile(r"""["'](?:panels|surveys|analysis)[./]\w+""")


def found_in(pattern, *globs):
    paths = [path for glob in globs for path in ROOT.glob(glob)]
    return {match for path in paths for match in pattern.findall(path.read_text("utf-8"))}


def test_surveys_links_to_no_page_of_analysis():
    linked = found_in(URL_BY_NAME, "surveys/**/*.py", "templates/surveys/**/*.html")
    assert "questionnaire" in linked
    assert linked.isdisjoint(url.name for url in analysis_urls)


def test_core_names_no_app():
    assert found_in(DOTTED_APP, "surveys/**/*.py")
    assert not found_in(DOTTED_APP, "blindtaste/core/**/*.py")
