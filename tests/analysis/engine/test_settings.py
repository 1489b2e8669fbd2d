"""analysis.json: what it may hold, and that it is written back as it was."""

import json

import pytest

from analysis.engine.facts import Facts
from analysis.engine.inputs import Settings
from analysis.engine.results import Results
from blindtaste.core.errors import Refusal
from blindtaste.core.tables.sources import Source


def read(folder, entries):
    path = folder / "analysis.json"
    path.write_text(json.dumps(entries))
    return Settings.from_json(Source.from_path(path))


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("weights", "age"),
        ("strata", ["age"]),
        ("rake", "age"),
        ("algorithms", [1, 2]),
        ("composite", {"liking": "2"}),
        ("better", {"liking": "more"}),
        ("watched_alpha", 1),
        ("watched_alpha", "0.05"),
        ("watched_alpha", float("nan")),
        ("study", None),
    ],
)
def test_the_first_faulty_key_is_named(tmp_path, key, value):
    with pytest.raises(Refusal, match=f"“{key}” is not a setting, or has the wrong form"):
        read(tmp_path, {key: value, "primary": 1})


def test_a_fact_from_a_later_release_is_passed_over(tmp_path):
    settings = read(tmp_path, {"study": {"title": "A study", "weather": "fine"}})
    assert settings.study == Facts(title="A study")


@pytest.mark.parametrize("facts", [{}, {"title": "A study", "shown": 2, "closed": None}])
def test_storing_adds_no_facts_and_changes_no_numbers(tmp_path, facts):
    settings = read(tmp_path, {"composite": {"liking": 2, "trust": 0.5}, "study": facts})
    stored = json.dumps(Results(settings=settings).to_stored())
    written = Results.from_stored(json.loads(stored)).settings.to_json()
    assert json.loads(written)["study"] == facts
    assert '"liking": 2,' in written


def test_a_faulty_fact_is_named():
    source = Source("analysis.json", b'{"study": {"title": null}}')
    with pytest.raises(Refusal, match=r"“study\.title” is not a setting"):
        Settings.from_json(source)
