import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from panels.crowds import hide_in_crowds
from tests.support.admin import read_files, submit
from tests.support.studies import database_text
from tests.support.visitor import Visitor

PEOPLE = range(60)
COLUMNS = {
    "user_id": [f"u{n:03}" for n in PEOPLE],
    "Full name": [f"Name {n}" for n in PEOPLE],
    "Mobile": [13800138000 + 7919 * n for n in PEOPLE],
    "student": [20230000 + 13 * n for n in PEOPLE],
    "Handy": [f"0{30 + 7**n % 10**7}" for n in range(8, 68)],
    "cell": [15100000000 + 31 * n if n % 4 else "none" for n in PEOPLE],
    "surname": ["刘王"[n % 2] for n in PEOPLE],
    "crm_id": [9000 + n for n in PEOPLE],
    "contact": [f"alt{n % 2}@example.org" for n in PEOPLE],
    "street": [f"Street {n // 2}" for n in PEOPLE],
    "status": ["diverse" if n == 1 else "ab"[n % 2] for n in PEOPLE],
    "weight": [n % 3 for n in PEOPLE],
    "spend": [round(1.17**n, 2) for n in PEOPLE],
}
PANEL = {"panel.csv": pd.DataFrame(COLUMNS).to_csv(index=False)}


def exported_person(studies, study):
    Visitor(studies.links(study)[1]).finish()
    person = studies.export(study)["participants"].iloc[0]
    end_of_attributes = person.index.get_loc("included")
    return person.iloc[1:end_of_attributes].to_dict()


def test_by_default_only_large_groups_and_bands_travel_with_the_answers(studies):
    study = studies.draft(people=60, files=PANEL)
    said = studies.command("load_study", studies.folder / "study.yaml")
    said += studies.command("open_study", "s")
    identifying = "Full name, Mobile, student, Handy, cell, surname, crm_id, contact"
    assert f"identify people: {identifying}." in said
    assert "single people out: street." in said
    assert "“other”: status, spend." in said
    study.refresh_from_db()
    assert exported_person(studies, study) == {
        "panel_status": "other",
        "panel_weight": 1,
        "spend": "<23.11",
    }
    assert "13800138000" not in database_text()


def test_columns_that_the_study_uses_or_names_stay_as_they_are(studies):
    options = {"attributes": ["Student", "street"], "weighting": {"importance": "spend"}}
    study = studies.open(people=60, files=PANEL, **options)
    person = exported_person(studies, study)
    assert person["Student"] == 20230013
    assert person["street"] == "Street 0"
    assert person["spend"] == 1.17


def test_the_admin_can_keep_and_export_a_column_too(studies, owner, as_owner):
    study = studies.draft(owner, people=60, files=PANEL)
    home = study.get_absolute_url()
    with (studies.folder / "panel.csv").open("rb") as file:
        upload = {"files": file, "keep": "student, crm_id"}
        review = as_owner.post(f"{home}files/panel/", upload).url
    page = submit(as_owner, review).text
    assert "Left out of the study, because they could single people out: student, crm_id" in page
    submit(as_owner, f"{home}sample/", attributes=["student"])
    submit(as_owner, f"{home}open/")
    study.refresh_from_db()
    assert exported_person(studies, study)["student"] == 20230013


def test_repeated_uploads_of_a_panel_can_be_told_apart(studies, owner, as_owner):
    study = studies.draft(owner)
    address = f"{study.get_absolute_url()}files/panel/"
    for _upload in range(2):
        page = read_files(as_owner, address, studies.folder / "panel.csv").send()
    for number in ["", "(2) ", "(3) "]:
        assert f"s: panel.csv {number}(12 people, 20" in page.text


ROW = st.tuples(st.sampled_from("ab"), st.sampled_from("aaabbc"), st.integers(0, 40).map(str))


@given(st.lists(ROW, max_size=80))
def test_everyone_ends_in_a_crowd_of_five_and_no_value_is_falsified(rows):
    people = pd.DataFrame(rows, columns=["one", "two", "number"], dtype="str")
    hidden, crowds = hide_in_crowds(people, pd.Series(0, people.index))
    assert (hidden.value_counts() >= min(5, len(rows))).all()
    assert crowds.nunique() == len(hidden.drop_duplicates())
    true_or_withheld = (hidden == people) | (hidden == "withheld")
    assert true_or_withheld[["one", "two"]].all(axis=None)
