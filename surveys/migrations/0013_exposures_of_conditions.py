from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("surveys", "0012_conditions")]
    operations = [
        migrations.RenameField("exposure", "algorithm", "condition"),
        migrations.AlterField(
            "exposure",
            "condition",
            models.ForeignKey("surveys.condition", models.CASCADE, related_name="+"),
        ),
        migrations.RemoveConstraint("algorithm", "algorithm_code"),
        migrations.RemoveField("algorithm", "code"),
    ]
