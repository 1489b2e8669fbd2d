"""Reads a study file's algorithms."""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _

from surveys.importing.studyfile import keys
from surveys.importing.studyfile.nodes import Node
from surveys.importing.studyfile.notations import fill
from surveys.models import Algorithm
from surveys.models.settings.design import MOST_ALGORITHMS

SOURCE_KEYS = {"lists", "similar", "endpoint", "page", "builtin"}
BUILT_IN = [Algorithm.Source.RANDOM.value, Algorithm.Source.POPULAR.value]

Environment = Mapping[str, str] | None  # None for a file whose author may not read the server's


class ListedAlgorithm(NamedTuple):
    algorithm: Algorithm  # not saved yet
    file: Node | None  # where the study file names its lists, or its table of similar items


def read_algorithms(node: Node, environment: Environment) -> list[ListedAlgorithm]:
    entries = node.entries()
    if not 1 <= len(entries) <= MOST_ALGORITHMS:
        text = _("A study needs 1 to 12 algorithms, and this one has %(count)s.")
        raise node.refusal(text % {"count": len(entries)})
    listed: list[ListedAlgorithm] = []
    for entry in entries:
        taken_names = [earlier.algorithm.name for earlier in listed]
        listed.append(read_algorithm(entry, taken_names, environment))
    return listed


def read_algorithm(
    entry: Node, taken_names: list[str], environment: Environment
) -> ListedAlgorithm:
    nodes = entry.mapping({"name", "levels", "secret_env", *SOURCE_KEYS}, required=["name"])
    if len(nodes.keys() & SOURCE_KEYS) > 1:
        raise entry.refusal(_("give only one of lists, similar, endpoint, page and builtin."))
    algorithm = Algorithm()
    fill(algorithm, keys.ALGORITHM, {key: nodes[key] for key in keys.ALGORITHM if key in nodes})
    if algorithm.name in taken_names:
        raise entry.refusal(_("“%(key)s” is given twice.") % {"key": algorithm.name})
    if "endpoint" in nodes:
        algorithm.source = Algorithm.Source.ENDPOINT
    elif "page" in nodes:
        algorithm.source = Algorithm.Source.PAGE
    elif "similar" in nodes:
        algorithm.source = Algorithm.Source.SIMILAR
    elif "builtin" in nodes:
        algorithm.source = nodes["builtin"].one_of(BUILT_IN)
    elif "lists" in nodes and is_posted(nodes["lists"]):
        algorithm.source = Algorithm.Source.API
        del nodes["lists"]
    if "secret_env" in nodes:
        algorithm.secret = read_secret(nodes["secret_env"], environment)
    return ListedAlgorithm(algorithm, nodes.get("lists") or nodes.get("similar"))


def is_posted(lists: Node) -> bool:
    return lists.is_text and lists.text() == Algorithm.Source.API


def read_secret(node: Node, environment: Environment) -> str:
    """The file only names an environment variable, so that it can be shared."""
    if environment is None:
        raise node.refusal(_("an uploaded file cannot use it. Enter the secret in the admin."))
    variable = node.text()
    secret = environment.get(variable)
    if not secret:
        raise node.refusal(_("the environment variable %(name)s is not set.") % {"name": variable})
    return secret
