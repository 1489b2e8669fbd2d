"""The study files in examples/designs, from which a new draft can start."""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import User
from blindtaste.core.storage.datasets import discarding_on_error
from blindtaste.core.texts import Label
from surveys.importing.studyfile import uploaded
from surveys.importing.studyfile.folders import OnDisk
from surveys.models import Study


@dataclass(frozen=True)
class Template:
    title: Label
    summary: Label
    needs_server: bool = False  # of the researcher's own


# By the name of the file.
TEMPLATES = {
    "one-pair": Template(
        _("One pair, side by side"),
        _("Two of three algorithms, with or without predicted ratings."),
    ),
    "choice-overload": Template(
        _("Choice overload"),
        _("List length crossed with diversity. People choose one, and say how that felt."),
    ),
    "rows-or-list": Template(
        _("Rows or a list"),
        _("The same items as one list or as five labelled rows. People choose one."),
    ),
    "explanation-styles": Template(
        _("Explanation styles"),
        _("One list explained in three ways, with an attitude asked beforehand."),
    ),
    "explained-or-not": Template(
        _("Explained or not, in Portuguese"),
        _("Three algorithms crossed with explanations, with badges and details."),
    ),
    "listen-and-rate": Template(
        _("Listen and rate"),
        _("People play each track of a playlist, and rate it."),
    ),
    "listening-sessions": Template(
        _("Twelve weeks of listening"),
        _("Personal playlists each week, with an attitude asked before and after."),
    ),
    "open-and-read": Template(
        _("Open and read"),
        _("People read articles and choose those to keep, twice, 48 hours apart."),
    ),
    "steered-rounds": Template(
        _("Steered rounds"),
        _("Choices and a slider steer the next round of a live recommender."),
        needs_server=True,
    ),
    "conversation": Template(
        _("A conversation"),
        _("People use a system of your own, and come back for the questions."),
        needs_server=True,
    ),
}


def designs_folder() -> Path:
    """A wheel carries it inside the package, and a checkout among its examples."""
    in_package = settings.PACKAGE / "designs"
    return in_package if in_package.is_dir() else settings.PACKAGE.parent / "examples/designs"


def create(name: str, user: User) -> Study:
    """A new draft of the user's, with the example's items and lists for them to replace."""
    folder = OnDisk(designs_folder() / f"{name}.yaml")
    text = folder.text()
    with discarding_on_error():
        tables = uploaded.parsed(folder.name, text, user).stage(folder)
        return uploaded.create(folder.name, text, tables.staged, user)
