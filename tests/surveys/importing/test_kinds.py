"""The admin, the commands and the study file all go by the registry of kinds."""

import pytest

from blindtaste.core.models import Job
from surveys.importing.kinds import KINDS, PER_USER
from surveys.importing.studyfile.writing import study_yaml
from tests.support.admin import read_files
from tests.support.media import picture

RATINGS = "user_id,item_id,rating\nu001,100,4\n"
TABLES = {
    "catalogue": "item_id,title\n100,One\n",
    "panel": "user_id,gender\nu001,F\nu002,M\n",
    "population": "variable,category,count\ngender,F,1\ngender,M,1\n",
    "vouchers": "code\nABC\n",
    "history": RATINGS,
    "holdout": RATINGS,
    "predictions": "algorithm,user_id,item_id,prediction\nalpha-mf,u001,100,3\n",
    "outcomes": "user_id,algorithm,clicks\nu001,alpha-mf,2\n",
}
KINDS_WITH_A_KEY = [kind.name for kind in KINDS.values() if kind.key]


def example_file(studies, kind):
    if kind in {"media", "logo"}:
        path = studies.folder / "new.png"
        path.write_bytes(picture())
        return path
    path = studies.folder / "new.csv"
    path.write_text(TABLES[kind])
    return path


def test_the_files_about_users_are_known_as_such():
    assert set(PER_USER) >= {"history", "holdout", "predictions", "outcomes"}


@pytest.mark.parametrize("kind", KINDS_WITH_A_KEY)
def test_a_file_that_the_command_adds_is_named_under_its_key(studies, kind):
    study = studies.draft()
    path = example_file(studies, kind)
    studies.command("add_file", study.slug, kind, path)
    study.refresh_from_db()
    key = KINDS[kind].key.rpartition(".")[2]
    assert f"{key}: {path.name}\n" in study_yaml(study)


def test_an_uploads_job_stores_its_datasets_and_previews(studies, owner, as_owner):
    study = studies.draft(owner)
    url = f"{study.get_absolute_url()}files/vouchers/"
    read_files(as_owner, url, example_file(studies, "vouchers"))
    result = Job.objects.get(name="read-study-files").result
    assert len(result["datasets"]) == 1
    (preview,) = result["previews"]
    assert preview["name"] == "new.csv"
    assert preview["rows"] == [["ABC"]]
    assert preview["summary"] == "Rows: 1 read, 1 kept."
