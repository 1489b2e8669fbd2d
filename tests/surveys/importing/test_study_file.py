import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset
from panels.models import Panel
from surveys.building import checks, copying, giveaways, lifecycle
from surveys.design.blueprint import Blueprint
from surveys.importing.studyfile import keys
from surveys.importing.studyfile.loading import load_study
from surveys.importing.studyfile.writing import study_folder, study_yaml
from surveys.models import Item, RankedList, Study
from tests.support.studies import LIKING, write_study

HEAD = "slug: s\nalgorithms: [{name: a, lists: alpha-mf.csv}, {name: b, lists: beta-knn.csv}]\n"


def nothing_imported():
    return not any(model.objects.exists() for model in [Study, Dataset, Item, RankedList, Panel])


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        (
            "gamma-pop.csv",
            "user_id,item_id,rank\nu1,300,1\nu1,301,second\n",
            "gamma-pop.csv, row 3: “rank” must be a number, not “second”",
        ),
        (
            "gamma-pop.csv",
            "user_id,item_id\nu1,300\n\nu1,999\n",
            "gamma-pop.csv, row 4: item “999” is not in the catalogue",
        ),
        (
            "gamma-pop.csv",
            "user_id,item_id\nu1,300\nu1,300\n",
            "gamma-pop.csv, row 3: item “300” appears twice",
        ),
        (
            "gamma-pop.csv",
            "user_id,item_id,rank\nu1,300,1\nu1,301,1\n",
            "gamma-pop.csv, row 3: rank 1 appears twice",
        ),
        ("gamma-pop.csv", "user_id,item_id\n,300\n", "gamma-pop.csv, row 2: “user_id” is empty"),
        (
            "gamma-pop.csv",
            "user_id,thing\nu1,300\n",
            "gamma-pop.csv has no column “item_id”. It has: user_id, thing",
        ),
        ("items.csv", "item_id,title\n1,A\n1,B\n", "items.csv, row 3: item_id “1” appears twice"),
        ("items.csv", "item_id,title\n1,Me, Myself\n", "items.csv, row 2: it has more cells"),
        (
            "items.csv",
            "item_id,title,image\n1,A,javascript:x\n",
            "items.csv, row 2: “javascript:x” is not an http",
        ),
        (
            "panel.csv",
            "user_id,email\nu1,a@example.org\nu2,nobody\n",
            "panel.csv, row 3: “nobody” is not an email",
        ),
        ("panel.csv", "user_id\nu1\nu1\n", "panel.csv, row 3: user_id “u1” appears twice"),
    ],
)
def test_a_broken_table_names_file_row_and_cause_and_imports_nothing(
    db, tmp_path, file, text, message
):
    with pytest.raises(CommandError) as error:
        call_command("load_study", write_study(tmp_path, files={file: text}))
    assert message in str(error.value)
    assert nothing_imported()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("desing: within", "line 3: unknown key “desing”. Did you mean: design?"),
        ("strata: [age]", "unknown key “strata”. Did you mean: sample: {strata: …}?"),
        ("sample: {rake: [age]}", "Did you mean: weighting: {rake: …}, rate?"),
        ("design: both", "line 3: design: “both” is not one of: within, between, side-by-side"),
        ("sample:\n  size: many", "line 4: sample.size: “many” value must be an integer"),
        ("sample: {sise: 3}", "line 3: sample: unknown key “sise”"),
        ("slug: t", "line 3: “slug” is given twice"),
        ("double_blind: maybe", "line 3: double_blind: expected true or false"),
        ("constructs: [novelty, joy]", "line 3: constructs: “joy” is not in the bank"),
        (
            "constructs: [novelty]\nprimary: trust",
            "line 4: primary: “trust” is not one of: novelty",
        ),
        ("scale: agree-9", "line 3: scale: There is no scale “agree-9”"),
        ("scales: [{name: one, labels: [only]}]", "line 3: scales: A scale needs 2 to 11 points"),
        (
            "questions:\n- {code: a, text: A}\n- {code: a, text: B}",
            "line 5: questions: The code “a” is used twice",
        ),
        (
            "questions:\n- {code: a, text: A, show_if: {b: 1}}",
            "line 4: questions: “b” must be an earlier question",
        ),
        ("catalogue: nowhere.csv", "line 3: catalogue: "),
        ("title: [unclosed", "line 3: expected ','"),
        pytest.param("title: " + "[" * 5000, "nested more than 20 levels", id="deep"),
        ("title: &a x\nquestions: [" + "*a," * 200 + "]", "more than 100 YAML aliases"),
        ("#" * 2**21, "larger than the limit of 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_study_file_names_line_and_cause(db, tmp_path, text, message):
    path = write_study(tmp_path)
    path.write_text(HEAD + text)
    with pytest.raises(Refusal) as error:
        load_study(path)
    assert message in str(error.value)
    assert nothing_imported()


VALUES = st.recursive(
    st.sampled_from(
        [
            "",
            "0",
            "-1",
            "1e999",
            "nan",
            "9" * 30,
            "yes",
            "age",
            "items.csv",
            "novelty",
            "2027-02-30",
            "a: b",
            "\0",
            "1..",
            ".",
        ]
    ),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from([*keys.QUESTION, "name", "questions", "labels", "age"]),
            inner,
            max_size=4,
        )
    ),
    max_leaves=8,
)


