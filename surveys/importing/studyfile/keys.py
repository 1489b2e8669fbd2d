"""The study file's keys, in the order of writing. They follow from the settings and the kinds."""

from surveys.importing.kinds import KINDS
from surveys.models import Algorithm, Construct, Question, Scale, Study
from surveys.models.settings.definition import Setting

# Keys that are in no section come first.
SECTIONS = [
    "",
    "preferences",
    "decision",
    "sample",
    "weighting",
    "quality",
    "fieldwork",
    "repeat",
    "reward",
    "offline",
    "experiment",
]


def study_settings() -> dict[str, Setting]:
    """By section; within one, in the order of the study's concerns and of their definitions."""
    defined: dict[str, Setting] = {}
    for model in [*Study.__bases__, Study]:
        defined |= Setting.all_of(model)
    ordered = [setting for setting in defined.values() if not setting.follows]
    for setting in defined.values():
        if setting.follows:
            place = [other.key for other in ordered].index(setting.follows)
            ordered.insert(place + 1, setting)
    ordered.sort(key=lambda setting: SECTIONS.index(setting.section))
    return {setting.key: setting for setting in ordered}


SETTINGS = study_settings()
FILES = {kind.key: kind for kind in KINDS.values() if kind.key}
PARTS = ["template", "algorithms", "scales", "constructs", "questions", "order"]

# The keys in each entry of those parts.
ALGORITHM = Setting.all_of(Algorithm)
SCALE = Setting.all_of(Scale)
CONSTRUCT = Setting.all_of(Construct)
QUESTION = Setting.all_of(Question)
