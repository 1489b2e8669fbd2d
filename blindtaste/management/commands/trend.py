from argparse import ArgumentParser
from pathlib import Path

from django.conf import settings
from django.utils import translation

from analysis import freshness, tasks
from analysis.exports import trend_files
from analysis.exports.folders import write_files
from analysis.study.series import trend_of
from blindtaste.core.errors import Refusal, some
from blindtaste.core.tables.writing import as_records
from blindtaste.management import base
from blindtaste.management.printing import take_look
from surveys.fieldwork import looks
from surveys.models import Event, Series, Study


class Command(base.Command):
    help = "Writes a series' trend.csv, attrition.csv and report, from the current answers."
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("series", help="its name")
        parser.add_argument("--out", type=Path, required=True, help="a folder")
        parser.add_argument("--owner", help="an account's name, if several have such a series")
        parser.add_argument(
            "--no-look", action="store_true", help="leave out the scores of a sealed study"
        )
        parser.add_argument(
            "--language", choices=dict(settings.LANGUAGES), default="en", help="of the report"
        )

    def handle(
        self,
        *,
        series: str,
        out: Path,
        owner: str | None,
        no_look: bool,
        language: str,
        **options: object,
    ) -> None:
        studies = list(series_named(series, owner).studies.order_by("opened_at"))
        for study in studies:
            if not (no_look and looks.is_sealed(study)):
                self.bring_up_to_date(study)
        trend = trend_of(studies, None, looks.TREND)
        with translation.override(language):
            document = trend_files.document_of(trend)
            write_files(out, list(trend_files.files(trend, document)))
            for section in document.constructs:
                self.stdout.write(f"{section.title}: {section.headline}")
            for caution in document.cautions:
                self.stdout.write(f"Note: {caution}")
        for study in studies:
            study.log(None, Event.Action.EXPORTED, "trend")
        self.facts |= {"out": out, "rows": as_records(trend.table)}
        self.stdout.write(f"Wrote trend.csv, attrition.csv and report.html to {out}.")

    def bring_up_to_date(self, study: Study) -> None:
        take_look(self, study, looks.TREND)
        if freshness.latest_of(study).stale:
            tasks.await_report(study)


def series_named(name: str, owner: str | None) -> Series:
    with_studies = Series.objects.exclude(studies=None)
    namesakes = with_studies.filter(name=name)
    if owner:
        namesakes = namesakes.filter(studies__owner=base.account_named(owner)).distinct()
    if not namesakes:
        names = some(with_studies.values_list("name", flat=True).distinct())
        raise Refusal(f"No opened study is in a series “{name}”. There are: {names or 'none'}.")
    if len(namesakes) > 1:
        owners = some(str(each.owner or "nobody") for each in namesakes)
        raise Refusal(f"Several have a series “{name}”: {owners}. Say whose with --owner.")
    return namesakes[0]
