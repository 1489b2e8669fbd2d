"""The report's words and marks say what its numbers say."""

import re
import subprocess

import numpy as np
import pandas as pd
import pytest

from analysis.report import latex
from analysis.report.blocks import Grid
from analysis.report.document import Document
from analysis.report.sections import paper
from blindtaste.api import Refusal, analyze
from surveys import directions
from surveys.fieldwork import top_ups
from surveys.taking import closing
from tests.support.admin import Form, submit
from tests.support.answers import questions, text_of, within
from tests.support.services import program
from tests.support.studies import LIKING, middle_or, planted, write_csv
from tests.support.visitor import Visitor


def report_of(studies, study):
    studies.export(study)
    html = (studies.out / "report.html").read_text()
    return " ".join(html.replace("&#x27;", "'").split())


@pytest.mark.parametrize(
    ("construct", "options", "means", "headline"),
    [
        ("privacy-concern", {}, (1, 4, 4), "a scores lowest, which is best."),
        ("effort", {"lower_is_better": ["effort"]}, (4, 1, 1), "a scores highest, which is worst;"),
        ("trust", {}, (1, 4, 4), "a scores lowest; there is no single winner."),
    ],
)
def test_the_headline_follows_the_constructs_direction(construct, options, means, headline):
    rng = np.random.default_rng(0)
    answers = {
        name: mean + rng.permutation([0, 1] * 10) for name, mean in zip("abc", means, strict=True)
    }
    results = analyze(within(construct, **answers), questions(construct), **options)
    assert Document(results).headlines[0][1].startswith(headline)


def test_a_direction_for_an_unknown_construct_is_refused():
    with pytest.raises(Refusal, match="“efort” is not one of"):
        analyze(within("effort", a=[1, 2]), questions("effort"), lower_is_better="efort")


@pytest.mark.parametrize(
    ("name", "better"),
    [
        ("Churn rate", "lower"),
        ("churn_30d", "lower"),
        ("流失率", "lower"),
        ("revenue per user", "higher"),
        ("days to churn", None),
    ],
)
def test_an_outcomes_name_gives_a_direction_only_where_it_is_plain(name, better):
    assert directions.of_outcome(name) == better


def scorecard_row(page, label):
    row = re.search(rf"<td>[^<]*· {label}</td>(.*?)</tr>", page)[1]
    return [cell[0] if cell[0] in "▲▼" else "" for cell in re.findall(r">([^<]+)</td>", row)]


def test_the_scorecard_marks_only_clear_leads_in_the_better_direction(studies, owner, as_owner):
    rows = [("user_id", "algorithm", "churn", "revenue", "tickets")]
    for n in range(400):
        arm = n % 2
        churned = n % 10 < [8, 4][arm]  # clearly fewer with beta-knn
        revenue = 5 + n % 7 + arm / 100  # hardly more
        tickets = n % 5 + 3 * arm  # clearly more, but the name gives no direction
        rows.append((f"u{n:03}", ["alpha-mf", "beta-knn"][arm], int(churned), revenue, tickets))
    write_csv(studies.folder / "ab.csv", rows)
    study = studies.open(owner, arms=2, experiment={"outcomes": "ab.csv"})
    for number, link in enumerate(studies.links(study)):
        Visitor(link).finish(planted([1 + number % 2, 4]))
    studies.unblind(study)
    page = report_of(studies, study)
    assert scorecard_row(page, "churn") == ["", "▼"]
    assert scorecard_row(page, "revenue") == ["", ""]
    assert scorecard_row(page, "tickets") == ["", ""]
    assert "No measure clearly ranks two algorithms the other way round" in page
    assert "until you say which way is better: tickets." in page

    url = f"{study.get_absolute_url()}directions/"
    stale = Form(as_owner, url)
    submit(as_owner, url, **{"outcome-tickets": "lower"})
    stale.send(**{f"construct-{study.constructs.get().pk}": "higher"})
    page = report_of(studies, study)
    assert scorecard_row(page, "tickets") == ["▼", ""]
    assert (
        "tickets is better for alpha-mf than for beta-knn, but people rate beta-knn better on "
        "liking." in page
    )
    assert studies.reload(study).better_outcomes == {"tickets": "lower"}


