"""A setting is defined once, and the study file and the admin's box both follow from that."""

import pytest
import yaml
from django import forms
from django.db import models
from pydantic import TypeAdapter

from blindtaste.core.texts import TextField
from surveys.admin.analysis_plan import PlanForm
from surveys.admin.appearance import AppearanceForm
from surveys.admin.boxes import SettingField
from surveys.admin.conditions import BetweenForm
from surveys.admin.product import ProductForm
from surveys.admin.recruitment import RecruitmentForm
from surveys.admin.series import ScheduleForm
from surveys.admin.settings import DesignForm, SampleForm, TextsForm
from surveys.importing.studyfile import keys
from surveys.importing.studyfile.nodes import Node
from surveys.importing.studyfile.notations import NOTATIONS, SPLITTERS, read_value, written_value
from surveys.models import Study
from surveys.models.settings import values
from surveys.models.settings.definition import Setting

EXAMPLES = {
    "language": "pt-BR",
    "languages": "[en, de]",
    "item_name": "[film, films]",
    "colour": "0F766E",
    "choose": "[1, 3]",
    "labels": "{continue: Next, agree: {en: Start, de: Los}}",
    "composite": "{trust: 2, novelty: -1}",
    "quotas": "{gender=Woman; age=18-29: 50}",
    "sample.strata": "[age, gender]",
    "sample.bands": "{age: [30, 50], spend: 4 bands}",
    "sample.filters": "{country: [DE, FR], age: 18..65}",
    "quality.exclude_on": "speeding",
    "fieldwork.closes_at": "2099-01-31",
    "fieldwork.exits": "{complete: C1A2B3}",
    "experiment.planned_split": "{als: 90, knn: 10}",
    "experiment.better": "{churn: lower}",
}


def read(setting, text):
    return read_value(setting, Node.parse("study.yaml", text))


def test_every_setting_of_a_study_has_a_key_of_its_own():
    assert {setting.name for setting in keys.SETTINGS.values()} == set(Setting.all_of(Study))


def test_every_setting_of_a_study_is_on_a_form():
    on_forms = {"better_outcomes", "factors", "labels"}  # which have pages of their own
    for form in [PlanForm, ProductForm, ScheduleForm]:
        on_forms.update(form.Meta.fields)
    for form in [TextsForm, DesignForm, AppearanceForm, BetweenForm, SampleForm, RecruitmentForm]:
        on_forms.update(form.Meta.fields)
    assert on_forms >= set(Setting.all_of(Study))


def test_the_main_language_is_read_before_any_text():
    assert next(iter(keys.SETTINGS)) == "language"


def test_a_setting_can_follow_one_that_is_defined_elsewhere():
    order = list(keys.SETTINGS)
    assert order.index("sample.seed") == order.index("sample.spread") + 1


def test_every_list_and_mapping_says_its_type():
    for setting in [*keys.SETTINGS.values(), *keys.QUESTION.values()]:
        if isinstance(setting.field, models.JSONField) and not isinstance(setting.field, TextField):
            assert setting.value_type, setting.key


def test_every_type_has_a_notation():
    types = {value for value in vars(values).values() if isinstance(value, values.ValueType)}
    assert types == {*NOTATIONS, *SPLITTERS, values.FACTORS, values.LABELS}


@pytest.mark.parametrize("key", EXAMPLES)
def test_a_value_has_its_types_shape_and_is_read_back_as_it_was(key):
    setting = keys.SETTINGS[key]
    value = read(setting, EXAMPLES[key])
    TypeAdapter(setting.value_type.shape).validate_python(value, strict=True)
    assert read(setting, yaml.safe_dump(written_value(setting, value))) == value


@pytest.mark.parametrize("key", ["languages", "quotas", "sample.bands", "sample.filters"])
def test_a_box_takes_back_what_it_shows(key):
    setting = keys.SETTINGS[key]
    value = read(setting, EXAMPLES[key])
    box = SettingField(setting)
    assert box.clean(box.prepare_value(value)) == value


def test_the_lines_of_a_plain_list_are_not_yaml():
    box = SettingField(keys.QUESTION["accept"])
    assert box.clean("No: never\n\n[other\n~") == ["No: never", "[other", "~"]


def test_a_box_names_itself_and_the_line_in_an_error():
    box = SettingField(keys.SETTINGS["composite"])
    with pytest.raises(forms.ValidationError, match="Composite score, line 2: joy: expected a num"):
        box.clean("trust: 2\njoy: much")
