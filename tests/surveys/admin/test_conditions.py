"""The pages of a study's factors and conditions."""

import re

import pytest

from surveys.admin.factors import address_of
from surveys.building import lifecycle
from surveys.design.blueprint import Blueprint
from surveys.models import Exposure
from tests.support.admin import Form, submit
from tests.support.visitor import Visitor

LENGTH = {"short": {"list_length": 2}, "long": {"list_length": 4}}
TONE = {"plain": {}, "warm": {"instructions": {"en": "Enjoy thm.", "zh-hans": "请欣赏。"}}}


@pytest.fixture
def draft(studies, owner):
    def make(**options):
        return studies.draft(owner, people=0, arms=2, **options)

    return make


@pytest.fixture
def study(draft):
    return draft(factors={"length": LENGTH, "tone": TONE}, between=["tone"])


def address(study, rest=""):
    return f"{study.get_absolute_url()}conditions/{rest}"


def boxes(*levels):
    return {
        f"level-{number}-{key}": value
        for number, level in enumerate(levels)
        for key, value in level.items()
    }


def names(study):
    study.refresh_from_db()
    return [condition.name for condition in Blueprint(study).conditions]


def test_a_factor_from_the_form_equals_one_from_a_file(draft, as_owner):
    rich = {"layout": "grid", "explanations": False, "choose": [1, 2], "instructions": "Pick."}
    from_file = draft(slug="file", factors={"look": {"no": {"choose": 0}, "rich": rich}})
    study = draft()
    typed = boxes(
        {"name": "no", "choose_least": 0, "choose_most": 0},
        {"name": "rich", "layout": "grid", "explanations": False, "instructions_en": "Pick."}
        | {"choose_least": 1, "choose_most": 2},
    )
    submit(as_owner, address(study, "factor/"), name="look", **typed)
    assert names(study) == names(from_file)
    assert study.factors == from_file.factors


def test_saving_a_factor_as_it_is_changes_nothing(draft, as_owner):
    levels = {"a": {"show": [], "choose": 0}, "b": {"show": ["y", "x"], "explanations": False}}
    study = draft(factors={"look": levels | TONE})
    before = study.factors
    assert "Saved." in submit(as_owner, address(study, "factor/?name=look")).text
    study.refresh_from_db()
    assert study.factors == before


@pytest.mark.parametrize(
    ("name", "levels", "cause"),
    [
        ("algorithm", [{"name": "a"}, {"name": "b"}], "is a factor already"),
        ("tone", [{"name": "a"}, {"name": "b"}], "There is a factor “tone” already"),
        ("f", [{"name": "a"}], "at least two levels"),
        ("f", [{"name": "a"}, {"name": "a"}], "“a” is given twice"),
        ("f", [{"name": "a"}, {"name": "b/c"}], "no / or :"),
        ("f", [{"name": "a"}, {"name": "b"}, {"layout": "grid"}], "Give this level a name"),
        ("f", [{"name": "a"}, {"name": "b", "list_length": 3}], "both set list_length"),
        ("f", [{"name": f"n{number}"} for number in range(9)], "36 combinations"),
    ],
)
def test_a_bad_factor_is_explained_and_not_stored(study, as_owner, name, levels, cause):
    assert cause in as_owner.post(address(study, "factor/"), {"name": name, **boxes(*levels)}).text
    assert len(names(study)) == 8


def test_a_level_can_show_a_part_that_the_others_then_hide(draft, as_owner):
    study = draft()
    typed = boxes({"name": "bare"}, {"name": "full", "show": "categories"})
    submit(as_owner, address(study, "factor/"), name="detail", **typed)
    study.refresh_from_db()
    assert [level["settings"] for level in study.factors[0]["levels"]] == [
        {},
        {"show": ["categories"]},
    ]


def test_a_browser_asks_only_for_the_factors_name(study, as_owner):
    assert as_owner.get(address(study, "factor/")).text.count(" required") == 1


def test_a_second_press_adds_the_factor_once(draft, as_owner):
    study = draft()
    form = Form(as_owner, address(study, "factor/"))
    form.send(name="f", **boxes({"name": "a"}, {"name": "b"}))
    assert "Saved." in form.send(name="f", **boxes({"name": "a"}, {"name": "b"})).text
    assert len(names(study)) == 4


def test_a_renamed_factor_still_varies_between_people(study, as_owner):
    submit(as_owner, address(study, "factor/?name=tone"), name="voice & tone")
    study.refresh_from_db()
    assert study.between == ["voice & tone"]


def test_a_deleted_factor_leaves_no_trace(study, as_owner):
    submit(as_owner, address(study, "factor/delete/?name=tone"))
    assert names(study) == ["alpha-mf/long", "alpha-mf/short", "beta-knn/long", "beta-knn/short"]
    assert study.between == []


def test_removing_a_level_with_instructions_asks_first(study, as_owner):
    form = Form(as_owner, address(study, "factor/?name=tone"))
    form.send_and_confirm(**boxes({}, {"remove": "on"}, {"name": "cold"}))
    assert names(study)[:2] == ["alpha-mf/long/cold", "alpha-mf/long/plain"]


