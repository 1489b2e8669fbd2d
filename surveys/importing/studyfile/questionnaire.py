"""Gives an empty draft the scales, constructs and questions of a study file."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from surveys.building import constructs, editing
from surveys.building.checks.analysis_plan import decision_problems, model_problems
from surveys.building.checks.questions import not_about_lists
from surveys.design import bank, question_rules, references, unused_settings
from surveys.design.blueprint import Blueprint
from surveys.importing.studyfile import keys
from surveys.importing.studyfile.nodes import Node, Nodes
from surveys.importing.studyfile.notations import fill
from surveys.models import Construct, Place, Question, Scale, Study

MOST_CONSTRUCTS_NAMED = 20
CONSTRUCT_PLACES = [Place.BEFORE.value, Place.LIST.value, Place.END.value]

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
    for key, names in [("primary", [study.primary]), ("composite", study.composite)]:
        for name in names:
            if name in blueprint.person_constructs:
                raise nodes[key].refusal(not_about_lists(blueprint, name))
    if "primary" in nodes:
        nodes["primary"].one_of(blueprint.constructs)
    for key, problems in [("model", model_problems), ("decision.baseline", decision_problems)]:
        if key in nodes and (problem := next(problems(blueprint), None)):
            raise nodes[key].refusal(problem)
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
    """An entry that names a construct again, with another place, asks it there too."""
    if entry.is_text:
        nodes = {"name": entry}
    else:
        nodes = entry.mapping([*keys.CONSTRUCT, "place", "questions"], required=["name"])
    own_questions = nodes.pop("questions").entries() if "questions" in nodes else []
    places = read_places(nodes.pop("place")) if "place" in nodes else []
    wanted = Construct()
    fill(wanted, keys.CONSTRUCT, nodes, study.language)
    question_rules.check_scale_name(Blueprint(study), wanted.scale)
    earlier_codes = set(study.questions.values_list("code", flat=True))

    origins: Origins = {}
    if construct := asked_elsewhere(study, wanted, places):
        origins = ask_again(construct, own_questions, places)
    else:
        if own_questions:
            construct = editing.add_construct(study, wanted.name, wanted.scale, wanted.better)
            origins = add_questions(study, own_questions, construct, places)
        else:
            construct = add_from_bank(study, wanted)
        if places:
            constructs.ask_at(construct, places)
    added = construct.questions.exclude(code__in=earlier_codes)
    return {question.code: origins.get(question.code, entry) for question in added}


def read_places(node: Node) -> list[str]:
    """In the order of asking."""
    named = [entry.one_of(CONSTRUCT_PLACES) for entry in node.entries()]
    return [place for place in CONSTRUCT_PLACES if place in named]


def add_from_bank(study: Study, wanted: Construct) -> Construct:
    name_in_bank = bank.construct_name(wanted.name)
    if not name_in_bank:
        text = _("“%(name)s” is not in the bank, which has: %(names)s.")
        names = some(bank.CONSTRUCT_NAMES, MOST_CONSTRUCTS_NAMED)
        raise Refusal(text % {"name": wanted.name, "names": names})
    return editing.add_bank_construct(study, name_in_bank, wanted.scale, wanted.better)


def asked_elsewhere(study: Study, wanted: Construct, places: list[str]) -> Construct | None:
    """The construct of that name, if it is there already but in none of these places."""
    named = study.constructs.filter(name=wanted.name)
    in_bank = study.constructs.filter(name=bank.construct_name(wanted.name) or "")
    construct = named.first() or in_bank.first()
    if not (construct and places) or set(places) & set(constructs.places_of(construct)):
        return None
    for name in ["scale", "better"]:
        if getattr(wanted, name) not in {"", getattr(construct, name)}:
            text = _("“%(key)s” must be as in the first entry for “%(name)s”.")
            raise Refusal(text % {"key": name, "name": construct.name})
    return construct


def ask_again(construct: Construct, entries: list[Node], places: list[str]) -> Origins:
    """With the same questions, unless the entry has its own."""
    study = construct.study
    all_places = [*constructs.places_of(construct), *places]
    question_rules.check_construct_places(construct.name, all_places)
    if not entries:
        constructs.ask_at(construct, all_places)
        return {}
    questions = [read_question(study, entry, construct, places) for entry in entries]
    if construct.questions.filter(code__in=[question.code for question in questions]).exists():
        questions = constructs.repeated_at(questions, places[0])
    editing.add_questions(study, questions)
    return {question.code: entry for question, entry in zip(questions, entries, strict=True)}


def add_questions(
    study: Study,
    entries: list[Node],
    construct: Construct | None = None,
    places: Sequence[str] = (),
) -> Origins:
    origins = {}
    for entry in entries:
        with entry.blamed():
            question = read_question(study, entry, construct, places)
            editing.add_questions(study, [question])
        origins[question.code] = entry
    return origins


def read_question(
    study: Study, entry: Node, construct: Construct | None, places: Sequence[str]
) -> Question:
    """`places` are those that its construct's entry names."""
    if entry.is_text and not construct:
        return bank.question(study, entry.one_of(bank.question_names()))
    nodes = entry.mapping(keys.QUESTION, required=["code", "text"])
    question = Question(study=study, construct=construct)
    if "choices" in nodes:
        question.type = Question.Type.CHOICE  # unless the entry gives a type
    if places:
        question.place = nodes["place"].one_of(places) if "place" in nodes else places[0]
    fill(question, keys.QUESTION, nodes, study.language)
    for name, reason in unused_settings.of(question).items():
        raise nodes[name].refusal(reason)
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
