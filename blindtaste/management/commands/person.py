import json
from argparse import ArgumentParser

from blindtaste.core.errors import Refusal
from blindtaste.management import base
from panels.models import Panel
from surveys.models import Study
from surveys.privacy import person
from surveys.privacy.leftovers import leftovers_naming

NOBODY = "Nobody was found."


class Command(base.Command):
    help = "Finds one person in all studies and panels, and can export or erase them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("query", help="a user id, an email address or a platform id")
        parser.add_argument("--study", metavar="SLUG", help="only this study and its panel")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--export", action="store_true", help="print their data as JSON")
        action.add_argument("--erase", action="store_true", help="for good")

    def handle(
        self, query: str, study: str | None, export: bool, erase: bool, **options: object
    ) -> None:
        matches = find(query, slug=study)
        if export:
            self.export(matches)
            return
        self.list_places(query, matches)
        if erase:
            require_one_person(matches)
            person.erase(matches, query)
            self.stdout.write("Erased.")
        self.facts |= {"places": len(matches), "erased": erase}

    def export(self, matches: list[person.Match]) -> None:
        if not matches:
            raise Refusal(NOBODY)
        require_one_person(matches)
        exported = person.export(matches)
        if self.wants_json:
            self.facts["data"] = json.loads(exported)
        else:
            self.stdout.write(exported)

    def list_places(self, query: str, matches: list[person.Match]) -> None:
        leftovers = leftovers_naming({query.strip()}, None)
        if not (matches or leftovers):
            raise Refusal(NOBODY)
        if leftovers:
            self.stdout.write(f"files that no study or panel uses: {len(leftovers)}")
        for match in matches:
            self.stdout.write(describe(match))


def find(query: str, slug: str | None) -> list[person.Match]:
    studies = Study.objects.order_by("pk")
    panels = Panel.objects.order_by("pk")
    if slug:
        studies = studies.filter(slug=slug)
        panels = panels.filter(study__slug=slug)
    return person.find(query, studies, panels)


def describe(match: person.Match) -> str:
    holder = match.holder
    place = f"study {holder.slug}" if isinstance(holder, Study) else f"panel {holder}"
    status = match.participation.status if match.participation else ""
    return f"{place}: {match.user_id} {match.email} {status}".strip()


def require_one_person(matches: list[person.Match]) -> None:
    if not is_one_person(matches):
        raise Refusal(
            "This id is in several panels, where it may be different people. Give an email "
            "address, or --study."
        )


def is_one_person(matches: list[person.Match]) -> bool:
    """An address is one person everywhere; an id only within one panel, or one platform."""
    addresses = {match.email.lower() for match in matches}
    if len(addresses) == 1 and "" not in addresses:
        return True
    issuers = {issuer_of_ids(match.holder) for match in matches}
    return len(issuers) <= 1


def issuer_of_ids(holder: Study | Panel) -> int | str:
    """What gave people their ids: a panel, a platform or, with neither, the study itself."""
    if isinstance(holder, Panel):
        return holder.pk
    return holder.panel_id or holder.platform or holder.slug