def test_a_stale_form_overwrites_nothing(study, as_owner):
    stale = Form(as_owner, address(study, "factor/?name=length"))
    submit(as_owner, stale.url, **boxes({"name": "brief"}))
    assert "Nothing was saved" in stale.send().text
    assert "alpha-mf/brief/plain" in names(study)


def test_the_form_of_a_deleted_factor_reaches_no_other(study, as_owner):
    stale = Form(as_owner, address(study, "factor/?name=length"))
    submit(as_owner, address(study, "factor/delete/?name=length"))
    assert "There is no factor “length”" in stale.send().text
    assert names(study)[0] == "alpha-mf/plain"


@pytest.mark.parametrize(
    "page", ["", "factor/", "factor/?name=length", "factor/?name=tone", "factor/delete/?name=tone"]
)
def test_a_form_from_before_the_opening_changes_nothing(study, as_owner, page):
    stale = Form(as_owner, address(study, page))
    lifecycle.open_study(study)
    before = (study.factors, study.between)
    typed = boxes({"name": "a"}, {"name": "b", "instructions_en": "Other."})
    assert "has been opened" in stale.send(name="f", between=["length"], **typed).text
    study.refresh_from_db()
    assert (study.factors, study.between) == before


def test_instructions_are_corrected_after_opening_and_logged(study, as_owner):
    lifecycle.open_study(study)
    typed = boxes({}, {"instructions_en": "Enjoy them."})
    submit(as_owner, address(study, "factor/?name=tone"), keep_versions="on", **typed)
    study.refresh_from_db()
    assert study.factors[1]["levels"][1]["settings"] == {
        "instructions": {"en": "Enjoy them.", "zh-hans": "请欣赏。"}
    }
    assert study.events.get(action="wording").detail == (
        "tone/warm instructions [en]: “Enjoy thm.” → “Enjoy them.”"
    )


def test_an_opened_level_cannot_lose_its_instructions(study, as_owner):
    lifecycle.open_study(study)
    typed = boxes({}, {"instructions_en": "", "instructions_zh-hans": ""})
    assert "is required" in submit(as_owner, address(study, "factor/?name=tone"), **typed).text


def test_what_varies_between_people_sets_how_many_lists_each_gets(study, as_owner):
    submit(as_owner, address(study), between=["algorithm", "tone"])
    study.refresh_from_db()
    assert Blueprint(study).screens == 2


def test_the_conditions_are_listed_by_name_with_no_code(study, as_owner):
    lifecycle.open_study(study)
    page = as_owner.get(address(study)).text
    assert sorted(names(study), key=page.index) == sorted(names(study))
    assert "arm-" not in page


def test_a_problem_with_the_factors_leads_to_their_page(draft, as_owner):
    study = draft(between=["mood"])
    home = as_owner.get(study.get_absolute_url()).text
    assert f'class="btn primary" href="{address(study)}"' in home


@pytest.mark.parametrize("design", ["within", "between", "side-by-side"])
def test_each_condition_can_be_previewed(draft, as_owner, design):
    study = draft(design=design, factors={"length": LENGTH, "tone": TONE}, between=["tone"])
    for name in names(study):
        as_owner.post(address(study, "preview/"), {"condition": name})
        first = Exposure.objects.filter(participation=study.participations.latest("pk"), position=1)
        assert name in [exposure.condition.name for exposure in first]


def test_the_preview_of_a_condition_runs_to_its_end(study, as_owner):
    started = as_owner.post(address(study, "preview/"), {"condition": "beta-knn/short/warm"})
    Visitor(started.url).finish()
    preview = study.participations.get()
    assert (preview.kind, preview.status, preview.exposures.count()) == ("preview", "complete", 4)


def test_a_condition_that_is_gone_has_no_preview(study, as_owner):
    refused = as_owner.post(address(study, "preview/"), {"condition": "gone"}, follow=True)
    assert "There is no condition “gone”" in refused.text


@pytest.mark.parametrize("name", ["null", "1.0", "a, b", "#1 & {x}", "<i>长?=", "colour"])
def test_an_odd_name_survives_its_page_and_a_download(studies, owner, as_owner, name):
    factors = {name: {name: {"show": [], "choose": 0}, "no": {"choose": 1}}}
    study = studies.draft(owner, people=0, arms=2, factors=factors, between=[name])
    stored = study.factors
    assert "Saved." in submit(as_owner, address_of(study, name)).text
    again = studies.reload(study)
    assert (again.factors, again.between) == (stored, [name])


def test_minutes_that_would_tell_a_lists_length_wait_for_unblinding(studies, owner, as_owner):
    study = studies.open(owner, people=0, arms=2, factors={"length": LENGTH}, design="between")
    Visitor(studies.links(study)[0]).finish()
    url = f"{study.get_absolute_url()}quality/?all"
    assert not re.search(r"\d min\b", as_owner.get(url).text)
    studies.unblind(study)
    assert re.search(r"\d min\b", as_owner.get(url).text)
