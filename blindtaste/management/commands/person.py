from argparse import ArgumentParser
from typing import Any

from blindtaste.core.errors import Refusal
from blindtaste.management import base
from panels.models import Panel
from surveys.models import Study
from surveys.privacy import person


class Command(base.Command):
    help = "Finds one person in all studies and panels, and can export or erase them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("query", help="a user id, an email address or a platform id")
        parser.add_argument("--study", metavar="SLUG", help="only this study and its panel")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--export", action="store_true", help="print their data as JSON")
        action.add_argument("--erase", action="store_true", help="for good")

    def handle(
        self, query: str, study: str | None, export: bool, erase: bool, **options: Any
    ) -> None:
        studies, panels = Study.objects.order_by("pk"), Panel.objects.order_by("pk")
        if study:
            studies, panels = studies.filter(slug=study), panels.filter(study__slug=study)
        matches = person.find(query, studies, panels)
        leftovers = [] if export else person.leftovers({query.strip()}, None)
        if not (matches or leftovers):
            raise Refusal("Nobody was found.")
        if leftovers:
            self.stdout.write(f"files that no study or panel uses: {len(leftovers)}")
        if not export:
            for match in matches:
                place = (
                    f"study {match.holder.slug}"
                    if isinstance(match.holder, Study)
                    else f"panel {match.holder}"
                )
                self.stdout.write(
                    " ".join(
                        [
                            f"{place}:",
                            match.user_id,
                            match.email,
                            match.participation.status if match.participation else "",
                        ]
                    ).strip()
                )
        if (export or erase) and not is_one_person(matches):
            raise Refusal(
                "This id is in several panels, where it may be different people. Give an email "
                "address, or --study."
            )
        if export:
            self.stdout.write(person.export(matches))
        if erase:
            person.erase(matches, query)
            self.stdout.write("Erased.")


def is_one_person(matches: list[person.Match]) -> bool:
    """An address is one person everywhere; an id only within one panel, or one platform."""
    if (
        all(match.email for match in matches)
        and len({match.email.lower() for match in matches}) == 1
    ):
        return True
    holders = [match.holder for match in matches]
    return (
        len(
            {
                (h.panel_id or h.platform or h.slug) if isinstance(h, Study) else h.pk
                for h in holders
            }
        )
        <= 1
    )
