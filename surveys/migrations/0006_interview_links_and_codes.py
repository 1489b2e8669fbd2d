"""Interviews get links of their own, and phone and student numbers stop being exported as attributes."""

import re
import secrets
from collections import Counter

from django.db import migrations
from django.db.models import F


def separate_interview_links(apps, schema_editor):
    people = apps.get_model("surveys", "Participation").objects.using(schema_editor.connection.alias)
    for person in people.exclude(interviewer=None).exclude(token__startswith="void-"):
        person.interview_token = secrets.token_hex(16)
        if not person.user_id:  # only the interviewer has this link, which so becomes theirs
            person.token, person.interview_token = person.interview_token, person.token
        person.save()


def is_code(values):
    """Nearly a value for each person, of five or more digits, with one length or a leading 0 or +."""
    values = [value.removesuffix(".0") for value in values if value]
    if len(set(values)) <= 0.8 * len(values):
        return False
    if sum(bool(re.fullmatch(r"\+?\d[\d ]{4,}", value)) for value in values) < 0.9 * len(values):
        return False
    one_length = max(Counter(map(len, values)).values()) > 0.9 * len(values)
    return one_length or any(value[0] in "0+" for value in values)


def stop_exporting_codes(apps, schema_editor):
    database = schema_editor.connection.alias
    for study in apps.get_model("surveys", "Study").objects.using(database).exclude(state="draft"):
        used = {*study.strata, *study.frozen["rake"], study.importance, study.arm_column}
        people = list(study.participations.values_list("attributes", flat=True)[:5000])
        names = study.frozen["attributes"]
        kept = [name for name in names if name in used or not is_code([person.get(name, "") for person in people])]
        if kept != names:
            study.frozen["attributes"] = kept
            study.save()
            tally = apps.get_model("surveys", "Tally").objects.using(database).filter(study=study)
            tally.update(version=F("version") + 1)  # so that the report is computed again


class Migration(migrations.Migration):
    dependencies = [("surveys", "0005_privacy")]
    operations = [migrations.RunPython(separate_interview_links), migrations.RunPython(stop_exporting_codes)]
