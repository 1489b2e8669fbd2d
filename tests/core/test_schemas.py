"""A JSON column with a schema works wherever Django handles a model."""

from django.core import serializers

from surveys.models import Study


def test_it_is_validated_dumped_and_loaded(studies):
    study = studies.open(sample={"strata": ["activity"]})
    assert study.frozen.sizes == {"heavy": 4, "light": 8}
    study.full_clean()
    (loaded,) = serializers.deserialize("json", serializers.serialize("json", [study]))
    assert loaded.object.frozen == study.frozen


def test_a_query_can_ask_for_one_key(studies):
    studies.open(people=0)
    assert list(Study.objects.values_list("frozen__open_link", flat=True)) == [True]
