"""What a run removes from its folder, and what it leaves."""

from analysis.exports.folders import remove_earlier, write_files
from analysis.exports.tables import exporting
from analysis.report.document import Document
from tests.support.studies import write_csv
from tests.support.visitor import Visitor


def write_empty(folder, names):
    write_files(folder, [(name, []) for name in names])


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_earlier_charts_and_details_go_and_other_files_stay(tmp_path):
    ours = {"charts/scores-12.svg", "charts/scores-12.png", "details/dropout.csv", "arms.csv"}
    theirs = {
        "report.html",
        "charts/mine.svg",
        "charts/mine.png",
        "charts/overview.png",
        "charts/scores-2.svg",
        "charts/roc.png",
        "charts/scores-1.pdf",
        "charts/scores-1-edited.svg",
        "charts/my-scores-1.png",
        "charts/old/scores-1.svg",
        "details/mine.csv",
        "scores-1.svg",
    }
    write_empty(tmp_path, ours | theirs)
    remove_earlier(tmp_path, ["arms.csv"])
    assert files_in(tmp_path) == theirs


def test_a_folder_with_no_report_keeps_all_its_pictures(tmp_path):
    theirs = {"charts/overview.svg", "charts/overview.png"}
    write_empty(tmp_path, theirs)
    remove_earlier(tmp_path)
    assert files_in(tmp_path) == theirs


def test_every_kind_of_chart_that_a_report_draws_is_removed(studies):
    users = [f"u{number:03}" for number in range(12)]
    interactions = [(user, 100 + number % 8) for number, user in enumerate(users)]
    write_csv(studies.folder / "seen.csv", [("user_id", "item_id"), *interactions])
    clicks = [(user, "alpha-mf", number) for number, user in enumerate(users)]
    write_csv(studies.folder / "ab.csv", [("user_id", "algorithm", "clicks"), *clicks])
    study = studies.open(
        double_blind=False,
        constructs=["trust", "novelty", "diversity"],
        questions=["liked", "favourite"],
        offline={"history": "seen.csv", "holdout": "seen.csv"},
        experiment={"outcomes": "ab.csv"},
    )
    for link in studies.links(study)[:6]:
        Visitor(link).finish()
    with exporting(study) as export:
        names = {chart.name for chart in Document(export.results).charts()}
    assert names >= {"overview", "trade-off-novelty", "outcome-1", "items-1", "choices-1"}

    out = studies.folder / "out"
    write_empty(out, [f"charts/{name}.{suffix}" for name in names for suffix in ("svg", "png")])
    write_empty(out, ["report.html"])
    remove_earlier(out)
    assert files_in(out) == {"report.html"}
