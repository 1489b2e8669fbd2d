from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db.models import F

from surveys.models import Page, Participation
from tests.support.admin import submit
from tests.support.questions import EVERY_TYPE, GENDER
from tests.support.studies import ALGORITHMS, maker_of, middle_or
from tests.support.visitor import Visitor


def estimates(tables, measure):
    return tables["measure_scores"].query("measure == @measure")["estimate"].tolist()


@pytest.mark.parametrize("design", ["within", "side-by-side"])
def test_every_type_flows_through_pages_rehearsal_report_and_exports(studies, design, tmp_path):
    settings = {"questions": EVERY_TYPE, "shuffle": True, "subgroups": ["gender"]}
    study = studies.open(people=0, design=design, **settings)
    for good in (1, 5):
        choose = middle_or({"Good": good, "Feels": "?", "Why": ["Old", "Known"]})
        assert Visitor(studies.links(study)[0]).finish(choose) == "complete"
    studies.unblind(study)
    tables = studies.export(study)
    answers = tables["other_answers"].groupby("question")["value"].agg(set).to_dict()
    assert answers["gender"] == {"Woman"}
    assert answers["years"] == {"30"}
    assert answers["feel"] == {"?"}
    assert answers["picks"] == {"3"}
    assert answers["why"] == {"Old|Known"}
    assert answers["known"] == {"no"}
    assert answers["favourite"] == {"0", "1"}
    assert tables["participants"][["gender", "years"]].to_numpy().tolist() == [["Woman", 30]] * 2
    call_command("simulate", "s", people=30, out=tmp_path / "rehearsal")
    report = (tmp_path / "rehearsal/report.html").read_text()
    assert "new, liked and unexpected" in report
    assert "why: Long" in report
    assert "Position of the first pick" in report
    assert "Scores by gender" in report


def test_serendipity_is_new_and_liked_and_unexpected_together(studies):
    study = studies.open(
        people=0, arms=2, constructs=None, questions=["known", "liked", "unexpected", "unwanted"]
    )
    # Per item: known, liked, unexpected, unwanted. The first arm has every part but never all three
    # at once.
    verdicts = [["nyn-", "nny-", "yyy-", "yyy-"], ["nyy-", "nyy-", "ynny", "ynn-"]]

    def choose(page, question):
        number, _side, rank = question.name[1:].split("-")
        about_item = verdicts[maker_of(page.lists[0])][int(rank) - 1]
        return "yes" if about_item[int(number) - 1] == "y" else "no"

    for _ in range(2):
        Visitor(studies.links(study)[0]).finish(choose)
    assert "worst_items" not in studies.export(study)
    studies.unblind(study)
    tables = studies.export(study)
    assert estimates(tables, "novelty rate") == [0.5, 0.5]
    assert estimates(tables, "serendipity rate") == [0, 0.5]
    assert estimates(tables, "unwanted rate") == [0, 0.25]
    assert tables["worst_items"].to_numpy().tolist() == [["beta-knn", 202, 2, 2, "Title 202"]]


def test_ranks_choices_and_picks_are_scored_for_the_right_algorithm(studies):
    study = studies.open(questions=["picks", "ranking", "favourite"], double_blind=False)

    def choose(page, question):
        makers = [maker_of(titles) for titles in page.lists]
        if question.label.startswith("Rank"):
            list_number = int(question.name.split("-")[1])
            return [3, 1, 2][makers[list_number - 1]]
        favourite = 1 + makers.index(1) if 1 in makers else 0
        picks = [["4"], ["1", "3"], ["none"]][makers[0]]
        return middle_or({"If you": favourite, "Which": picks})(page, question)

    for link in studies.links(study)[:6]:
        Visitor(link).finish(choose)
    tables = studies.export(study)
    assert estimates(tables, "ranking") == [3, 1, 2]
    assert estimates(tables, "favourite") == [0, 1, 0]
    assert estimates(tables, "picks: picks") == [1, 2, 0]
    assert estimates(tables, "picks: first pick")[:2] == [4, 1]
    assert tables["measure_scores"]["algorithm"].tolist()[:3] == ALGORITHMS


def test_two_lists_cannot_share_a_rank(studies):
    visitor = Visitor(studies.links(studies.open(questions=["ranking"]))[0])
    while visitor.page.step != "end":
        visitor.answer()
    assert "Give each list a different rank" in visitor.answer().text


def test_show_if_asks_only_those_it_names(studies):
    study = studies.open(arms=2, questions=[EVERY_TYPE[3]])
    visitor = Visitor(studies.links(study)[0])
    visitor.finish(middle_or({"Good": lambda page: 2 if page.step == "list-1" else 3}))
    assert [page.step for page in visitor.seen] == ["consent", "list-1", "list-1.2", "list-2", None]
    assert Page.objects.get(step="list-1.2").order == {
        "choices": {"why": visitor.seen[2].fields["q3"].options}
    }


def test_shuffling_differs_between_people_holds_on_reload_and_is_stored(studies):
    study = studies.open(constructs=None, shuffle=True)
    one, two = (Visitor(link) for link in studies.links(study)[:2])
    order = list(one.submit().fields)
    assert order == list(one.get().fields) != list(two.submit().fields)
    one.answer()
    codes = list(study.questions.values_list("code", flat=True))
    assert Page.objects.get().order["questions"] == [codes[int(name[1:]) - 1] for name in order]


