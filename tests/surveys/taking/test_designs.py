import pytest

from blindtaste.core.errors import Refusal
from surveys.design.blueprint import Blueprint
from tests.support.rehearsals import Exported
from tests.support.studies import ALGORITHMS, maker_of, planted
from tests.support.visitor import Visitor

LEVELS = [2, 5, 3, 1]  # so the order is beta, gamma, alpha, extra


def judge(page, question):
    if len(page.lists) == 1:
        return planted(LEVELS)(page, question)
    left, right = (LEVELS[maker_of(titles)] for titles in page.lists)
    if question.label.startswith("If you could keep"):
        return 2 if right > left else 1
    lean = max(-2, min(2, right - left))
    return 3 - lean if question.label.startswith("Bad") else 3 + lean


@pytest.mark.parametrize(
    ("design", "screens"),
    [
        ({"design": "within"}, 4),
        ({"design": "between"}, 1),
        ({"algorithms_per_person": 2}, 2),
        ({"rounds": 2, "list_length": 2}, 8),
        ({"design": "side-by-side"}, 6),
        ({"design": "side-by-side", "pairs_per_person": 2, "rounds": 2, "list_length": 2}, 4),
        ({"template": "one-pair"}, 1),
    ],
    ids=str,
)
def test_a_planted_ordering_is_recovered_through_the_pages(studies, design, screens):
    study = studies.open(arms=4, double_blind=False, **design)
    for link in studies.links(study):
        visitor = Visitor(link)
        visitor.finish(judge)
        rated = [page for page in visitor.seen if page.step and page.step.startswith("list")]
        assert len(rated) == screens
    liking = studies.export(study)["scores"].query("construct == 'liking'")
    best_first = liking.sort_values("estimate", ascending=False)
    assert best_first["algorithm"].tolist() == ["beta-knn", "gamma-pop", "alpha-mf", "extra-0"]


def test_the_one_pair_template(studies):
    study = studies.open(
        template="one-pair", constructs=None, item_kind="film", arms=2, double_blind=False
    )
    for link in studies.links(study):
        visitor = Visitor(link)
        visitor.finish(judge)
    compared, chosen = visitor.seen[1:3]
    labels = [field.label for field in compared.fields.values()]
    assert labels[:2] == [
        "At first sight, which list appeals to you more?",
        "From which list would you be happier to choose your next film?",
    ]
    assert "Much more A A bit more A About the same" in compared.text
    assert chosen.lists == compared.lists
    tables = studies.export(study)
    assert tables["measure_scores"].query("measure == 'favourite'")["estimate"].tolist() == [0, 1]
    assert tables["win_shares"].iloc[0][["a", "win_n", "loss_n"]].tolist() == ["alpha-mf", 0, 12]
    assert tables["responses"]["left"].value_counts().nunique() == 1


def test_each_round_has_its_own_list_and_context(studies):
    def lists(shelf):
        titles = ["Up", "Up", "Heat", "Heat"]
        rows = [f"{shelf + rank},Because you watched {title}" for rank, title in enumerate(titles)]
        return "\n".join(["item_id,context", *rows])

    algorithms = [{"name": "a", "lists": "a.csv"}, {"name": "chance", "builtin": "random"}]
    study = studies.open(people=0, rounds=2, algorithms=algorithms, files={"a.csv": lists(100)})
    visitor = Visitor(studies.links(study)[0])
    visitor.finish()
    pages = visitor.seen[1:5]
    assert ["watched Heat" in page.text for page in pages] == [True, True, False, False]
    assert "watched Up" in pages[3].text
    assert ["Title 102", "Title 103"] in [page.lists[0] for page in pages[:2]]
    assert len({tuple(page.lists[0]) for page in pages}) == 4


def test_arms_can_differ_only_in_explanations_and_a_shared_list_is_recorded(studies):
    files = {
        "alpha-mf.csv": "item_id,why\n100,Like Heat\n101,\n",
        "beta-knn.csv": "item_id\n100\n101\n",
        "gamma-pop.csv": "item_id\n100\n101\n",
    }
    study = studies.open(people=0, double_blind=False, files=files)
    visitor = Visitor(studies.links(study)[0])
    visitor.finish()
    assert sum("Like Heat" in page.text for page in visitor.seen) == 1
    shared = studies.export(study)["items_shown"].groupby("algorithm")["shared"].max()
    assert shared.to_dict() == dict(zip(ALGORITHMS, [0, 1, 1], strict=True))


def test_the_anchor_arms(studies):
    items = "item_id,title,popularity\n" + "".join(f"{n},Title {n},{n}\n" for n in range(100, 400))
    algorithms = [{"name": "top", "builtin": "popular"}, {"name": "chance", "builtin": "random"}]
    study = studies.open(
        people=0,
        algorithms=algorithms,
        list_length=3,
        double_blind=False,
        files={"items.csv": items},
    )
    for _ in range(3):
        Visitor(studies.links(study)[0]).finish()
    shown = studies.export(study)["items_shown"]
    lists = shown.groupby(["algorithm", "participant"])["item_id"].agg(tuple)
    assert set(lists["top"]) == {(399, 398, 397)}
    assert len(set(lists["chance"])) == 3


def test_lists_that_stood_in_several_pairs_are_ranked_once(studies):
    study = studies.open(
        people=6, design="side-by-side", questions=["ranking", "favourite"], double_blind=False
    )

    def choose(page, question):
        makers = [maker_of(titles) for titles in page.lists]
        if page.step != "end":
            return 3
        assert sorted(makers) == [0, 1, 2]
        if "-" in question.name:  # one list's rank
            list_number = int(question.name[-1])
            return 1 + makers[list_number - 1]
        return 1 + makers.index(2)

    for link in studies.links(study):
        Visitor(link).finish(choose)
    scores = studies.export(study)["measure_scores"].set_index("measure")["estimate"]
    assert list(scores["ranking"]) == [1, 2, 3]
    assert list(scores["favourite"]) == [0, 0, 1]


def test_a_first_impression_is_asked_first(studies):
    study = studies.draft(questions=["first-impression"])
    assert list(Blueprint(study).questions) == ["first_impression", "good", "bad"]


def test_one_item_ticked_on_both_sides_is_one_choice(studies):
    files = {"alpha-mf.csv": "item_id\n100\n101\n", "beta-knn.csv": "item_id\n100\n201\n"}
    study = studies.open(people=0, arms=2, files=files, design="side-by-side", choose=2)
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    assert "Please choose 1 more." in visitor.submit({"chosen": ["0-1", "1-1"]}).text


def test_a_list_is_not_reached_on_the_page_of_text_before_it(studies):
    text = {"code": "next", "type": "page", "text": "Here comes a list."}
    study = studies.open(people=0, arms=2, double_blind=False, order=["next"], questions=[text])
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    visitor.submit()
    visitor.answer()
    assert Exported(study)["assignments"]["reached"].tolist() == [1, 0]


def test_a_slider_about_a_pair_says_which_end_is_which_list(studies):
    slider = {"code": "warmth", "type": "slider", "text": "Which is warmer?"}
    study = studies.open(people=0, arms=2, design="side-by-side", questions=[slider])
    assert "0 List A 100 List B" in Visitor(studies.links(study)[0]).submit().text


def test_only_a_live_recommender_is_asked_round_by_round(studies):
    with pytest.raises(Refusal, match="Only a live recommender"):
        studies.open(people=0, arms=2, round_by_round=True)
