"""Whoever has consented was promised today's reward. Vouchers that have been given, and any with private links, are released."""

from django.db import migrations


def record_promises(apps, schema_editor):
    for study in apps.get_model("surveys", "Study").objects.using(schema_editor.connection.alias).exclude(state="draft"):
        study.participations.exclude(consented_at=None).update(promised=study.reward)
        earners = study.participations.filter(payable=True)
        if study.frozen["open_link"]:
            earners = earners.filter(pk__in=study.vouchers.exclude(participation=None).values("participation"))
        earners.update(decision="released")


class Migration(migrations.Migration):
    dependencies = [("surveys", "0007_rewards_and_mail")]
    operations = [migrations.RunPython(record_promises)]
