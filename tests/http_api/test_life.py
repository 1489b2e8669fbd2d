"""A study's whole life through the Python client."""

import pandas as pd
import pytest

from blindtaste.client import ApiError, Refusal
from blindtaste.core.models import Dataset, User
from surveys.models import Study
from tests.support.api import client_with, token_of
from tests.support.jobs import run_jobs
from tests.support.series import complete
from tests.support.studies import LIKING, write_study

USERS = [f"u{number}" for number in range(12)]
CATALOGUE = pd.DataFrame({"item_id": range(100, 300)}).assign(
    title=lambda items: "Title " + items["item_id"].astype(str)
)
STUDY = {
    "slug": "s",
    "title": "A study",
    "catalogue": "items.csv",
    "panel": "panel.parquet",
    "algorithms": [{"name": "a", "lists": "a.csv"}, {"name": "b", "lists": "b.csv"}],
    "constructs": [LIKING],
    "sample": {"size": 6, "target": 6},
}


def lists_of(users, first_item):
    rows = [(user, first_item + rank) for user in users for rank in range(3)]
    return pd.DataFrame(rows, columns=["user_id", "item_id"])


def tables(users=USERS):
    panel = pd.DataFrame({"email": [f"{user}@example.org" for user in USERS]}, USERS)
    return {
        "items.csv": CATALOGUE,
        "panel.parquet": panel.rename_axis("user_id"),
        "a.csv": lists_of(users, 100),
        "b.csv": lists_of(users, 200),
    }


def refusal_of(act, *arguments, **options):
    with pytest.raises(ApiError) as caught:
        act(*arguments, **options)
    return caught.value


@pytest.mark.parametrize("in_a_job", [False, True])
def test_from_data_frames_to_named_scores(api, monkeypatch, in_a_job):
    if in_a_job:
        monkeypatch.setattr("blindtaste.core.admin.uploads.READ_AT_ONCE_BYTES", 0)
        monkeypatch.setattr("surveys.building.readiness.ROWS_READ_AT_ONCE", 0)
    made = api.create(STUDY, tables())
    assert (made.study, api.status("s").state) == ("s", "draft")
    assert any(note.startswith("a.csv: ") for note in made.notes)

    assert api.open("s").invited == 6
    study = Study.objects.get()
    for user_id in api.links("s")["user_id"]:
        complete(study, user_id, [2, 4])
    status = api.close("s")
    assert (status.state, status.complete, status.blind) == ("closed", 6, True)
    assert api.table("s", "scores")["algorithm"].str.startswith("arm-").all()

    assert [arm.name for arm in api.unblind("s").arms] == ["a", "b"]
    scores = api.table("s", "scores").set_index("algorithm")["estimate"]
    assert scores.to_dict() == {"a": 2, "b": 4}
    log = api.log("s")
    assert set(log["user"]) == {"owner"}
    assert " ".join(log["action"]) == "opened exported closed read exported unblinded exported"


def test_a_wave_waits_for_its_lists_and_is_drawn_once(api):
    api.create(STUDY, tables())
    first_wave = api.sampled_ids("s")["user_id"].tolist()
    api.upload("s", "lists", lists_of(first_wave, 100), algorithm="a")
    api.open("s")
    assert sum(api.plan_top_up("s").counts.values()) == 0  # they have had no time to answer

    wave = api.plan_top_up("s", wait_hours=0)
    assert (wave.wave, wave.counts) == (2, {"all": 6})
    assert api.top_up("s", wave).waiting == 6
    assert "has been drawn already" in str(refusal_of(api.top_up, "s", wave))

    later = lists_of(api.sampled_ids("s")["user_id"], 100).set_axis(["who", "what"], axis=1)
    api.upload("s", "lists", later, algorithm="a", columns={"user_id": "who", "item_id": "what"})
    assert sorted(api.links("s")["user_id"]) == sorted(USERS)


def test_a_wave_must_be_the_next_and_name_strata_that_exist(api):
    api.create(STUDY, tables())
    api.open("s")
    wave = api.plan_top_up("s")
    skipping = wave.model_copy(update={"wave": 9, "counts": {"all": 1}})
    assert list(refusal_of(api.top_up, "s", skipping).fields) == ["wave"]
    unknown = wave.model_copy(update={"counts": {"vip": 1}})
    assert list(refusal_of(api.top_up, "s", unknown).fields) == ["counts.vip"]


def test_invitations_are_mailed_once(api, mail):
    api.create(STUDY, tables())
    api.open("s")
    assert api.mail("s", subject="Hello", per_minute=100_000) == 6
    assert refusal_of(api.mail, "s").status == 409
    run_jobs()
    assert [str(message["Subject"]) for message in mail.received] == ["Hello"] * 6


@pytest.mark.parametrize("in_a_job", [False, True])
def test_a_faulty_file_is_named_and_nothing_is_kept(api, monkeypatch, in_a_job):
    if in_a_job:
        monkeypatch.setattr("blindtaste.core.admin.uploads.READ_AT_ONCE_BYTES", 0)
    faulty = tables() | {"b.csv": lists_of(USERS, 200).assign(rank="first")}
    with pytest.raises(Refusal, match=r"b\.csv, row 2"):
        api.create(STUDY, faulty)
    assert not Study.objects.exists()
    assert not Dataset.objects.exists()


def test_a_second_create_replaces_a_draft_and_never_an_open_study_or_anothers(api):
    api.create(STUDY, tables())
    api.create(STUDY | {"title": "Better"}, tables())
    assert api.studies()["title"].tolist() == ["Better"]
    stranger = client_with(token_of(User.objects.create(username="stranger")))
    assert "is taken" in str(refusal_of(stranger.create, STUDY, tables()))
    api.open("s")
    assert refusal_of(api.open, "s").status == 409
    assert refusal_of(api.create, STUDY, tables()).status == 422
    assert api.status("s").invited == 6


def test_a_study_file_cannot_read_the_servers_disk(api, tmp_path):
    write_study(tmp_path)
    outside = STUDY | {"catalogue": str(tmp_path / "items.csv")}
    others = {name: table for name, table in tables().items() if name != "items.csv"}
    assert refusal_of(api.create, outside, others).status == 422


def test_what_could_break_the_blind_is_said_on_creating(api):
    telling = STUDY | {"title": "Is ALS better?"}
    telling["algorithms"] = [{"name": "ALS", "lists": "a.csv"}, {"name": "kNN", "lists": "b.csv"}]
    assert any("ALS" in warning for warning in api.create(telling, tables()).warnings)


def test_an_upload_names_its_faulty_field(api):
    api.create(STUDY, tables())
    upload = ("s", "catalogue", CATALOGUE)
    assert list(refusal_of(api.upload, *upload, encoding="klingon").fields) == ["settings"]
    assert list(refusal_of(api.upload, *upload, colums={}).fields) == ["settings.colums"]
    assert "Say whose" in str(refusal_of(api.upload, "s", "lists", lists_of(USERS, 100)))


def test_unblinding_a_series_must_be_confirmed(api):
    api.create(STUDY, tables())
    api.open("s")
    following = api.repeat("s", days=0)
    assert api.close("s").also_unblinds == [following.slug]
    assert following.slug in refusal_of(api.unblind, "s").fields["confirm"]
    assert api.status("s").blind
    assert not api.unblind("s", confirm=True).blind
    assert "repeated already" in str(refusal_of(api.repeat, "s"))
