"""Each shape of file gives the lists that its author meant, or a refusal that asks."""

import pandas as pd
import pytest

from blindtaste.api import list_metrics
from blindtaste.core.errors import Refusal
from blindtaste.core.file_settings import SettingNeeded
from blindtaste.core.tables.reading import read_table
from surveys.readers import recommendations, user_data
from surveys.readers.catalogue import item_details, read_catalogue
from tests.support.files import lists_in, source_of, workbook_of

IDS = {"1": ["11", "12"], "2": ["13", "11"]}
SHAPES_OF_IDS = {
    "no header, with scores": "1\t12\t0.1\n1\t11\t0.9\n2\t13\t2\n2\t11\t1\n",
    "no header, with ranks": "1\t11\t1\n1\t12\t2\n2\t13\t1\n2\t11\t2\n",
    "no header, pairs": "1,11\n1,12\n2,13\n2,11\n",
    "no header, packed": "1\t11,12,\n2\t13,11,\n",
    "Mahout": "1\t[11:4.2,12:4.0]\n2\t[13:2.0,11:1.5]\n",
    "printed": "Top 2 for user 1: ['11', '12']\nTop 2 for user 2: ['13', '11']\n",
    "spaces": "user_id item_id score\n1 12 1\n1 11 2\n2 13 2\n2 11 1\n",
    "numbers for headers": "user,0,1,2\n1,11,12,\n2,13,11,nan\n",
    "with scores": "user,item_1,score_1,item_2,score_2\n1,11,.9,12,.8\n2,13,.9,11,.1\n",
    "ordinals": "Kunde,1st Recommendation,2nd Recommendation\n1,11,12\n2,13,11\n",
    "numpy": 'id,recommendations\n1,"[np.int64(11), np.int64(12)]"\n2,[13 11]\n',
    "tuples": 'user,recs\n1,"[(11, 0.1), (12, 0.4)]"\n2,"[(0.9, 13), (0.8, 11)]"\n',
    "Spark's rows": (
        'user,recs\n1,"[Row(movieId=11, rating=4.9), Row(movieId=12, rating=4.1)]"\n'
        '2,"[Row(movieId=13, rating=4.9), Row(movieId=11, rating=4.1)]"\n'
    ),
    "a misspelt header": 'user_id,recomendations\n1,"[11, 12]"\n2,"[13, 11]"\n',
    "a user's name beside them": "user,name,recommendations\n1,Ann Lee,11 12\n2,Bo,13 11\n",
    "a competition's": "customer_id,prediction\n1,11 12\n2,13 11\n",
    "a repeat within a row": "user,recs\n1,11 12 11\n2,13 11\n",
    "a list with no scores": "user,item,score\n1,12,1\n1,11,2\n2,13,\n2,11,\n",
    "the only other column": "user,medicine,rank\n1,11,1\n1,12,2\n2,13,1\n2,11,2\n",
    "pairs of a place and an item": 'user,recs\n1,"[(1, 11), (2, 12)]"\n2,"[(1, 13), (2, 11)]"\n',
    "a batch of one list": 'user,recs\n1,"[[11, 12]]"\n2,"[[13, 11]]"\n',
    "maps from places": '{"1": {"0": 11, "1": 12}, "2": {"0": 13, "1": 11}}',
    "maps to places": '{"1": {"11": 1, "12": 2}, "2": {"13": 1, "11": 2}}',
    "floats where lists are short": "user,rec_1,rec_2,rec_3\n1,11,12.0,\n2,13,11.0,\n",
    "a name that is no title": "user,item,dataset_name\n1,11,ml\n1,12,ml\n2,13,ml\n2,11,ml\n",
    "R": 'user,recs\n1,"c(11, 12)"\n2,"c(13, 11)"\n',
    "R's row names": '"user"\t"item"\n"1"\t1\t11\n"2"\t1\t12\n"3"\t2\t13\n"4"\t2\t11\n',
    "R's spaces": '"user" "item"\n"1" 1 11\n"2" 1 12\n"3" 2 13\n"4" 2 11\n',
    "Spark's structs": 'user,recs\n1,"[{11, 4.9}, {12, 4.1}]"\n2,"[{13, 4.9}, {11, 4.1}]"\n',
    "no header, scored ids": "1\t11:0.9,12:0.8\n2\t13:0.9,11:0.8\n",
    "a database's footer": "user|item\n----+----\n1|11\n1|12\n2|13\n2|11\n(4 rows)\n",
    "bars": "user_id,items\n1,11|12\n2,13|11\n",
    "a user with no item": "user,rank,item\n1,1,11\n1,2,12\n3,1,\n2,1,13\n2,2,11\n",
    "maps of scores": '{"1": {"12": 0.1, "11": 0.9}, "2": {"13": 2, "11": 1}}',
    "a wrapper": '{"model": "als", "recommendations": {"1": [11, 12], "2": [13, 11], "3": []}}',
    "a map on each line": '{"1": ["11", "12"]}\n{"2": ["13", "11"]}\n',
    "pairs": '{"1": [[11, 0.9], [12, 0.8]], "2": [[13, 0.9], [11, 0.8]]}',
    "a user within": (
        '[{"user": {"id": 1}, "items": [{"id": 11}, {"id": 12}]},'
        ' {"user": {"id": 2}, "items": [{"id": 13}, {"id": 11}]}]'
    ),
    "lists side by side": (
        '{"1": {"items": [11, 12], "scores": [2, 1]}, "2": {"items": [13, 11], "scores": [2, 1]}}'
    ),
    "pandas' columns": (
        '{"user_id": {"0": 1, "1": 1, "2": 2, "3": 2},'
        ' "item_id": {"0": 11, "1": 12, "2": 13, "3": 11}}'
    ),
    "pandas' split": '{"columns": ["user", "item"], "data": [[1, 11], [1, 12], [2, 13], [2, 11]]}',
}


