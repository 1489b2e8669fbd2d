"""The manual's examples of study files must load."""

import re

import pytest
import yaml

from tests.support.files import workbook_of
from tests.support.media import picture, zipped
from tests.support.services import ROOT

EXAMPLES = [
    (page.name, text)
    for page in sorted((ROOT / "docs").glob("*.md"))
    for text in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)
]
PAIRS = "user_id,item_id,algorithm,prediction\n1,100,als,3\n"
FILES = {
    "logo.png": picture(),
    "media.zip": zipped({"100.png": picture()}),
    "movies.csv": "item_id,title\n100,One\n101,Two\n",
    **dict.fromkeys(["history.csv", "holdout.csv", "predicted.csv"], PAIRS),
    **dict.fromkeys(
        ["panel.csv", "users.csv"], "user_id,activity,joined,variant\n1,light,early,als\n"
    ),
    **dict.fromkeys(
        ["lists/als.csv", "lists/item-knn.csv", "als.csv", "als-mixed.csv"], "item_id\n100\n"
    ),
    **dict.fromkeys(["knn.csv", "als-neighbours.csv"], "item_id,similar_id\n100,101\n"),
    "films.csv": "Numer,Nazwa\n100,Miś\n".encode("cp1250"),
    "recs.xlsx": workbook_of(May="item_id,score\n100,1\n", knn="item_id\n100\n"),
    "outcomes.csv": "user_id,algorithm,clicks\n1,als,2\n",
    "population.csv": "variable,category,count\ngender,Woman,1\n",
}


@pytest.mark.parametrize(("page", "text"), EXAMPLES, ids=[page for page, _text in EXAMPLES])
def test_an_example_loads(studies, page, text):
    (studies.folder / "lists").mkdir()
    content = {"algorithms": [{"name": "als"}, {"name": "knn"}]} | yaml.safe_load(text)
    study = studies.draft(people=0, files=FILES, **content)
    assert study.algorithms.count() == len(content["algorithms"])
