from argparse import ArgumentParser

from blindtaste.core.access import Action, may
from blindtaste.core.errors import Refusal
from blindtaste.management import base
from blindtaste.management.study_command import study_named
from surveys.models import Token
from surveys.models.tokens import LONGEST_NAME


class Command(base.Command):
    help = "Prints a new token for the HTTP API. It is shown only once; revoke it in the admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", help="the account whose rights it has")
        parser.add_argument("--name", default="command line", help="to know it by")
        parser.add_argument("--read-only", action="store_true")
        parser.add_argument("--study", metavar="SLUG", help="only for this study")
        parser.add_argument("--series", action="store_true", help="and for the rest of its series")

    def handle(
        self,
        *,
        user: str,
        name: str,
        read_only: bool,
        study: str | None,
        series: bool,
        **options: object,
    ) -> None:
        token = Token(
            user=base.account_named(user),
            name=name[:LONGEST_NAME],
            read_only=read_only,
            study=study_named(study) if study else None,
            with_series=series,
        )
        if not token.user.is_active:
            raise Refusal(f"The account “{user}” is deactivated.")
        if series and not study:
            raise Refusal("--series needs --study, to say which.")
        if token.study and not may(token.user, Action.SEE, token.study):
            raise Refusal(f"“{user}” is not in the team of “{study}”.")
        secret = token.issue()
        if self.wants_json:
            self.facts["token"] = secret
        else:
            self.stdout.write(secret)
