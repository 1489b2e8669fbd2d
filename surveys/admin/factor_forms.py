"""The forms for a factor: all of it in a draft, and its instructions once the study is open."""

from collections.abc import Iterator
from typing import Any, NamedTuple, cast

from django import forms
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Section
from blindtaste.core.texts import Label, Text, TextFormField
from surveys.admin.appearance_boxes import LimitsField, as_invalid, label_of
from surveys.admin.card_columns import further_columns, usual_parts
from surveys.admin.forms import StudyPartForm, checkboxes
from surveys.design.blueprint import Blueprint
from surveys.importing.studyfile import factors
from surveys.importing.studyfile.factors import LEVEL_SETTINGS
from surveys.importing.studyfile.nodes import Node
from surveys.models import Layout, Study
from surveys.models.settings.design import LONGEST_LIST, MOST_CONDITIONS
from surveys.models.settings.values import Factor, Level, LevelSettings

FEWEST_LEVELS = 2
SPARE_LEVELS = 4  # that one saving can add
INSTRUCTION_ROWS = 3
UNCHANGED = ("", _("As in the study"))
IN_VIEW = ["list_length", "layout", "explanations"]
FOLDS = {
    _("Choosing"): ["choose"],
    _("Further columns"): ["show", "no_columns"],
    _("Instructions"): ["instructions"],
}


def field_name(number: int, key: str) -> str:
    return f"level-{number}-{key}"


def instructions_box(study: Study, held: Text, **options: Any) -> TextFormField:
    """A language that is no longer offered keeps its box for as long as it has text."""
    languages = list(dict.fromkeys([*study.possible_languages, *held]))
    return TextFormField(languages, INSTRUCTION_ROWS, initial=held, **options)


class LevelLimitsField(LimitsField):
    """None if the level leaves choosing as the study has it."""

    def __init__(self, settings: LevelSettings) -> None:
        super().__init__(LEVEL_SETTINGS["choose"])
        self.help_text = _("Leave both empty for the study's setting. 0 and 0 is no choosing.")
        if "choose" in settings:
            self.initial = settings["choose"] or [0, 0]

    def compress(self, data_list: Any) -> object:
        return super().compress(data_list) if data_list else None


def level_fields(study: Study, level: Level, columns: list[str]) -> dict[str, forms.Field]:
    settings = level["settings"]
    fields: dict[str, forms.Field] = {
        "name": forms.CharField(label=_("Name"), required=False, initial=level["name"]),
        "list_length": forms.IntegerField(
            label=label_of(LEVEL_SETTINGS["list_length"]),
            required=False,
            min_value=1,
            max_value=LONGEST_LIST,
            initial=settings.get("list_length"),
            widget=forms.NumberInput({"placeholder": UNCHANGED[1]}),
        ),
        "layout": forms.TypedChoiceField(
            label=label_of(LEVEL_SETTINGS["layout"]),
            required=False,
            choices=[UNCHANGED, *Layout.choices],
            empty_value=None,
            initial=settings.get("layout"),
        ),
        "explanations": forms.NullBooleanField(
            label=_("Explanations"),
            required=False,
            initial=settings.get("explanations"),
            widget=forms.Select(choices=[UNCHANGED, (True, _("Shown")), (False, _("Hidden"))]),
        ),
        "choose": LevelLimitsField(settings),
        "instructions": instructions_box(
            study,
            settings.get("instructions", {}),
            label=label_of(LEVEL_SETTINGS["instructions"]),
            help_text=_("Markdown. Leave empty for the study's instructions."),
            required=False,
        ),
    }
    if columns or "show" in settings:
        # Those that are shown come first, so that saving keeps their order.
        offered = dict.fromkeys([*settings.get("show", []), *columns])
        fields["show"] = checkboxes(
            label_of(LEVEL_SETTINGS["show"]),
            zip(offered, offered, strict=True),
            _(
                "What any level ticks is shown only where it is ticked. Tick nothing for the "
                "study's setting."
            ),
        )
        fields["show"].initial = settings.get("show")
        fields["no_columns"] = forms.BooleanField(
            label=_("Show no further columns"), required=False, initial=settings.get("show") == []
        )
    return fields


class Fold(NamedTuple):
    title: Label
    fields: list[forms.BoundField]
    is_open: bool


def is_filled(field: forms.BoundField) -> bool:
    value = field.value()
    parts = value if isinstance(value, list) else [value]
    return bool(field.errors) or any(parts) or value == [0, 0]


class LevelBoxes:
    """One level's fields, as the page groups them."""

    def __init__(self, form: "FactorForm", number: int) -> None:
        self.fields = {key: form[field_name(number, key)] for key in form.keys_of_level[number]}
        self.name = self.fields["name"]
        self.removal = self.fields.get("remove")
        self.in_view = [self.fields[key] for key in IN_VIEW]
        self.is_spare = number >= max(len(form.held["levels"]), FEWEST_LEVELS)
        self.is_used = any(map(is_filled, self.fields.values()))

    def folds(self) -> Iterator[Fold]:
        for title, keys in FOLDS.items():
            if fields := [self.fields[key] for key in keys if key in self.fields]:
                yield Fold(title, fields, is_open=any(map(is_filled, fields)))


