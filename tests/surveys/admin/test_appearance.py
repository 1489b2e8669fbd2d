"""The page on which a researcher sets the look of the lists."""

import re

import pytest
from PIL import Image

from blindtaste.core.errors import Refusal
from surveys.building import lifecycle
from surveys.importing.studyfile.loading import load_study
from surveys.importing.studyfile.writing import study_yaml
from tests.support.admin import Form, submit, upload
from tests.support.studies import write_study


@pytest.fixture
def study(studies, owner):
    return studies.draft(owner, people=0, arms=2)


def address(study):
    return f"{study.get_absolute_url()}appearance/"


def saved(client, study, **changes):
    form = Form(client, address(study))
    assert client.post(form.url, form.values | changes).status_code == 302
    study.refresh_from_db()
    return study


def test_saving_the_page_as_it_is_changes_nothing(study, as_owner):
    before = study_yaml(study)
    assert study_yaml(saved(as_owner, study)) == before


def test_settings_from_a_file_come_back_as_they_were(studies, owner, as_owner):
    settings = {"layout": "list", "show": ["b", "a"], "choose": [0, 2], "colour": "#0f766e"}
    study = studies.draft(owner, people=0, explanations=False, **settings)
    before = study_yaml(study)
    assert "Saved." in submit(as_owner, address(study)).text
    study.refresh_from_db()
    assert study_yaml(study) == before


def test_a_layout_and_limits_are_stored(study, as_owner):
    saved(as_owner, study, layout="grid", choose_least=1, choose_most=3)
    assert (study.layout, study.choose) == ("grid", [1, 3])


def test_the_catalogues_further_columns_are_offered(studies, owner, as_owner):
    items = "".join(f"{key},Title {key},G,{key}.99\n" for key in range(100, 400))
    study = studies.draft(owner, files={"items.csv": f"item_id,title,genres,price\n{items}"})
    assert re.findall(r'name="show" value="(\w+)"', as_owner.get(address(study)).text) == ["price"]


def test_a_pattern_is_stored_under_its_part(study, as_owner):
    saved(as_owner, study, patterns_link="https://example.org/{item_id}")
    assert study.patterns == {"link": "https://example.org/{item_id}"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"choose_least": 3, "choose_most": 1}, "The least is above the most."),
        ({"choose_most": 2}, "Give both numbers."),
        ({"patterns_link": "https://example.org/"}, "name in braces"),
        ({"colour": "teal"}, "Give a colour such as"),
    ],
)
def test_a_bad_value_is_explained(study, as_owner, changes, cause):
    assert cause in as_owner.post(address(study), changes).text


@pytest.mark.parametrize(
    ("changes", "colour"),
    [
        ({"colour": "AA0000"}, "#aa0000"),
        ({"colour_picked": "#00aa00"}, "#00aa00"),
        ({"colour": "#aa0000", "colour_picked": "#00aa00"}, "#aa0000"),
        ({"colour": ""}, ""),
    ],
)
def test_a_colour_is_typed_picked_or_cleared(study, as_owner, changes, colour):
    saved(as_owner, study, colour="#0f766e")
    assert saved(as_owner, study, **changes).colour == colour


def test_uploaded_media_are_counted_on_the_page(study, as_owner, tmp_path):
    posters = [tmp_path / "100.png", tmp_path / "101.png"]
    for poster in posters:
        Image.new("RGB", (20, 30)).save(poster)
    upload(as_owner, f"{study.get_absolute_url()}files/media/", *posters)
    assert "Files: 2, from" in as_owner.get(address(study)).text


def test_the_page_says_what_stands_in_the_way_of_opening(study, as_owner):
    saved(as_owner, study, choose_least=9, choose_most=9)
    assert "a page offers only 4" in as_owner.get(address(study)).text


def test_a_stale_page_overwrites_nothing(study, as_owner):
    stale = Form(as_owner, address(study))
    saved(as_owner, study, choose_least=1, choose_most=1)
    assert "Nothing was saved" in stale.send().text
    study.refresh_from_db()
    assert study.choose == [1, 1]


def test_an_opened_study_shows_its_settings_and_keeps_them(study, as_owner):
    stale = Form(as_owner, address(study))
    lifecycle.open_study(study)
    assert "is frozen" in stale.send(layout="grid").text
    assert ">Save<" not in as_owner.get(address(study)).text
    study.refresh_from_db()
    assert study.layout == "list"


def test_the_home_page_has_a_row_only_for_what_is_set(studies, study, owner, as_owner):
    simple = studies.open(owner, slug="simple", people=0)
    assert "<h3>Appearance" not in as_owner.get(simple.get_absolute_url()).text
    saved(as_owner, study, layout="grid", choose_least=1, choose_most=3)
    assert "A grid of posters · Choose 1 to 3" in as_owner.get(study.get_absolute_url()).text


def with_line(folder, line):
    file = write_study(folder, people=0)
    file.write_text(f"{line}\n{file.read_text()}")
    return file


def test_a_colour_that_yaml_takes_for_a_comment_is_refused(db, tmp_path):
    with pytest.raises(Refusal, match="line 1: colour: YAML reads #0f766e as a comment"):
        load_study(with_line(tmp_path, "colour: #0f766e"))


@pytest.mark.parametrize(
    ("line", "colour"), [("colour: 001122  #navy", "#001122"), ("colour: # none yet", "")]
)
def test_a_colour_needs_no_hash_and_may_have_a_comment(db, tmp_path, line, colour):
    assert load_study(with_line(tmp_path, line)).colour == colour
