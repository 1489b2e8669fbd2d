"""What a panel or a study holds on one person, as their export has it.

A record has neither pseudonym nor algorithm. While the study is blind, it also lacks whatever
would tell the arms apart.
"""

from collections.abc import Iterator

from panels.models import Panel
from surveys.design.blueprint import Blueprint
from surveys.models import Participation, Study
from surveys.privacy.personal_files import personal_lists, personal_tables, rows_of
from surveys.taking import cards
from surveys.taking.route import Route

Record = dict[str, object]  # an object of the JSON file

EXPORTED_FIELDS = [
    "user_id",
    "email",
    "outside_id",
    "status",
    "language",
    "attributes",
    "flags",
    "exclusion",
    "mode",
    "promised",
    "payable",
    "paid_at",
    "bonus_paid",
    "invited_at",
    "consented_at",
    "finished_at",
]


def of_panel(panel: Panel, user_id: str) -> Record:
    return {"panel": panel.name, "rows": rows_of(panel.people, user_id)}


def of_study(study: Study, user_id: str, participation: Participation | None) -> Record:
    record: Record = {"study": str(study)}
    if participation:
        record["participation"] = of_participation(study, participation)
    for dataset in personal_tables(study):
        record[dataset.kind] = rows_of(dataset, user_id)
    if user_id:
        lists = personal_lists(study, user_id).values_list("items", flat=True)
        record["imported_lists"] = sorted(lists)  # the stored order would tell the algorithms
    return record


def of_participation(study: Study, person: Participation) -> Record:
    blueprint = Blueprint(study)
    record: Record = {name: getattr(person, name) for name in EXPORTED_FIELDS}
    version = person.consent_version  # the first is 1
    record["consent_text"] = study.consents[version - 1] if version else None
    record["mail"] = list(person.mails.values("mailing__purpose", "state", "sent_at"))
    record["answers"] = list(answers_of(blueprint, person))
    if study.blind:
        record["withheld_until_unblinding"] = ["lists_shown", "free text", "interview_notes"]
    else:
        record["lists_shown"] = titles_shown(blueprint, person)
        record["interview_notes"] = person.notes
    return record


def answers_of(blueprint: Blueprint, person: Participation) -> Iterator[Record]:
    for page in person.pages.order_by("pk"):
        for code, answer in page.answers.items():
            asked = blueprint.questions.get(code)
            if asked and asked.type.free_text and blueprint.study.blind:
                continue
            question = asked.text(person.language) if asked else code
            yield {"page": page.step, "question": question, "answer": answer}


def titles_shown(blueprint: Blueprint, person: Participation) -> list[list[str]]:
    every_list = cards.shown_lists(Route(blueprint, person), 0)  # position 0 gives them all
    return [[card.title for card in shown.cards] for shown in every_list]
