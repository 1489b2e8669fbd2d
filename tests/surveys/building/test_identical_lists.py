"""The warning about algorithms whose lists are the same for everyone."""

import pytest

from blindtaste.core.jobs import ledger
from surveys.building import identical_lists, readiness
from surveys.design.blueprint import Blueprint

WARNING = "These algorithms have the same lists for everyone: alpha-mf, beta-knn. Unless"
PERSONAL = "user_id,item_id\nu000,100\nu000,101\nu001,102\nu001,103\n"
SHARED = "item_id\n100\n101\n"
TITLED = "title\nHeat\nAlien\n"
EXPLAINED = "item_id,explanation\n100,For you\n101,For you\n"


def draft_of(studies, first, second, owner=None, **options):
    files = {"alpha-mf.csv": first, "beta-knn.csv": second}
    return studies.draft(owner, arms=2, people=0, files=files, **options)


@pytest.mark.parametrize(
    ("first", "second", "options", "same"),
    [
        (PERSONAL, PERSONAL, {}, True),
        (PERSONAL, "user_id,item_id\nu001,102\nu001,103\nu000,100\nu000,101\n", {}, True),
        (PERSONAL, PERSONAL + "u001,104\n", {"list_length": 2}, True),
        (PERSONAL, PERSONAL.replace("103", "104"), {}, False),
        (PERSONAL, PERSONAL.replace("103", "104"), {"list_length": 1}, True),
        (PERSONAL, PERSONAL.replace("103", "104"), {"list_length": 1, "rounds": 2}, False),
        (PERSONAL, PERSONAL + "u002,100\nu002,101\n", {}, False),
        (PERSONAL + "u002,100\nu002,101\n", PERSONAL, {}, False),
        (SHARED, SHARED, {}, True),
        (SHARED, "item_id\n101\n100\n", {}, False),
        (SHARED, PERSONAL, {}, False),
        (SHARED, "user_id,item_id\nu000,100\nu000,101\n", {}, True),
        (SHARED, EXPLAINED, {}, False),
        (EXPLAINED, EXPLAINED, {}, True),
        (TITLED, TITLED, {"catalogue": None}, True),
        (TITLED, "title\nAlien\nHeat\n", {"catalogue": None}, False),
    ],
)
def test_lists_are_compared_as_they_are_shown(studies, monkeypatch, first, second, options, same):
    monkeypatch.setattr(identical_lists, "LISTS_PER_BATCH", 1)
    found = identical_lists.warnings(Blueprint(draft_of(studies, first, second, **options)))
    assert [text.startswith(WARNING) for text in found] == ([True] if same else [])


def test_only_the_equal_ones_are_named_and_once(studies):
    files = {"a": "alpha-mf", "b": "beta-knn", "c": "alpha-mf", "d": "alpha-mf"}
    algorithms = [{"name": name, "lists": f"{file}.csv"} for name, file in files.items()]
    study = studies.draft(algorithms=[*algorithms, {"name": "e"}, {"name": "f"}])
    (warning,) = identical_lists.warnings(Blueprint(study))
    assert "everyone: a, c, d." in warning


def test_the_comparison_stops_at_the_first_difference(studies, monkeypatch):
    monkeypatch.setattr(identical_lists, "LISTS_PER_BATCH", 2)
    read = identical_lists.imported_lists
    batches = []

    def recorded(blueprint, user_ids, algorithms):
        batches.append(user_ids)
        return read(blueprint, user_ids, algorithms)

    monkeypatch.setattr(identical_lists, "imported_lists", recorded)
    assert identical_lists.warnings(Blueprint(studies.draft(arms=2, people=50))) == []
    assert batches == [{"u000", "u001"}]


def test_both_commands_warn_and_the_study_opens(studies):
    study = draft_of(studies, PERSONAL, PERSONAL)
    loaded = studies.command("load_study", studies.folder / "study.yaml")
    opened = studies.command("open_study", "s")
    for output in [loaded, opened]:
        assert f"Warning: {WARNING}" in output
        assert "blind" not in output
    study.refresh_from_db()
    assert study.is_running


def test_the_page_for_opening_warns(studies, owner, as_owner):
    study = draft_of(studies, PERSONAL, PERSONAL, owner)
    page = as_owner.get(f"{study.get_absolute_url()}open/")
    assert WARNING in page.text
    assert "break the blind" not in page.text


def test_the_page_leaves_large_files_to_a_job(studies, owner, as_owner, monkeypatch):
    monkeypatch.setattr(readiness, "ROWS_READ_AT_ONCE", 1)
    study = draft_of(studies, PERSONAL, PERSONAL, owner)
    url = f"{study.get_absolute_url()}open/"
    waiting = as_owner.get(url).text
    assert "still being compared" in waiting
    assert WARNING not in waiting
    ledger.run(readiness.checks_of(study).get().pk)
    assert WARNING in as_owner.get(url).text


@pytest.mark.parametrize(
    ("settings", "is_idle"),
    [({"explanations": False}, True), ({"layout": "list"}, True), ({"layout": "grid"}, False)],
)
def test_a_level_that_changes_nothing_is_named(studies, settings, is_idle):
    study = studies.draft(people=2, arms=2, factors={"look": {"usual": {}, "other": settings}})
    warning = "The levels “usual” and “other” of “look” would look the same."
    assert (warning in readiness.warnings_in_files(Blueprint(study))) == is_idle
