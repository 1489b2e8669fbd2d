"""Creates or replaces a draft from a study file: all or nothing."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext as _

from blindtaste.core import progress
from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset, User
from blindtaste.core.storage.datasets import discarding_on_error
from blindtaste.core.tables.sources import Source
from panels.imports import replace_people
from surveys.building import editing, sampling_frame
from surveys.design import bank, platforms, question_rules, references
from surveys.design.blueprint import Blueprint
from surveys.importing import keeping, staging
from surveys.importing.studyfile import keys
from surveys.importing.studyfile.nodes import MAX_BYTES, Node
from surveys.importing.studyfile.values import one_of, read_value
from surveys.models import Algorithm, Construct, Question, Scale, Study
from surveys.readers import recommendations

Nodes = dict[str, Node]


def flattened(root: Node) -> Nodes:
    known = [*keys.SETTINGS, *keys.FILES, *keys.LISTS]
    found = root.mapping({key.partition(".")[0] for key in known}, required=["slug", "algorithms"])
    for section in [key for key in found if key not in known]:
        inner = [key.partition(".")[2] for key in known if key.startswith(section + ".")]
        found |= {
            f"{section}.{key}": node for key, node in found.pop(section).mapping(inner).items()
        }
    return found


def fill(instance: Any, nodes: Nodes, language: str) -> Any:
    for name, node in nodes.items():
        setattr(instance, name, read_value(instance._meta.get_field(name), node, language))
    return instance


def read_settings(nodes: Nodes) -> Study:
    language = (
        read_value(Study._meta.get_field("language"), nodes["language"])
        if "language" in nodes
        else "en"
    )
    study = fill(
        Study(), {name: nodes[key] for key, name in keys.SETTINGS.items() if key in nodes}, language
    )
    study.title = study.title or {language: study.slug}
    study.exits = platforms.restored_exits(study.exits)
    if study.languages == []:
        study.languages = [language]
    return study


def read_algorithms(node: Node) -> list[tuple[Algorithm, Node | None]]:
    algorithms: list[tuple[Algorithm, Node | None]] = []
    if not 2 <= len(node.entries()) <= 12:
        raise node.refusal(
            _("A study needs 2 to 12 algorithms, and this one has %(count)s.")
            % {"count": len(node.entries())}
        )
    for entry in node.entries():
        given = entry.mapping(
            ["name", "lists", "endpoint", "secret_env", "builtin"], required=["name"]
        )
        if len(given.keys() & {"lists", "endpoint", "builtin"}) > 1:
            raise entry.refusal(_("give only one of lists, endpoint and builtin."))
        algorithm = fill(
            Algorithm(), {name: given[name] for name in ("name", "endpoint") if name in given}, ""
        )
        if any(algorithm.name == other.name for other, _lists in algorithms):
            raise entry.refusal(_("“%(key)s” is given twice.") % {"key": algorithm.name})
        if "endpoint" in given:
            algorithm.source = Algorithm.Source.ENDPOINT
        elif "builtin" in given:
            algorithm.source = one_of(given["builtin"], ["random", "popular"])
        if "secret_env" in given:
            algorithm.secret = os.environ.get(given["secret_env"].text(), "")
            if not algorithm.secret:
                raise given["secret_env"].refusal(
                    _("the environment variable %(name)s is not set.")
                    % {"name": given["secret_env"].text()}
                )
        algorithms.append((algorithm, given.get("lists")))
    return algorithms


def read_question(study: Study, node: Node, construct: Construct | None = None) -> Question:
    if node.is_text and not construct:
        return bank.question(study, one_of(node, bank.question_names()))
    given = node.mapping(keys.QUESTION, required=["code", "text"])
    implied = {"type": Question.Type.CHOICE} if "choices" in given else {}
    return fill(Question(study=study, construct=construct, **implied), given, study.language)


def add_construct(study: Study, node: Node, origins: Nodes) -> None:
    given = (
        {"name": node}
        if node.is_text
        else node.mapping(["name", "scale", "better", "questions"], required=["name"])
    )
    entries = given.pop("questions").entries() if "questions" in given else []
    wanted = fill(Construct(), given, study.language)
    question_rules.check_scale_name(Blueprint(study), wanted.scale)
    if entries:
        construct = editing.add_construct(study, wanted.name, wanted.scale, wanted.better)
        add_questions(study, entries, origins, construct)
    elif name := bank.construct_name(wanted.name):
        editing.add_bank_construct(study, name, wanted.scale, wanted.better)
    else:
        raise Refusal(
            _("“%(name)s” is not in the bank, which has: %(names)s.")
            % {"name": wanted.name, "names": some(bank.CONSTRUCT_NAMES, 20)}
        )


def add_questions(
    study: Study, entries: list[Node], origins: Nodes, construct: Construct | None = None
) -> None:
    for entry in entries:
        with entry.blamed():
            question = read_question(study, entry, construct)
            editing.add_questions(study, [question])
            origins[question.code] = entry


def build_questionnaire(study: Study, nodes: Nodes) -> None:
    def entries(key: str) -> list[Node]:
        return nodes[key].entries() if key in nodes else []

    origins: Nodes = {}
    for entry in entries("scales"):
        with entry.blamed():
            scale = fill(
                Scale(study=study),
                entry.mapping(keys.SCALE, required=["name", "labels"]),
                study.language,
            )
            question_rules.check_scale(scale)
            if study.scales.filter(name=scale.name).exists():
                raise Refusal(_("“%(key)s” is given twice.") % {"key": scale.name})
            scale.save()
    for entry in entries("scale"):
        with entry.blamed():
            question_rules.check_scale_name(Blueprint(study), study.scale)
    for entry in entries("constructs"):
        with entry.blamed():
            add_construct(study, entry, origins)
    add_questions(study, entries("questions"), origins)
    if "template" in nodes:
        one_of(nodes["template"], ["one-pair"])
        editing.apply_one_pair_template(study)
    elif not nodes.keys() & {"constructs", "questions"}:
        for name in bank.CORE_CONSTRUCTS:
            editing.add_bank_construct(study, name)
    codes = list(study.questions.values_list("code", flat=True))
    if first := [one_of(entry, codes) for entry in entries("order")]:
        for order, code in enumerate(dict.fromkeys([*first, *codes])):
            study.questions.filter(code=code).update(order=order)
    check_questionnaire(Blueprint(study), nodes, origins)
    references.settle(study)


def check_questionnaire(blueprint: Blueprint, nodes: Nodes, origins: Nodes) -> None:
    questions = list(blueprint.study.questions.filter(code__in=origins))
    for question in questions:
        with origins[question.code].blamed():
            question_rules.check_scale_name(blueprint, question.scale)
    for question in questions:
        with origins[question.code].blamed():
            question_rules.check_question(blueprint, question)
    if "primary" in nodes:
        one_of(nodes["primary"], blueprint.constructs)


def stage_files(
    wanted: Study,
    read: Callable[[Node], Source],
    nodes: Nodes,
    algorithms: list[tuple[Algorithm, Node | None]],
) -> list[Dataset]:
    staged: list[Dataset] = []
    names = [algorithm.name for algorithm, _lists in algorithms]
    for key, kind in keys.FILES.items():
        if key in nodes:
            panel = next((dataset for dataset in staged if dataset.kind == "panel"), None)
            options = staging.options_for(kind, names, panel, wanted.arm_column)
            if kind == "panel":
                options = {"keep": wanted.panel_columns}
            staged += staging.STAGERS[kind](read(nodes[key]), **options)[0]
    known = staging.catalogue_keys([dataset for dataset in staged if dataset.kind == "catalogue"])
    parsed = cache(recommendations.read_lists)
    for number, (algorithm, node) in enumerate(algorithms, 1):
        if node:
            with progress.part(
                number / (len(algorithms) + 1), (number + 1) / (len(algorithms) + 1)
            ):
                source = read(node)
                tables = parsed(source)
                rows = staging.rows_for(algorithm.name, tables)
                staged.append(staging.store_lists(algorithm.name, rows, known, source.digest))
                if len(tables) == 1:
                    parsed.cache_clear()  # only a file with several algorithms is worth its memory
    return staged


def start_over(study: Study, wanted: Study, keep_seed: bool) -> None:
    for name, value in editing.settings_of(wanted).items():
        if not (name == "seed" and keep_seed):
            setattr(study, name, value)
    editing.discard_later(editing.datasets_of(study))
    study.datasets.clear()
    parts: list[models.Manager[Any]] = [
        study.algorithms,
        study.questions,
        study.constructs,
        study.scales,
        study.vouchers,
    ]
    for part in parts:
        part.all().delete()


def load_study(path: Path, owner: User | None = None) -> Study:
    def read(node: Node) -> Source:
        with node.blamed():
            return Source(node.text(), Source.from_path(path.parent / node.text()).data)

    nodes = flattened(Node.parse(path.name, Source.from_path(path, MAX_BYTES).text()))
    wanted, algorithms = read_settings(nodes), read_algorithms(nodes["algorithms"])
    if existing := Study.objects.filter(slug=wanted.slug).first():
        editing.require_draft(existing)
    with discarding_on_error():
        staged = stage_files(wanted, read, nodes, algorithms)
        by_kind = {dataset.kind: dataset for dataset in staged}
        if "panel" in by_kind:
            sampling_frame.frame_of(wanted, by_kind["panel"], by_kind.get("population")).check()
        with transaction.atomic():
            study = existing or editing.create(Study(slug=wanted.slug))
            with editing.editing(study) as locked:
                panel, secrets = (
                    study.panel,
                    dict(study.algorithms.values_list("endpoint", "secret")),
                )
                start_over(study, wanted, keep_seed=bool(existing) and "sample.seed" not in nodes)
                study.owner = owner or study.owner
                for algorithm, _lists in algorithms:
                    algorithm.study, algorithm.secret = (
                        study,
                        algorithm.secret or secrets.get(algorithm.endpoint, ""),
                    )
                    algorithm.save()
                for dataset in staged:
                    if (
                        dataset.kind == "panel"
                        and panel
                        and panel.name.startswith(f"{study.slug}: ")
                        and panel.study_set.count() == 1
                    ):
                        study.panel = panel
                        replace_people(panel, dataset)
                    else:
                        keeping.keep(locked, dataset)
                if "item_kind" in nodes:
                    study.item_kind = wanted.item_kind
                build_questionnaire(study, nodes)
    return study