@settings(max_examples=150)
@given(st.sampled_from([*keys.SETTINGS, *keys.FILES, *keys.PARTS]), VALUES)
def test_no_study_file_gives_a_traceback(db, tmp_path, key, value):
    section, _dot, name = key.rpartition(".")
    content = {section: {name: value}} if section else {name: value}
    try:
        study = load_study(write_study(tmp_path, people=3, **content))
        lifecycle.open_study(study)
        assert study.state == "open"
    except Refusal as refusal:
        assert str(refusal)
    Study.objects.all().delete()


def test_loading_again_updates_the_draft_and_a_failed_load_leaves_it_whole(
    studies, django_capture_on_commit_callbacks
):
    first = studies.draft()
    with django_capture_on_commit_callbacks(execute=True):
        study = studies.draft(title="New", arms=2)
    assert study.pk == first.pk
    assert study.seed == first.seed
    assert str(study) == "New"
    assert study.algorithms.count() == 2
    assert Panel.objects.count() == 1
    assert Dataset.objects.count() == 4
    assert RankedList.objects.count() == 24
    before = study_yaml(study)
    with pytest.raises(Refusal):
        studies.draft(title="Broken", constructs=["joy"])
    assert study_yaml(Study.objects.get()) == before
    assert Dataset.objects.count() == 4


def test_an_open_study_is_frozen_and_offers_a_copy(studies):
    study = studies.open()
    with pytest.raises(Refusal, match="Make a copy"):
        studies.draft()
    copy = copying.copy(study, None)
    assert copy.is_draft
    assert copy.token != study.token
    assert not copy.participations.exists()
    assert not set(copy.conditions.values_list("code")) & set(study.conditions.values_list("code"))
    assert study_yaml(copy) == study_yaml(study).replace("slug: s", "slug: s-copy")


def test_yes_and_no_stay_words_and_ids_stay_text(studies):
    study = studies.draft(questions=[{"code": "007", "text": "No", "choices": ["Yes", "No"]}])
    assert Blueprint(study).questions["007"].codes == ["Yes", "No"]


def test_a_downloaded_study_loads_as_the_same_study(studies, tmp_path):
    screening = {
        "code": "age_group",
        "place": "before",
        "text": {"en": "Age?", "de": "Alter?"},
        "choices": ["18-29", "30+"],
    }
    study = studies.draft(
        people=0,
        languages=["en", "de"],
        template="one-pair",
        constructs=["trust", LIKING, {"name": "novelty", "scale": "three"}],
        scales=[{"name": "three", "labels": ["No", "Maybe", "Yes"], "start": 0}],
        questions=[
            screening,
            "attention",
            {"code": "e", "text": "E", "type": "two-ended", "choices": ["dull", "fun"]},
        ],
        quotas={"age_group=18-29": 5},
        composite={"trust": 2, "liking": -1},
        reward={"amount": "1.50", "currency": "GBP"},
        fieldwork={
            "closes_at": "2099-01-01 12:00",
            "platform": "prolific",
            "exits": {"complete": "C0DE"},
        },
    )
    original = dict(study_folder(study, True))
    for name, chunks in original.items():
        (tmp_path / "out" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "out" / name).write_bytes(b"".join(chunks))
    again = load_study(tmp_path / "out/study.yaml")
    assert dict(study_folder(again, True)) == original
    assert checks.problems(Blueprint(again)) == []