def test_people_are_screened_before_they_are_assigned(studies):
    study = studies.open(people=0, questions=[EVERY_TYPE[1]])
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    assert "greater than or equal to 10" in visitor.submit({"q1": "3"}).text
    assert visitor.submit({"q1": "17"}).outcome == "screened-out"
    assert not study.cells.exists()
    assert not Participation.objects.get().exposures.exists()


def test_one_answer_in_two_languages_counts_once_and_can_be_raked(studies):
    files = {"p.csv": "variable,category,percent\ngender,Woman,50%\ngender,Man,50%\n"}
    study = studies.open(
        people=0,
        questions=[GENDER],
        languages=["zh-hans"],
        sample={"strata": "gender"},
        weighting={"population": "p.csv"},
        files=files,
        double_blind=False,
    )
    for number, language in enumerate(["en", "zh-CN"] * 6):
        visitor = Visitor(studies.links(study)[0], Accept_Language=language)
        woman, man = visitor.submit().fields["q1"].options
        if number < 3:
            visitor.submit({"q1": man})
            visitor.finish(middle_or({"Good": 5, "Bad": 1}))
        else:
            visitor.submit({"q1": woman})
            visitor.finish(middle_or({"Good": 1, "Bad": 5}))
    assert "女 男" in visitor.seen[1].text
    assert dict(study.cells.values_list("label", "started")) == {
        "Man": 3,
        "Woman": 9,
    }
    assert studies.export(study)["scores"]["estimate"].tolist() == pytest.approx([3] * 3)


def take_slowly(link, answers):
    visitor = Visitor(link)
    while not visitor.page.outcome:
        Participation.objects.update(seen_at=F("seen_at") - timedelta(seconds=20))
        visitor.answer(middle_or({"To show": 2} | answers))


@pytest.mark.parametrize(("quality", "included"), [(None, 3), ({"exclude_on": []}, 4)])
def test_by_default_only_a_failed_check_excludes(studies, quality, included):
    study = studies.open(questions=["attention"], quality=quality)
    links = studies.links(study)
    take_slowly(links[0], {"Good": 3, "Bad": 3})
    take_slowly(links[1], {"Good": 5, "Bad": 5})
    take_slowly(links[2], {"To show": 5})
    Visitor(links[3]).finish(middle_or({"To show": 2}))
    complete = study.participations.filter(status="complete").order_by("user_id")
    flags = [person.flags for person in complete]
    assert flags == [[], ["straight-lining"], ["attention"], ["speeding"]]
    assert studies.export(study)["participants"]["included"].sum() == included
    assert studies.reload(study).exclude_on == study.exclude_on


def test_exclusions_have_a_reason_are_logged_and_can_be_undone(studies, owner, as_owner):
    study = studies.open(owner, questions=["attention"], quality={"exclude_on": ["attention"]})
    for link, answer in zip(studies.links(study), [5, 2], strict=False):
        take_slowly(link, {"To show": answer})
    careless, careful = study.participations.filter(status="complete").order_by("user_id")
    url = f"{study.get_absolute_url()}quality/"
    assert careless.payable
    assert careless.pseudonym in as_owner.get(url).text
    assert careful.pseudonym not in as_owner.get(url).text
    assert "required" in submit(as_owner, f"{url}{careful.pk}/").text
    submit(as_owner, f"{url}{careful.pk}/", reason="a colleague")
    submit(as_owner, f"{url}{careless.pk}/undo/")
    included = studies.export(study)["participants"].set_index("participant")["included"]
    assert included.to_dict() == {careless.pseudonym: 1, careful.pseudonym: 0}
    events = study.events.filter(action__in=["excluded", "restored"]).order_by("pk")
    assert [event.detail for event in events] == [
        f"{careless.pseudonym}: attention",
        f"{careful.pseudonym}: a colleague",
        careless.pseudonym,
    ]


def test_an_interview_records_its_mode_and_notes_and_shows_no_arm(studies, owner, as_owner):
    study = studies.open(owner, subgroups=["mode"])
    url = f"{study.get_absolute_url()}interviews/"
    assert "Nobody with that id" in submit(as_owner, url, user_id="stranger").text
    page = submit(as_owner, url, user_id="u001", mode="phone")
    assert not any(name in page.text for name in ALGORITHMS)
    Visitor(f"/p/{page.context['person'].interview_token}/").finish()
    submit(as_owner, page.redirect_chain[-1][0], notes="Hard of hearing")
    for link in studies.links(study)[2:5]:
        Visitor(link).finish()
    studies.unblind(study)
    tables = studies.export(study)
    assert tables["free_text"]["value"].tolist() == ["Hard of hearing"]
    assert set(tables["subgroup_scores"].query("attribute == 'mode'")["group"]) == {"phone", "web"}


def test_pages_of_text_are_shown_in_every_place_and_are_in_no_export(studies):
    places = ["before", "item", "list", "end"]
    notes = [
        {"code": f"note_{place}", "type": "page", "place": place, "text": "Read **this**."}
        for place in places
    ]
    visitor = Visitor(studies.links(studies.open(people=0, arms=2, questions=notes))[0])
    visitor.finish()
    shown = [page.step for page in visitor.seen if "<strong>this</strong>" in page.html]
    assert shown == ["before", "item-1", "list-1.2", "item-2", "list-2.2", "end"]
    tables = studies.export(Participation.objects.get().study)
    assert not any("note_" in table.to_csv() for table in tables.values())
