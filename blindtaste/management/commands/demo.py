import secrets

from django.conf import settings

from blindtaste import demo
from blindtaste.core.models import User
from blindtaste.management.commands import serve
from surveys.design import platforms


class Command(serve.Command):
    help = "Creates a finished study with simulated participants and an open one, then serves."

    def announce(self) -> None:
        self.stderr.write("Preparing the demo…", str)
        finished, running = demo.create_studies()
        admin, created = User.objects.get_or_create(
            username="admin", defaults={"is_superuser": True, "first_name": "Demo"}
        )
        if created or (admin.first_name == "Demo" and not admin.last_login):
            password = secrets.token_hex(8)
            admin.set_password(password)
            admin.save()
        else:
            password = "unchanged (the changepassword command sets a new one)"
        self.stdout.write(f"Take a study: {settings.PUBLIC_URL}{platforms.entry_path(running)}")
        self.stdout.write(
            f"Results:      {settings.PUBLIC_URL}{finished.get_absolute_url()}results/  (simulated "
            "participants)"
        )
        self.stdout.write(
            f"Admin:        {settings.PUBLIC_URL}/admin/\nUsername:     admin\nPassword:     "
            f"{password}"
        )
