"""Finding, exporting and erasing one person, across studies and panels."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q, QuerySet

from blindtaste.core.models import Dataset, Job, TableDetails, User
from blindtaste.core.storage import datasets
from blindtaste.core.storage.database import wipe_log
from blindtaste.core.storage.stored_tables import load_table, rewrite_table
from panels.models import Panel
from surveys.building import editing, readiness
from surveys.design.blueprint import Blueprint
from surveys.importing.staging import PER_USER
from surveys.models import VOID, Event, Kind, Participation, RankedList, Study, locks
from surveys.taking import cards, withdrawal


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
        known_as = self.user_id or (self.participation and self.participation.outside_id)
        return f"{self.holder.scope}:{known_as}"


def rows_named(dataset: Dataset, query: str) -> dict[str, str]:
    """The ids, with their addresses, of the rows that have this id or address."""
    table = load_table(
        dataset, ["user_id", *(["email"] * ("email" in TableDetails.of(dataset).headers))]
    )
    table = table.only(
        (table.frame["user_id"] == query) | (table.optional("email").str.lower() == query.lower())
    )
    return dict(zip(table.frame["user_id"], table.optional("email"), strict=True))


def personal_tables(study: Study) -> QuerySet[Dataset]:
    return study.datasets.filter(kind__in=["frame", *PER_USER]).order_by("-pk")


def personal_lists(study: Study, user_id: str) -> QuerySet[RankedList]:
    return RankedList.objects.filter(dataset__algorithms__study=study, user_id=user_id)


def in_study(study: Study, query: str) -> Iterator[Match]:
    named = Q(user_id=query) | Q(email__iexact=query) | Q(outside_id=query)
    if people := list(study.participations.filter(named, kind=Kind.REAL)):
        yield from (Match(study, person.user_id, person.email, person) for person in people)
        return
    # Somebody who was never invited may still be in the study's files.
    found = rows_named(study.panel.people, query) if study.panel and study.is_draft else {}
    if personal_lists(study, query).exists():
        found.setdefault(query, "")
    for dataset in personal_tables(study):
        found |= {
            user_id: email or found.get(user_id, "")
            for user_id, email in rows_named(dataset, query).items()
        }
    yield from (Match(study, user_id, email) for user_id, email in found.items())


def find(query: str, studies: Iterable[Study], panels: Iterable[Panel]) -> list[Match]:
    """By user id, email address or platform id."""
    if not (query := query.strip()):
        return []
    matches = [
        match for study in studies if not study.rehearsal_of_id for match in in_study(study, query)
    ]
    return matches + [
        Match(panel, *row) for panel in panels for row in rows_named(panel.people, query).items()
    ]


def rows_of(dataset: Dataset, user_id: str) -> list[dict[Any, Any]]:
    frame = load_table(dataset).frame.drop(columns="_stratum", errors="ignore")
    return frame[frame["user_id"] == user_id].to_dict("records") if user_id else []


def session_of(study: Study, person: Participation) -> dict[str, Any]:
    """With neither pseudonym nor algorithm.

    While the study is blind, also without what would tell the arms apart.
    """
    blueprint = Blueprint(study)
    facts = (
        "user_id email outside_id status language attributes flags exclusion mode promised "
        "payable paid_at bonus_paid invited_at consented_at finished_at"
    )
    record = {name: getattr(person, name) for name in facts.split()}
    record["consent_text"] = (
        study.consents[person.consent_version - 1] if person.consent_version else None
    )
    record["mail"] = list(person.mails.values("mailing__purpose", "state", "sent_at"))
    record["answers"] = [
        {
            "page": page.step,
            "question": asked.text(person.language) if asked else code,
            "answer": answer,
        }
        for page in person.pages.order_by("pk")
        for code, answer in page.answers.items()
        if not ((asked := blueprint.questions.get(code)) and study.blind and asked.type.free_text)
    ]
    if study.blind:
        return record | {
            "withheld_until_unblinding": ["lists_shown", "free text", "interview_notes"]
        }
    shown = [[card.title for card in one.cards] for one in cards.shown_lists(blueprint, person, 0)]
    return record | {"lists_shown": shown, "interview_notes": person.notes}


def record_of(match: Match, user: User | None) -> dict[str, Any]:
    holder = match.holder
    if isinstance(holder, Panel):
        return {"panel": holder.name, "rows": rows_of(holder.people, match.user_id)}
    holder.log(user, Event.Action.EXPORTED, "person.json")
    record: dict[str, Any] = {"study": str(holder)}
    if match.participation:
        record["participation"] = session_of(holder, match.participation)
    record |= {dataset.kind: rows_of(dataset, match.user_id) for dataset in personal_tables(holder)}
    if match.user_id:
        record["imported_lists"] = sorted(
            personal_lists(holder, match.user_id).values_list("items", flat=True)
        )
    return record


def export(matches: Iterable[Match], user: User | None = None) -> str:
    return json.dumps(
        [record_of(match, user) for match in matches],
        cls=DjangoJSONEncoder,
        indent=2,
        ensure_ascii=False,
    )


def without(user_id: str, frame: pd.DataFrame) -> pd.DataFrame:
    theirs = frame["user_id"] == user_id
    if "_stratum" not in frame:
        return frame[~theirs]
    frame.loc[theirs, frame.columns != "_stratum"] = (
        ""  # the empty row keeps everyone else's place in the draw
    )
    return frame


def erase(matches: Sequence[Match], query: str, user: User | None = None) -> None:
    """Panels go first, so that no study that opens meanwhile can draw the person from one."""
    for match in matches:
        if isinstance(match.holder, Panel):
            rewrite_table(match.holder.people, partial(without, match.user_id))
    for match in matches:
        if isinstance(match.holder, Study):
            erase_from_study(match.holder, match, user)
    discard_leftovers({query.strip(), *(match.user_id for match in matches)} - {""}, user)
    wipe_log()


def erase_from_study(study: Study, match: Match, user: User | None) -> None:
    """All or nothing, and under the lock: the study may have been opened since the person was
    found.
    """
    user_id = match.user_id
    with locks.locked(study):
        theirs = (
            Q(user_id=user_id) if user_id else Q(pk=match.participation and match.participation.pk)
        )
        person = study.participations.filter(theirs, kind=Kind.REAL).first()
        if person:
            forget(person, user)
        if user_id:
            editing.drop_rehearsal(study)
            readiness.forget_findings(study)
            for dataset in personal_tables(study):
                rewrite_table(dataset, partial(without, user_id))
            study.participations.filter(kind=Kind.PREVIEW, user_id=user_id).delete()
            # A copy of the study shares these lists, and must keep them while it has invited the
            # same person.
            invited = Participation.objects.filter(
                user_id=user_id,
                study__in=Study.objects.filter(algorithms__datasets__algorithms__study=study),
            )
            personal_lists(study, user_id).exclude(
                dataset__algorithms__study__in=invited.values("study")
            ).delete()
        if not (person and person.consented_at):
            study.log(user, Event.Action.ERASED)
        withdrawal.announce_erasure(study.pk)


def forget(person: Participation, user: User | None) -> None:
    row = Participation.objects.filter(pk=person.pk)
    if row.filter(consented_at=None).delete()[0]:
        return
    withdrawal.withdraw(person, user)
    person.mails.all().delete()
    person.study.vouchers.filter(participation=person).update(participation=None)
    row.update(
        user_id="", email="", outside_id="", token=f"{VOID}{person.pk}", interview_token=None
    )
    row.filter(paid_at=None, decision="").update(
        payable=False
    )  # a reward that is spent still counts against the capacity


def mentions(dataset: Dataset, names: Collection[str]) -> bool:
    if dataset.kind == "upload":  # it has not been read, so it may
        return True
    if dataset.kind == "lists":
        return RankedList.objects.filter(dataset=dataset, user_id__in=names).exists()
    return dataset.kind in {"panel", "frame", *PER_USER} and any(
        rows_named(dataset, name) for name in names
    )


def leftovers(names: Collection[str], user: User | None) -> list[int]:
    """Files that nothing uses and that have one of these ids or addresses: unconfirmed uploads, or
    what a crash left.

    Those that a job is still reading stay, and for a `user` so do other people's uploads.
    """
    candidates = datasets.unused()
    for job in Job.objects.filter(arguments__has_key="uploads"):
        if job.pending:  # what it has made so far is not yet on record
            candidates = candidates.exclude(pk__in=job.arguments["uploads"]).filter(
                created_at__lt=job.created_at
            )
        elif user and job.user_id != user.pk:
            candidates = candidates.exclude(pk__in=(job.result or {}).get("datasets", []))
    return [dataset.pk for dataset in candidates if mentions(dataset, names)]


def discard_leftovers(names: Collection[str], user: User | None) -> None:
    ids = leftovers(names, user)
    for job in Job.objects.filter(result__has_key="datasets"):
        if job.result and set(job.result["datasets"]) & set(
            ids
        ):  # it holds the first rows, for the review page
            ids += job.result["datasets"]
            Job.objects.filter(pk=job.pk).update(result=None)
    datasets.discard_unused(ids)