def test_opening_needs_a_full_list_from_every_algorithm_for_everyone_sampled(studies):
    short = "user_id,item_id\n"
    for person in range(11):  # the twelfth has no list
        length = 2 if person == 4 else 4
        short += "".join(f"u{person:03},{300 + rank}\n" for rank in range(length))
    study = studies.draft(files={"gamma-pop.csv": short})
    with pytest.raises(
        Refusal,
        match=r"gamma-pop\.csv: “gamma-pop” has . of 4 items .* "
        r"2 sampled people lack a full list: u0",
    ):
        lifecycle.open_study(study)
    assert Study.objects.get().is_draft
    assert not study.participations.exists()
    study = studies.open(files={"gamma-pop.csv": short}, sample={"only_with_lists": True})
    assert len(studies.links(study)) == 10


def test_opening_needs_every_item_to_be_known(studies):
    with pytest.raises(Refusal, match="Add a catalogue"):
        studies.open(catalogue=None)


def test_titled_lists_that_reuse_ids_for_different_items_cannot_open(studies):
    files = {
        "alpha-mf.csv": "id,title\n1,Emma\n2,Dracula\n",
        "beta-knn.csv": "id,title\n1,Candide\n2,Dracula\n",
    }
    with pytest.raises(Refusal, match="different titles to the same ids: 1"):
        studies.open(people=0, arms=2, catalogue=None, files=files)


def test_without_a_panel_the_users_in_the_lists_are_invited(studies):
    assert len(studies.links(studies.open(panel=None))) == 12


def test_content_that_gives_an_algorithm_away_is_flagged_before_opening(studies):
    items = "item_id,title,image\n"
    for item in range(100, 400):
        image = "https://example.org/i.png" if item < 200 else ""
        items += f"{item},T{item},{image}\n"
    lists = "item_id,explanation\n200,Chosen by Beta-KNN\n201,\n202,\n"
    study = studies.draft(people=0, files={"items.csv": items, "beta-knn.csv": lists})
    warnings = " ".join(giveaways.warnings(Blueprint(study)))
    assert "name an algorithm: Beta-KNN" in warnings
    assert "alpha-mf 100%" in warnings
    assert "beta-knn 3" in warnings
    assert giveaways.warnings(Blueprint(studies.draft(people=0))) == []


def test_an_arm_that_draws_a_code_in_use_gets_another(studies):
    study = studies.draft()
    first = study.conditions.first()
    study.conditions.create(algorithm=first.algorithm, code=first.code)
    assert len(set(study.conditions.values_list("code", flat=True))) == 4


def test_a_key_that_is_like_no_other_gets_three_names(db, tmp_path):
    path = write_study(tmp_path)
    path.write_text("slug: s\nalgorithms: [a.csv]\nmy_own_idea: 1\n", encoding="utf-8")
    with pytest.raises(CommandError) as error:
        call_command("load_study", path)
    suggested = str(error.value).partition("Did you mean: ")[2]
    assert len(suggested.split(", ")) == 3


def test_a_dry_run_refuses_what_loading_would(db, tmp_path):
    with pytest.raises(CommandError, match="is not in the bank"):
        call_command("load_study", write_study(tmp_path, constructs=["joy"]), dry_run=True)
    call_command("load_study", write_study(tmp_path), dry_run=True)
    assert nothing_imported()


def test_a_language_with_no_standard_texts_is_warned_of(db, tmp_path, capsys):
    call_command("load_study", write_study(tmp_path, language="cn"))
    assert "no buttons or standard texts in “cn”" in capsys.readouterr().err
