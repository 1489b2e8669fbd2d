"""Item-to-item tables, as people save them."""

import pandas as pd
import pytest

from blindtaste.core.errors import Refusal
from blindtaste.core.file_settings import FileSettings
from blindtaste.core.tables.sources import Source
from surveys.readers.similar import read_similar

KNOWN = pd.Series(["11", "25", "37", "48", "ash", "elm"], dtype="str")
ROWS = "11,37,0.25\n11,25,0.5\n25,11,0.75\n"
SCORED = [("11", "25", 0.5), ("11", "37", 0.25), ("25", "11", 0.75)]
ORDERED = [("11", "25", 1), ("11", "37", 0.5), ("25", "11", 1)]
MATRIX = "11,1,0.5,0.25\n25,0.75,1,\n37,,,1\n"


def read(content, **settings):
    data = content if isinstance(content, bytes) else content.encode()
    return read_similar(Source("near.csv", data, FileSettings(**settings)), KNOWN)


def pairs(content, **settings):
    return list(read(content, **settings).frame.itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "header",
    [
        "item_id,similar_id,score",
        "item_id,similar_item_id,score",
        "item,other,similarity",
        "item,neighbor,similarity",
        "item_a,item_b,cosine",
        "item1,item2,sim",
        "source,target,weight",
        "movieId,movieId,score",
        "movieId,movieId.1,score",
        "movieId_x,movieId_y,jaccard",
        "seed_id,item_id,score",
        "query_id,item_id,score",
        "target_item,similar_item,sim_score",
        "a,b,value",
        "物品,相似物品,相似度",
    ],
)
def test_the_first_item_leads_to_the_second(header):
    assert pairs(f"{header}\n{ROWS}") == SCORED


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        ROWS.replace(",", "\t"),
        "11,25,1,0.5\n11,37,2,0.25\n25,11,1,0.75\n",
        "similar_item,item,score\n25,11,0.5\n37,11,0.25\n11,25,0.75\n",
        ",item,other,rank,score\n0,11,25,1,0.5\n1,11,37,2,0.25\n2,25,11,1,0.75\n",
        "id,title,other_id,other_title,score\n11,A,25,B,0.5\n11,A,37,C,0.25\n25,B,11,A,0.75\n",
        "item,other,score\n11,25.0,0.5\n11,37.0,0.25\n25,11.0,0.75\n",
        "item;other;score\n11;25;0,5\n11;37;0,25\n25;11;0,75\n",
        'item_id,ids,scores\n11,"[11, 25, 37]","[1.0, 0.5, 0.25]"\n25,[11],[0.75]\n',
        '{"11": {"25": 0.5, "37": 0.25}, "25": {"11": 0.75}}',
        f",11,25,37\n{MATRIX}",
        f"movieId,11,25,37\n{MATRIX}",
        '"11" "25" "37"\n"11" 1 0.5 0.25\n"25" 0.75 1 NA\n"37" NA NA 1\n',
        f"item,other,score\n{ROWS}25,-1,-3.4028235e+38\n37,11,\n",
    ],
)
def test_other_shapes_with_scores(content):
    assert pairs(content) == SCORED


def test_a_matrix_whose_ids_are_the_columns_numbers():
    source = Source("near.csv", b",1,2\n1,1,0.5\n2,0.25,1\n")
    frame = read_similar(source, pd.Series(["1", "2"], dtype="str")).frame
    assert frame.to_numpy().tolist() == [["1", "2", 0.5], ["2", "1", 0.25]]


def test_a_matrix_in_parquet():
    ids = ["11", "25", "37"]
    matrix = pd.DataFrame([[1, 0.5, 0.25], [0.75, 1, None], [None, None, 1]], ids, ids)
    assert pairs(matrix.to_parquet()) == SCORED


@pytest.mark.parametrize(
    "content",
    [
        "item,other,rank\n11,37,2\n11,25,1\n25,11,1\n",
        "item,other,rank\n11,11,0\n11,37,2\n11,25,1\n25,11,1\n",
        "item,other,distance\n11,37,0.9\n11,25,0.1\n25,11,0.1\n",
        "item,other,score\n11,37,-9\n11,25,-1\n25,11,-1\n",
        "item,other\n11,25\n11,37\n25,11\n",
        "11,25\n11,37\n25,11\n",
        "11,25,1\n11,37,2\n25,11,1\n",
        "item,similar_1,similar_2\n11,25,37\n25,11,\n",
        "item,neighbours\n11,25 37\n25,11 25\n",
        '{"11": [25, 37], "25": [11]}',
    ],
)
def test_an_order_counts_as_one_over_the_place(content):
    assert pairs(content) == ORDERED


def test_a_first_row_of_ids_that_are_words_is_no_header():
    assert pairs("ash,elm\nelm,ash\n") == [("ash", "elm", 1), ("elm", "ash", 1)]


def test_the_account_names_each_row_that_is_left_out():
    account = read(f"item,other,score\n{ROWS}11,11,1\n11,25,0.5\n37,11,NaN\n").account
    assert {reason: list(rows) for reason, rows in account.left_out.items()} == {
        "an item beside itself": [5],
        "repeats an earlier row": [6],
        "no score": [7],
    }


def test_half_of_a_matrix_is_read_as_it_is_and_doubted():
    table = read("a,b,score\n11,25,0.5\n11,37,0.2\n25,37,0.1\n")
    assert len(table) == 3
    assert "no pair in both directions" in table.account.doubts[0]


def test_columns_can_be_chosen():
    content = "x,y,z\n25,11,0.5\n37,11,0.25\n11,25,0.75\n"
    assert pairs(content, columns={"item_id": "y", "similar_id": "x", "score": "z"}) == SCORED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"item,other,score\n{ROWS}11,99,1\n", "row 5: item “99” is not in the catalogue"),
        (f"item,other,score\n{ROWS}11,25,0.1\n", "row 5: “25” is this item's neighbour"),
        (f"item,other,score\n{ROWS}11,48,high\n", "row 5: “score” must be a number"),
        (f"item,other,score\n{ROWS}11,48,inf\n", "row 5: “score” must be a number"),
        (f"user_id,item_id,score\n{ROWS}", "no column “similar_id”"),
        (f"x,y,z\n{ROWS}", "no column “item_id”"),
        ("item,other,score\n11,11,1\n", "no pair of two different items"),
        ("item,other,score\n", "a header but no rows"),
        ("", "is empty"),
    ],
)
def test_refusals(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_a_score_that_grows_with_the_rank_gives_way_to_it():
    content = "item_id,similar_id,rank,score\n11,25,1,0.1\n11,37,2,2\n25,11,1,0.1\n"
    assert pairs(content) == ORDERED
    assert "like a distance" in read(content).account.doubts[0]


def test_two_models_in_one_table_are_refused():
    with pytest.raises(Refusal, match="several models in “Model”"):
        read("Model,item_id,similar_id,score\nknn,11,25,0.5\nals,11,37,9\n")


def test_a_matrix_of_distances_is_doubted():
    distances = read(",11,25,37\n11,0,0.1,0.9\n25,0.1,0,0.5\n37,0.9,0.5,0\n")
    assert "If these are distances" in distances.account.doubts[0]
    assert read(f",11,25,37\n{MATRIX}").account.doubts == []