@pytest.mark.parametrize("shape", SHAPES_OF_IDS)
def test_lists_of_ids(shape):
    assert lists_in(source_of(SHAPES_OF_IDS[shape])) == IDS


def test_nested_parquet_names_a_user_with_an_empty_list():
    items = [[{"item_id": int(item)} for item in own] for own in [IDS["1"], [], IDS["2"]]]
    source = source_of(pd.DataFrame({"user_id": [1, 3, 2], "items": items}).to_parquet())
    assert lists_in(source) == IDS
    assert "Left out 1, an empty list: row 3." in source.account.lines()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("title\nGood, the Bad\nLow Tide\n", {"": ["Good, the Bad", "Low Tide"]}),
        ('title\n"Good, the Bad"\nLow Tide\n', {"": ["Good, the Bad", "Low Tide"]}),
        ("My list\n\ntitle\nMovie\nBook\n", {"": ["Movie", "Book"]}),
        ("| rank | title |\n|---|---|\n| 2 | B |\n| 1 | A |\n", {"": ["A", "B"]}),
        ("Student ID,Rank,Course\n1,2,Logic\n1,1,Art\n", {"1": ["Art", "Logic"]}),
        ('user,title,rank\n1,"Up, Up",1\n2,"Go, Go",1\n', {"1": ["Up, Up"], "2": ["Go, Go"]}),
        ("user,recs\n1,\"[(5, 'Up', 0.9), (6, 'Heat', 0.1)]\"\n", {"1": ["Up", "Heat"]}),
        ('id,title\n1,"Say \\"hi\\", Bo"\n2,"AC\\DC"\n', {"": ['Say "hi", Bo', "AC\\DC"]}),
        ("title,year\nUp,2009\nSum,\n", {"": ["Up", "Sum"]}),
        ("用户,推荐列表\n1,《港口》《冬日》\n", {"1": ["《港口》", "《冬日》"]}),
        ("u1,i1,i2,i3\nu2,i4,i5,i6\n", {"u1": ["i1", "i2", "i3"], "u2": ["i4", "i5", "i6"]}),
        ("7 5\n8 5 6 7 9\n", {"7": ["5"], "8": ["5", "6", "7", "9"]}),
        ("title,rating\nB,PG\nA,TV-MA\n", {"": ["B", "A"]}),
        ("title\n[REC]\nHeat\nUp\n", {"": ["[REC]", "Heat", "Up"]}),
        ("user_id,title\n1,Winter Post\n2,Low Tide\n", {"1": ["Winter Post"], "2": ["Low Tide"]}),
        (
            'user_id,title\n1,"Matrix, The (1999), Heat (1995)"\n',
            {"1": ["Matrix, The (1999)", "Heat (1995)"]},
        ),
        ('user,recs\n1,"[""Ocean\'s 11"", \'B, c\']"\n', {"1": ["Ocean's 11", "B, c"]}),
        (
            '[{"id": 1, "name": "Ann", "films": [{"title": "A"}, {"title": "B"}]}]',
            {"1": ["A", "B"]},
        ),
        ('{"1": [{"title": "A", "score": 1}, {"title": "B", "score": 2}]}', {"1": ["B", "A"]}),
        ('{"page": 1, "results": [{"title": "A", "genre_ids": [1, 2]}]}', {"": ["A"]}),
    ],
)
def test_lists_of_titles(text, expected):
    assert lists_in(source_of(text)) == expected


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("Winter Post\nLow Tide\n", {"header": "none", "columns": {"title": "1"}}, ["Winter Post"]),
        (
            "u1,Winter Post\nu2,Low Tide\n",
            {"header": "none", "columns": {"title": "2"}},
            ["Winter Post"],
        ),
        ("user,item\n1,5\n1,6\n1,5\n", {"repeats": "first"}, ["5"]),
        (
            "Kill Bill Vol 2\nUp\n",
            {"header": "none", "columns": {"title": "1"}},
            ["Kill Bill Vol 2"],
        ),
        ("Filme,Jahr\nA,1999\nMovie,2000\n", {"columns": {"title": "Filme"}}, ["A"]),
        ("1,Winter Post,1999\n2,Low Tide,2001\n", {"columns": {"title": "2"}}, ["Winter Post"]),
        ("Filme;Note\nA;7,5\nB;8,5\n", {"columns": {"title": "1", "score": "2"}}, ["B"]),
        (
            "V1,V2,V3\n1,2,0.5\n",
            {"columns": {"user_id": "V1", "item_id": "V2", "score": "V3"}},
            ["2"],
        ),
        (",0,1\n5,11,12\n6,12,13\n", {"columns": {"user_id": "1"}}, ["11"]),
        ("playlist_id,track_id\na,A\na,B\nb,C\nb,D\n", {"columns": {"user_id": ""}}, ["A"]),
        ("movie,rec_1,rec_2\nUp,A b,C d\nHeat,A b,E f\n", {"columns": {"context": "1"}}, ["A b"]),
        ('user,title\n1,"A, B, C"\n2,"A, B"\n', {"inner_separator": "comma"}, ["A"]),
        ('item_id,title\na,"One\nb,Two\n', {"quote": "none"}, ['"One']),
        ("title\nA, b\nC, d\n", {"separator": "none"}, ["A, b"]),
        ("item,item\na,b\n", {"columns": {"item_id": "2"}}, ["b"]),
        ('item,score\na,"1,234"\nb,856\n', {"decimal": "comma"}, ["b"]),
    ],
)
def test_what_could_be_read_in_two_ways_is_asked_and_then_read(text, settings, expected):
    with pytest.raises(SettingNeeded):
        lists_in(source_of(text))
    first_list = next(iter(lists_in(source_of(text, **settings)).values()))
    assert first_list[:1] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user,recs\n1,11 12\n2,12 13\n1,14 15\n", "row 4: a second list for “1”"),
        ("item_id,title\n1,Up,2009\n2,Heat,1995\n", "row 2: it has more cells"),
        ('{"1": [11], "1": [12]}', "the key '1' twice"),
        ('user,recs\n1,"[(5, 6, 7), (8, 9, 1)]"\n', "row 2: an entry of the list is not an item"),
        ('user,title\n1,"Matrix, The"\n2,"Thing, The"\n', "a comma may be part of a title"),
        ("user,context,recs\n1," + "x" * 900_000 + "," + "1 " * 2000, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(Refusal, match=message):
        lists_in(source_of(text))


@pytest.mark.parametrize("escape", ["\\ud800", "\\u0000"])
def test_an_escape_that_no_database_could_store_stays_as_it_is_written(escape):
    (item,) = lists_in(source_of(f'user,recs\n1,"[""a{escape}""]"\n'))["1"]
    assert escape in item


def test_one_film_is_one_item_whatever_its_files_say_of_it_but_two_songs_are_two():
    def overlap(one, other):
        figures = list_metrics({"a": pd.DataFrame(one), "b": pd.DataFrame(other)}).values
        return figures.set_index("measure")["value"]["overlap:b"]

    films = {"title": ["Up", "Heat"]}
    assert overlap(films, films | {"year": [2009, 1995], "description": ["Fun", "Long"]}) == 1
    assert overlap(films | {"artist": ["A", "B"]}, films | {"artist": ["A", "C"]}) == 0.5


def test_an_algorithms_name_picks_a_sheet_that_is_unlike_the_others():
    source = source_of(workbook_of(als="user,item\n1,5\n", pop="item,title\n7,Up\n"))
    parts = recommendations.sheets_for(source, ["als", "pop"])
    assert [lists_in(part) for part in parts] == [{"1": ["5"]}, {"": ["Up"]}]


def test_a_workbooks_own_numbers_are_in_no_doubt():
    source = source_of(workbook_of(als="item,score\na,4.123\nb,5\n"))
    assert lists_in(source) == {"": ["b", "a"]}


def test_unused_fields_within_a_cell_are_named():
    source = source_of("user,recs\n1,\"[{'item_id': 5, 'price': 2}]\"\n")
    assert lists_in(source) == {"1": ["5"]}
    assert "Passed over within the lists: price." in source.account.lines()


def test_a_list_that_lacks_some_scores_is_refused():
    with pytest.raises(Refusal, match="row 3: “score” needs a number"):
        lists_in(source_of("item,score\na,1\nb,\n"))


def test_a_list_that_numpy_has_cut_short_is_refused():
    with pytest.raises(Refusal, match="row 2: the list was cut short"):
        lists_in(source_of("user,recs\n1,[1 2 3 ... 7 8 9]\n"))


def test_an_id_that_a_spreadsheet_has_rounded_is_refused():
    with pytest.raises(Refusal, match="row 3: a spreadsheet has rounded the id"):
        lists_in(source_of("isbn\n0141439513\n9.78014E+12\n"))


def test_maps_within_maps_are_algorithms_and_users():
    tables = recommendations.read_lists(source_of('{"als": {"1": [5, 6]}, "knn": {"1": [7, 8]}}'))
    items = {name: table.frame["item_id"].tolist() for name, table in tables.items()}
    assert items == {"als": ["5", "6"], "knn": ["7", "8"]}


def test_titles_that_are_chosen_as_ids_are_still_shown():
    source = source_of("movie_name\nLow Tide\n", columns={"item_id": "movie_name"})
    frame = recommendations.read_lists(source)["x"].frame
    assert frame[["item_id", "title"]].to_numpy().tolist() == [["Low Tide", "Low Tide"]]


def test_one_list_may_have_two_items_of_one_title():
    source = source_of("title,artist\nHello,Mira Vale\nHello,North Quay\n")
    assert lists_in(source) == {"": ["Hello", "Hello"]}


def test_titles_with_details_still_match_a_holdout_of_titles():
    lists = pd.DataFrame({"user_id": 1, "title": ["Up", "Heat"], "year": [2009, 1995]})
    holdout = pd.DataFrame({"user_id": [1], "movie": ["Heat"]})
    figures = list_metrics(lists, holdout, k=2).values.set_index("measure")["value"]
    assert figures["mrr"] == 0.5


def test_only_sheets_that_hold_lists_are_algorithms():
    own = "user,item\n1,5\n"
    source = source_of(
        workbook_of(Notes="Read me\nfirst\n", als=own, knn=own, films="id,title\n5,Up\n")
    )
    assert [part.settings.sheet for part in recommendations.sheets_of(source)] == ["als", "knn"]


def test_among_sheets_that_fit_a_kind_takes_the_one_of_its_name_or_asks():
    sheets = {"history": "user,item\n1,5\n", "Holdout": "user,item\n1,6\n"}
    table = read_table(source_of(workbook_of(**sheets)), user_data.HOLDOUT)
    assert table.frame["item_id"].tolist() == ["6"]
    with pytest.raises(SettingNeeded, match="several sheets that could be meant: train, test"):
        read_table(
            source_of(workbook_of(train=sheets["history"], test=sheets["Holdout"])),
            user_data.HOLDOUT,
        )


@pytest.mark.parametrize(
    "text",
    [
        "1::11::5::978300760\n1::12::4::978300761\n",
        "1 11 5\n1 12 4\n",
        "1,11,5\n1,12,4\n",
        "1 0 11 5\n1 0 12 4\n",
        '{"1": {"11": 5, "12": 4}}',
        "{'user': '1', 'item': '11', 'stars': 5}\n{'user': '1', 'item': '12', 'stars': 4}",
        'ReviewId,ItemId,GourmetId,Place_Ratings\n7,11,1,"5,00"\n8,12,1,"4,00"\n',
        "usuario_id,item_id,nota\n1,11,5\n1,12,4\n",
        "user,game-title,rating,\n1,11,5,note\n1,12,4,\n",
    ],
)
def test_ratings(text):
    table = user_data.checked_ratings(read_table(source_of(text), user_data.HOLDOUT), graded=True)
    assert table.frame.to_numpy().tolist() == [["1", "11", 5], ["1", "12", 4]]


def test_a_count_is_no_rating():
    source = source_of("user,item,play_count\n1,11,5\n1,12,1\n")
    assert "rating" not in user_data.checked_ratings(read_table(source, user_data.HOLDOUT), True)
    assert "Not used: play_count" in source.account.doubts[0]


def test_a_list_of_authors_is_shown_as_their_names():
    record = '{"id": 1, "title": "Up", "authors": ["Mara Quill", "Bo Vale"], "year": 2009}'
    items = item_details(read_catalogue(source_of(record)))
    assert items["subtitle"].tolist() == ["Mara Quill, Bo Vale · 2009"]


def categories_in(cells, **settings):
    frame = pd.DataFrame({"id": range(len(cells)), "title": "A", "genres": cells})
    source = source_of(frame.to_csv(index=False), **settings)
    return item_details(read_catalogue(source))["categories"].tolist()


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["Sci-Fi/Fantasy|Drama", "Up"], ["Sci-Fi/Fantasy", "Drama"]),
        (["Action / Science Fiction", "Up"], ["Action", "Science Fiction"]),
        (["Action Science Fiction", "Drama"], ["Action", "Science Fiction"]),
        (["Home Office", "Science Fiction", "Garden Tools"], ["Home Office"]),
        (["['Kids', \"Kids' TV\"]", "[]"], ["Kids", "Kids' TV"]),
        (['[["Books", "Crime"]]', "[]"], ["Books", "Crime"]),
        (["Rock &amp; Pop", "Jazz"], ["Rock & Pop"]),
    ],
)
def test_categories(cells, first):
    assert categories_in(cells)[0] == first


def test_a_user_can_say_what_separates_categories():
    assert categories_in(["AC/DC"], inner_separator="none") == [["AC/DC"]]
    assert categories_in(["red green"], inner_separator="space") == [["red", "green"]]


@pytest.mark.parametrize(
    "text",
    [
        '{"7": {"title": "Up", "cast": [{"id": 1, "name": "A"}]}}',
        '{"7": "Up"}',
        '{"id": 7, "title": "Up", "recommendations": [{"id": 1, "title": "Heat"}]}',
        "7,2009,Up\n",
        "id,title\n7,Up\n7,Up\n",
        "id,title,poster\n7,Up,no picture\n",
    ],
)
def test_catalogues(text):
    items = item_details(read_catalogue(source_of(text)))
    assert items[["key", "title"]].to_numpy().tolist() == [["7", "Up"]]
    assert "image" not in items


def test_a_title_is_never_cut_at_a_comma_that_lacks_its_quotes():
    with pytest.raises(Refusal, match="row 2: it has more cells"):
        read_catalogue(source_of("1,2009,Up\n2,1966,The Good, the Bad\n"))