class FactorPartForm(StudyPartForm):
    """A factor is no row of its own, so none of the study's fields is in its form."""

    class Meta:
        model = Study
        fields: list[str] = []

    def note_texts(self) -> None:
        """Call this once all the fields are there."""
        self.stored |= {name: self.fields[name].initial for name in self.text_fields()}
        self.offer_to_keep_versions()


class FactorForm(FactorPartForm):
    def __init__(self, study: Study, held: Factor | None, **options: Any) -> None:
        super().__init__(study, **options)
        self.held = held or Factor(name="", levels=[])
        self.fields["name"] = forms.CharField(
            label=_("Name of the factor"),
            help_text=_("Such as length. Participants see no name of a factor or a level."),
            initial=self.held["name"],
        )
        self.keys_of_level: list[list[str]] = []
        blueprint = Blueprint(study)
        columns = [*blueprint.shown_columns, *further_columns(blueprint), *usual_parts(blueprint)]
        for level in self.held["levels"]:
            removal = forms.BooleanField(label=_("Remove this level"), required=False)
            self.add_level(level_fields(study, level, columns) | {"remove": removal})
        while len(self.keys_of_level) < self.room_for_levels():
            self.add_level(level_fields(study, Level(name="", settings={}), columns))
        self.note_texts()

    @property
    def made_from(self) -> Factor:
        return self.held

    def room_for_levels(self) -> int:
        """A stale page may have had more."""
        sent = sum(field_name(number, "name") in self.data for number in range(MOST_CONDITIONS))
        wanted = max(len(self.held["levels"]), FEWEST_LEVELS) + SPARE_LEVELS
        return max(sent, min(wanted, MOST_CONDITIONS))

    def add_level(self, fields: dict[str, forms.Field]) -> None:
        number = len(self.keys_of_level)
        self.keys_of_level.append(list(fields))
        self.fields |= {field_name(number, key): field for key, field in fields.items()}

    def head(self) -> list[Section]:
        return [Section([self["name"]])]

    def levels(self) -> list[LevelBoxes]:
        return [LevelBoxes(self, number) for number in range(len(self.keys_of_level))]

    def typed(self, number: int, key: str) -> Any:
        return self.cleaned_data.get(field_name(number, key))

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        with as_invalid():
            return factors.checked_factor_name(Node.of_typed(name), name)

    def clean(self) -> dict[str, object]:
        names: list[str] = []
        for number in self.kept_levels():
            try:
                names.append(self.checked_level_name(number, taken=names))
            except forms.ValidationError as error:
                self.add_error(field_name(number, "name"), error)
            if self.typed(number, "show") and self.typed(number, "no_columns"):
                text = _("Tick either columns or this, not both.")
                self.add_error(field_name(number, "no_columns"), text)
        return self.cleaned_data

    def checked_level_name(self, number: int, taken: list[str]) -> str:
        name = self.typed(number, "name")
        if not name:
            raise forms.ValidationError(_("Give this level a name."))
        node = Node.of_typed(name)
        with as_invalid():
            return factors.checked_name(node, node.as_key(taken))

    def kept_levels(self) -> list[int]:
        """The numbers of those that were there or have been filled in, unless they are to go."""
        in_use = filter(self.is_in_use, range(len(self.keys_of_level)))
        return [number for number in in_use if not self.typed(number, "remove")]

    def is_in_use(self, number: int) -> bool:
        was_there = number < len(self.held["levels"])
        return was_there or bool(self.typed(number, "name") or self.settings_of(number))

    def settings_of(self, number: int) -> LevelSettings:
        typed = {key: self.typed(number, key) for key in LEVEL_SETTINGS}
        typed["instructions"] = typed["instructions"] or None
        typed["show"] = [] if self.typed(number, "no_columns") else typed["show"] or None
        return cast(LevelSettings, {key: v for key, v in typed.items() if v is not None})

    def factor(self) -> Factor:
        levels = [
            Level(name=self.typed(number, "name"), settings=self.settings_of(number))
            for number in self.kept_levels()
        ]
        return Factor(name=self.cleaned_data["name"], levels=levels)

    def removed_levels(self) -> list[Level]:
        held = enumerate(self.held["levels"])
        return [level for number, level in held if self.typed(number, "remove")]


class InstructionsForm(FactorPartForm):
    """A level keeps its instructions, and gets none that it did not have."""

    def __init__(self, study: Study, factor: Factor, **options: Any) -> None:
        super().__init__(study, **options)
        self.level_names = {}  # by the name of their field
        for number, level in enumerate(factor["levels"]):
            if held := level["settings"].get("instructions"):
                name = field_name(number, "instructions")
                label = _("Instructions of “%(level)s”") % {"level": level["name"]}
                self.fields[name] = instructions_box(study, held, label=label)
                self.level_names[name] = level["name"]
        self.note_texts()

    def texts_by_level(self) -> dict[str, Text]:
        return {level: self.cleaned_data[name] for name, level in self.level_names.items()}
