import secrets

from django.conf import settings

from blindtaste.core.models import User
from blindtaste.demo.studies import create_studies
from blindtaste.management.commands import serve
from surveys.design import platforms

DEMO_NAME = "Demo"  # tells the account that the demo made from a real one called admin


class Command(serve.Command):
    help = "Creates a finished study with simulated participants and an open one, then serves."

    def announce(self) -> None:
        self.stderr.write("Preparing the demo…", style_func=str)  # not in the colour of an error
        finished, running = create_studies()
        new_password = prepare_admin()
        password = new_password or "unchanged (the changepassword command sets a new one)"
        site = settings.PUBLIC_URL
        results = f"{site}{finished.get_absolute_url()}results/"
        link = site + platforms.entry_path(running)
        self.facts |= {"link": link, "username": "admin", "password": new_password}
        self.stdout.write(f"Take a study: {link}")
        self.stdout.write(f"Results:      {results}  (simulated participants)")
        self.stdout.write(f"Admin:        {site}/admin/")
        self.stdout.write("Username:     admin")
        self.stdout.write(f"Password:     {password}")


def prepare_admin() -> str | None:
    """Gives the demo's account a new password, unless somebody has used it or it is not ours."""
    defaults = {"is_superuser": True, "first_name": DEMO_NAME}
    admin, _created = User.objects.get_or_create(username="admin", defaults=defaults)
    if admin.first_name != DEMO_NAME or admin.last_login:
        return None
    password = secrets.token_hex(8)
    admin.set_password(password)
    admin.save()
    return password
