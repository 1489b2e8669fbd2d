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
    return person.iloc[1 : list(person.index).index("included")].to_dict()


def test_by_default_only_large_groups_and_bands_travel_with_the_answers(studies):
    study = studies.draft(people=60, files=PANEL)
    said = studies.command("load_study", studies.folder / "study.yaml") + studies.command(
        "open_study", "s"
    )
    assert (
        "identify people: Full name, Mobile, student, Handy, cell, surname, crm_id, contact."
        in said
    )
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
    person = exported_person(studies, studies.open(people=60, files=PANEL, **options))
    assert (person["Student"], person["street"], person["spend"]) == (20230013, "Street 0", 1.17)


def test_the_admin_can_keep_and_export_a_column_too(studies, owner, as_owner):
    study = studies.draft(owner, people=60, files=PANEL)
    home = study.get_absolute_url()
    with (studies.folder / "panel.csv").open("rb") as file:
        review = as_owner.post(
            f"{home}files/panel/", {"files": file, "keep": "student, crm_id"}
        ).url
    assert (
        "Left out of the study, because they could single people out: student, crm_id"
        in submit(as_owner, review).text
    )
    submit(as_owner, f"{home}sample/", attributes=["student"])
    submit(as_owner, f"{home}open/")
    study.refresh_from_db()
    assert exported_person(studies, study)["student"] == 20230013


def test_repeated_uploads_of_a_panel_can_be_told_apart(studies, owner, as_owner):
    study = studies.draft(owner)
    for _upload in range(2):
        page = read_files(
            as_owner, f"{study.get_absolute_url()}files/panel/", studies.folder / "panel.csv"
        ).send()
    assert all(
        f"s: panel.csv {number}(12 people, 20" in page.text for number in ["", "(2) ", "(3) "]
    )


@given(
    st.lists(
        st.tuples(st.sampled_from("ab"), st.sampled_from("aaabbc"), st.integers(0, 40).map(str)),
        max_size=80,
    )
)
def test_everyone_ends_in_a_crowd_of_five_and_no_value_is_falsified(rows):
    people = pd.DataFrame(rows, columns=["one", "two", "number"], dtype="str")
    hidden, crowds = hide_in_crowds(people, pd.Series(0, people.index))
    assert (hidden.value_counts() >= min(5, len(rows))).all()
    assert crowds.nunique() == len(hidden.drop_duplicates())
    assert ((hidden == people) | (hidden == "withheld"))[["one", "two"]].all(axis=None)
