"""What the apps above this one add to its pages.

They fill it in at start-up, so it loads no page.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.urls import reverse

from blindtaste.core.admin.pages import Request
from surveys.models import Study


class Link(NamedTuple):
    label: str
    url: str


def link(label: str, page: str, study: Study, *arguments: str) -> Link:
    return Link(label, reverse(page, args=[study.pk, *arguments]))


@dataclass
class Stage:
    """A row of a study's home page."""

    title: str
    summary: str
    links: Sequence[Link] = ()  # the first is the main one
    problems: list[str] = field(default_factory=list)
    done: bool = False
    optional: bool = False


@dataclass
class Extensions:
    # Further rows of the home page: those of a draft stand before "open", the others after it.
    stages: list[Callable[[Request, Study], Stage | None]] = field(default_factory=list)
    # The URL name of the page that lists the files about users: history, holdout and the like.
    user_files_page: str = "study"
    # The effective n under the real weights, once it is known.
    effective_n: Callable[[Study], float | None] = lambda study: None


extensions = Extensions()