def test_a_constructs_direction_survives_a_download_and_reaches_the_export(studies):
    study = studies.open(
        constructs=[LIKING | {"better": "lower"}, {"name": "privacy-concern", "better": "higher"}]
    )
    constructs = studies.reload(study).constructs.all()
    assert [construct.better for construct in constructs] == ["lower", "higher"]
    studies.export(study)
    assert '"liking": "lower"' in (studies.out / "analysis.json").read_text()


def test_an_interval_above_zero_that_is_not_clear_gives_its_reason():
    b = np.array([3] * 20)
    a = b + ([1] * 8 + [-1] * 2 + [0] * 9 + [1])
    results = analyze(within(a=a, b=b, c=b + np.resize([1, 0, -1, 1, 0], 20)), questions("liking"))
    assert results.differences["low"][0] > 0
    assert results.differences["clear"][0] == 0
    reason = "is above 0, but not after the correction for comparing several pairs"
    assert reason in text_of(results)


def test_a_verdict_that_flagged_people_decide_says_so_at_a_glance():
    answers = within(a=[3, 4, 2, 3] * 10 + [5] * 15, b=[3] * 40 + [1] * 15)
    people = pd.DataFrame(
        {"participant": [f"p{n}" for n in range(55)], "flags": [""] * 40 + ["speeding"] * 15}
    )
    document = Document(analyze(answers, questions("liking"), people))
    assert document.headlines[0][1] == (
        "a scores highest. It leads b by 1.09 points on a scale from 1 to 5, a large gap."
    )
    assert document.cautions == [
        "Without those flagged for speeding (15 of 55 people), a verdict changes for: liking."
    ]


def liking_the_fixed_list(agreement):
    def answer(page, question):
        is_fixed_list = page.lists[0][:2] == ["Title 100", "Title 101"]
        is_praise = "Good" in question.label
        return agreement if is_fixed_list == is_praise else 1

    return answer


def test_the_caveat_on_fixed_lists_is_per_arm_and_waits_for_unblinding(studies):
    arms = [{"name": "alpha-mf", "lists": "alpha-mf.csv"}, {"name": "chance", "builtin": "random"}]
    study = studies.open(people=0, algorithms=arms)
    for number in range(8):
        Visitor(studies.links(study)[0]).finish(liking_the_fixed_list(agreement=4 + number % 2))
    closing.close_study(study)
    blind = report_of(studies, study)
    assert "Some algorithms showed everyone the same list" in blind
    assert "ist from arm-" not in blind
    assert "alpha-mf" not in (studies.out / "analysis.json").read_text()
    studies.unblind(study)
    named = report_of(studies, study)
    assert "The list from alpha-mf scores highest." in named
    assert "list from chance" not in named


@pytest.mark.parametrize(("shown", "is_said"), [(2, True), (3, False)])
def test_shares_in_a_subset_are_of_those_who_saw_it(studies, shown, is_said):
    study = studies.open(algorithms_per_person=shown, questions=["favourite"], double_blind=False)
    for link in studies.links(study):
        Visitor(link).finish()
    assert ("favourite, of those who saw it" in report_of(studies, study)) == is_said


