"""Finding, exporting and erasing one person, across studies and panels."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q

from blindtaste.core.models import User
from blindtaste.core.storage.database import wipe_log
from blindtaste.core.storage.datasets import discard_replaced
from panels.models import Panel
from surveys.models import Event, Kind, Participation, SeenUser, Study
from surveys.privacy import erasure, personal_files, records
from surveys.privacy.leftovers import discard_leftovers


@dataclass(frozen=True)
class Match:
    """One person in one study or panel.

    The same id may be somebody else in another, so each is chosen by itself.
    """

    holder: Study | Panel
    user_id: str = ""
    email: str = ""
    participation: Participation | None = None

    @property
    def key(self) -> str:
        """Names the match in a form."""
        outside_id = self.participation.outside_id if self.participation else ""
        return f"{self.holder.scope}:{self.user_id or outside_id}"


def find(query: str, studies: Iterable[Study], panels: Iterable[Panel]) -> list[Match]:
    """By user id, email address or platform id."""
    query = query.strip()
    if not query:
        return []
    matches = []
    for study in studies:
        if not study.rehearsal_of_id:  # a rehearsal goes when somebody is erased from its study
            matches += among_participants(study, query) or in_files(study, query)
    for panel in panels:
        addresses = personal_files.people_named(panel.people, query)
        matches += [Match(panel, user_id, email) for user_id, email in addresses.items()]
    return matches


def among_participants(study: Study, query: str) -> list[Match]:
    named = Q(user_id=query) | Q(email__iexact=query) | Q(outside_id=query)
    people = study.participations.filter(named, kind=Kind.REAL)
    return [Match(study, person.user_id, person.email, person) for person in people]


def in_files(study: Study, query: str) -> list[Match]:
    """Somebody who was never invited may still be in the study's files."""
    addresses: dict[str, str] = {}  # by user id
    if study.panel and study.is_draft:  # an opened study has its own frame
        addresses = personal_files.people_named(study.panel.people, query)
    was_posted = SeenUser.objects.filter(pk=SeenUser.digest_of(study, query)).exists()
    if was_posted or personal_files.personal_lists(study, query).exists():
        addresses.setdefault(query, "")
    for dataset in personal_files.personal_tables(study):
        for user_id, email in personal_files.people_named(dataset, query).items():
            addresses[user_id] = email or addresses.get(user_id, "")
    return [Match(study, user_id, email) for user_id, email in addresses.items()]


def export(matches: Iterable[Match], user: User | None = None) -> str:
    """All that is held on these matches, as JSON."""
    exported = []
    for match in matches:
        if isinstance(match.holder, Panel):
            exported.append(records.of_panel(match.holder, match.user_id))
        else:
            match.holder.log(user, Event.Action.EXPORTED, "person.json")
            exported.append(records.of_study(match.holder, match.user_id, match.participation))
    return json.dumps(exported, cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)


def erase(matches: Sequence[Match], query: str, user: User | None = None) -> None:
    """Run again after an interruption, it finds the person in whatever is left.

    Panels go before studies, so that none that opens meanwhile can draw the person from one.
    """
    for match in matches:
        if isinstance(match.holder, Study) and match.participation is None:
            erasure.erase_what_only_the_id_finds(match.holder, match.user_id)
    for match in matches:
        if isinstance(match.holder, Panel):
            personal_files.erase_rows(match.holder.people, match.user_id)
    for match in matches:
        if isinstance(match.holder, Study):
            erasure.erase_from_series(match.holder, match.user_id, match.participation, user)
    user_ids = [match.user_id for match in matches]
    names = {query.strip(), *user_ids} - {""}
    discard_leftovers(names, user)
    discard_replaced()
    wipe_log()
