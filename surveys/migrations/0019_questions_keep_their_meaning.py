import re

from django.db import migrations


def upgrade(apps, schema_editor):
    """An opened study goes on as it began, and a draft's first impression comes first."""

    def rows(model):
        return apps.get_model("surveys", model).objects.using(schema_editor.connection.alias)

    rows("Question").filter(type="pick").exclude(study__state="draft").update(blank_means_none=True)

    for construct in rows("Construct").filter(better="").exclude(study__state="draft"):
        if re.sub(r"[\W\d_]", "", construct.name.casefold()) == "choicedifficulty":
            rows("Construct").filter(pk=construct.pk).update(better="higher")

    in_drafts = rows("Question").filter(study__state="draft", code="first_impression")
    for question in in_drafts.filter(place="list", construct=None):
        if not question.show_if:
            rows("Question").filter(pk=question.pk).update(first=True)
            # A preview may stand at a step that is gone.
            rows("Participation").filter(study=question.study_id, kind="preview").delete()


class Migration(migrations.Migration):
    dependencies = [("surveys", "0018_sliders_and_text_pages")]
    operations = [migrations.RunPython(upgrade, migrations.RunPython.noop)]
