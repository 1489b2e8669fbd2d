"""Gives an empty draft the scales, constructs and questions of a study file."""

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from surveys.building import editing
from surveys.design import bank, question_rules, references
from surveys.design.blueprint import Blueprint
from surveys.importing.studyfile import keys
from surveys.importing.studyfile.nodes import Node, Nodes
from surveys.importing.studyfile.notations import fill
from surveys.models import Construct, Question, Scale, Study

MOST_CONSTRUCTS_NAMED = 20

Origins = dict[str, Node]  # by a question's code: its entry, to blame if a later check refuses it


def build_questionnaire(study: Study, nodes: Nodes) -> None:
    def entries(key: str) -> list[Node]:
        return nodes[key].entries() if key in nodes else []

    for entry in entries("scales"):
        with entry.blamed():
            add_scale(study, entry)
    if "scale" in nodes:
        with nodes["scale"].blamed():
            question_rules.check_scale_name(Blueprint(study), study.scale)

    origins: Origins = {}
    for entry in entries("constructs"):
        with entry.blamed():
            origins |= add_construct(study, entry)
    origins |= add_questions(study, entries("questions"))
    if "template" in nodes:
        nodes["template"].one_of(["one-pair"])
        editing.apply_one_pair_template(study)
    elif "constructs" not in nodes and "questions" not in nodes:
        for name in bank.CORE_CONSTRUCTS:
            editing.add_bank_construct(study, name)
    put_first(study, entries("order"))

    blueprint = Blueprint(study)
    check_questions(blueprint, origins)
    if "primary" in nodes:
        nodes["primary"].one_of(blueprint.constructs)
    references.settle(study)


def add_scale(study: Study, entry: Node) -> None:
    scale = Scale(study=study)
    nodes = entry.mapping(keys.SCALE, required=["name", "labels"])
    fill(scale, keys.SCALE, nodes, study.language)
    question_rules.check_scale(scale)
    if study.scales.filter(name=scale.name).exists():
        raise Refusal(_("“%(key)s” is given twice.") % {"key": scale.name})
    scale.save()


def add_construct(study: Study, entry: Node) -> Origins:
    """One that lists no questions of its own comes from the bank."""
    if entry.is_text:
        nodes = {"name": entry}
    else:
        nodes = entry.mapping([*keys.CONSTRUCT, "questions"], required=["name"])
    own_questions = nodes.pop("questions").entries() if "questions" in nodes else []
    wanted = Construct()
    fill(wanted, keys.CONSTRUCT, nodes, study.language)
    question_rules.check_scale_name(Blueprint(study), wanted.scale)
    if own_questions:
        construct = editing.add_construct(study, wanted.name, wanted.scale, wanted.better)
        return add_questions(study, own_questions, construct)
    name_in_bank = bank.construct_name(wanted.name)
    if not name_in_bank:
        text = _("“%(name)s” is not in the bank, which has: %(names)s.")
        names = some(bank.CONSTRUCT_NAMES, MOST_CONSTRUCTS_NAMED)
        raise Refusal(text % {"name": wanted.name, "names": names})
    editing.add_bank_construct(study, name_in_bank, wanted.scale, wanted.better)
    return {}


def add_questions(study: Study, entries: list[Node], construct: Construct | None = None) -> Origins:
    origins = {}
    for entry in entries:
        with entry.blamed():
            question = read_question(study, entry, construct)
            editing.add_questions(study, [question])
        origins[question.code] = entry
    return origins


def read_question(study: Study, entry: Node, construct: Construct | None) -> Question:
    if entry.is_text and not construct:
        return bank.question(study, entry.one_of(bank.question_names()))
    nodes = entry.mapping(keys.QUESTION, required=["code", "text"])
    question = Question(study=study, construct=construct)
    if "choices" in nodes:
        question.type = Question.Type.CHOICE  # unless the entry gives a type
    fill(question, keys.QUESTION, nodes, study.language)
    return question


def put_first(study: Study, entries: list[Node]) -> None:
    """The questions that the entries name come first, and the others keep their order."""
    if not entries:
        return
    codes = list(study.questions.values_list("code", flat=True))
    first_codes = [entry.one_of(codes) for entry in entries]
    for order, code in enumerate(dict.fromkeys([*first_codes, *codes])):
        study.questions.filter(code=code).update(order=order)


def check_questions(blueprint: Blueprint, origins: Origins) -> None:
    questions = list(blueprint.study.questions.filter(code__in=origins))
    # All the scales come first, since checking one question looks at the others.
    for question in questions:
        with origins[question.code].blamed():
            question_rules.check_scale_name(blueprint, question.scale)
    for question in questions:
        with origins[question.code].blamed():
            question_rules.check_question(blueprint, question)