def test_the_methods_paragraph_tells_what_was_really_done(studies, owner, as_owner):
    sample = {
        "strata": ["activity"],
        "size": 12,
        "allocation": "equal",
        "filters": {"gender": ["F"]},
        "seed": 1,
    }
    study = studies.open(
        owner,
        people=90,
        arms=2,
        sample=sample,
        constructs=[LIKING, "trust"],
        questions=["attention"],
    )
    top_ups.draw(study, {"light": 10}, wave=2)
    for number, link in enumerate(studies.links(study)[:12]):
        Visitor(link).finish(middle_or({"To show": 5 if number < 2 else 2, "Good": 1 + number % 5}))
    url = f"{study.get_absolute_url()}quality/"
    failed = study.participations.exclude(exclusion="").first()
    first, second = study.participations.filter(status="complete", exclusion="")[:2]
    submit(as_owner, f"{url}{first.pk}/", reason="attention")
    loaded_while_blind = Form(as_owner, f"{url}{second.pk}/")
    studies.unblind(study)
    assert "could be used to favour one" in as_owner.get(f"{url}{second.pk}/").text
    assert "could be used to favour one" in loaded_while_blind.send(reason="odd").text
    assert study.participations.get(pk=second.pk).exclusion == ""
    submit(as_owner, f"{url}{second.pk}/", reason="odd")
    submit(as_owner, f"{url}{failed.pk}/undo/")
    methods = re.search(r'class="methods">(.*?)</p>', report_of(studies, study))[1]
    for sentence in [
        "The panel was limited to people with gender: F.",
        "the first wave had 12 people",
        "Top-up waves invited 10 more, for 22 in all, in 2 waves.",
        "Invitations by stratum were heavy: 6; light: 16.",
        "These rules excluded 1.",
        "Excluded by hand: 1.",
        "Excluded by hand after unblinding: 1.",
        "Put back by hand after unblinding, despite a rule: 1.",
        "we excluded 3 and analysed 9.",
        (
            "Items for Trust, attention came from blindtaste's bank; they are model-written and "
            "not validated."
        ),
    ]:
        assert sentence in methods
    assert "equal allocation" not in methods


NAMES = [
    "MMR λ=0.5",
    "item_knn_cosine_k50_shrink100_normalised",
    "Größe ≥ 2 × α",
    "[base] & 50%",
    "*a* ~b^2 #1",
    "top\N{NON-BREAKING HYPHEN}k",
]


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize(
    "names", [NAMES, [f"method {k}" for k in range(12)]], ids=["awkward", "many"]
)
def test_the_latex_compiles_and_fits_its_pages(tmp_path, names, watched):
    rng = np.random.default_rng(0)
    constructs = ["trust", "novelty", "satisfaction", "diversity"]
    answers = pd.concat(
        within(c, **{name: rng.integers(1, 6, 40) for name in names}) for c in constructs
    )
    results = analyze(answers, questions(*constructs), watched=watched)
    tables, markdown = (block.text for block in paper.section(results).blocks[-2:])
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}"
    )
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    compiled = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, errors="replace"
    )
    assert compiled.returncode == 0, compiled.stdout
    assert re.findall(r"Overfull.*|Float too large.*", compiled.stdout) == []
    pairs = re.findall(r"^\| (.* − .*?) \|", markdown, re.MULTILINE)
    assert pairs == pairs[: len(pairs) // 4] * 4


@pytest.mark.parametrize(
    ("name", "needs"),
    [("MMR λ=0.5", r"\begin{table}"), ("«pop»", "fontenc"), ("АЛС", "XeLaTeX"), ("热门", "ctex")],
)
def test_the_latex_says_what_a_rare_character_needs(name, needs):
    assert needs in latex.tables([Grid("Scores", ["Algorithm", "n"], [[name, 1]])]).splitlines()[0]


def test_a_filter_that_picks_out_people_is_not_spelled_out(studies):
    study = studies.open(
        sample={"filters": {"email": [f"u00{n}@example.org" for n in range(6)]}}, double_blind=False
    )
    for link in studies.links(study):
        Visitor(link).finish()
    assert "limited to people with email: withheld" in report_of(studies, study)
    assert "example.org" not in (studies.out / "analysis.json").read_text()
    closing.close_study(study)
    studies.command("anonymise", "s")
    study.refresh_from_db()
    assert study.filters == {"email": ["withheld"]}


def test_refusing_a_reward_after_unblinding_warns_first(studies, owner, as_owner):
    study = studies.open(owner, reward={"amount": 1})
    Visitor(studies.links(study)[0]).finish()
    url = f"{study.get_absolute_url()}rewards/?ticked=all"
    loaded_while_blind = Form(as_owner, url)
    studies.unblind(study)
    assert "could be used to favour one" in loaded_while_blind.send(action="refuse").text
    assert not study.participations.exclude(exclusion="").exists()
    assert "Refused: 1." in submit(as_owner, url, action="refuse").text
