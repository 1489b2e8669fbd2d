"""What a panel or a study holds on one person, as their export has it.

A record has neither pseudonym nor algorithm. While the study is blind, it also lacks whatever
would tell the arms apart.
"""

from collections.abc import Iterator

from panels.models import Panel
from surveys.design.blueprint import Blueprint
from surveys.design.withheld import Withheld
from surveys.models import Participation, PostedLists, SeenUser, Study
from surveys.models.answers import CHOSEN_CODE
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
    if seen := SeenUser.objects.filter(pk=SeenUser.digest_of(study, user_id)).first():
        record["posted_in_stratum"] = seen.stratum.label
    if posted := PostedLists.objects.filter(participation=participation).first():
        record["posted_lists"] = sorted(content["items"] for content in posted.lists.values())
    return record


def of_participation(study: Study, person: Participation) -> Record:
    blueprint = Blueprint(study)
    record: Record = {name: getattr(person, name) for name in EXPORTED_FIELDS}
    version = person.consent_version  # the first is 1
    record["consent_text"] = study.consents[version - 1] if version else None
    record["mail"] = list(person.mails.values("mailing__purpose", "state", "sent_at"))
    withheld = Withheld(blueprint)
    record["answers"] = list(answers_of(blueprint, person, withheld))
    if not withheld.times:
        record["seconds_per_page"] = dict(
            person.pages.order_by("pk").values_list("step", "seconds")
        )
    if not withheld.actions:
        record["opened_or_played"] = list(actions_of(person))
    if study.blind:
        waiting = ["lists_shown", "free text", "interview_notes"]
        if withheld.anything:
            waiting.append("whatever tells the conditions apart")
        record["withheld_until_unblinding"] = waiting
    else:
        record["items_chosen"] = cards.chosen_titles(Route(blueprint, person), 0)
        record["lists_shown"] = titles_shown(blueprint, person)
        record["interview_notes"] = person.notes
    return record


def answers_of(blueprint: Blueprint, person: Participation, withheld: Withheld) -> Iterator[Record]:
    for page in person.pages.order_by("pk"):
        for code, answer in page.answers.items():
            if code in withheld.questions or (code == CHOSEN_CODE and withheld.choices):
                continue
            asked = blueprint.questions.get(code)
            if asked and asked.type.free_text and blueprint.study.blind:
                continue
            question = asked.text(person.language) if asked else code
            yield {"page": page.step, "question": question, "answer": answer}


def actions_of(person: Participation) -> Iterator[Record]:
    for page in person.pages.order_by("pk"):
        for action in page.actions or []:
            yield {"page": page.step, **action}


def titles_shown(blueprint: Blueprint, person: Participation) -> list[list[str]]:
    every_list = cards.shown_lists(Route(blueprint, person), 0)  # position 0 gives them all
    return [[card.title for card in shown.cards] for shown in every_list]
