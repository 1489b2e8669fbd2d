from argparse import ArgumentParser

from pydantic import ValidationError

from blindtaste.core.errors import Refusal
from blindtaste.management.printing import news_of_opening
from blindtaste.management.study_command import StudyCommand
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import repeating
from surveys.models import Study
from surveys.models.settings.series import People


class Command(StudyCommand):
    help = "Makes the next study of the series, and opens it."
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--people",
            choices=People.values,
            help="a fresh sample, or the same people in the same condition; default: as last time",
        )
        parser.add_argument(
            "--days",
            type=float,
            help="fresh: the rest for those who were asked; same: the wait after their session",
        )
        parser.add_argument("--draft", action="store_true", help="do not open it yet")

    def run(
        self,
        study: Study,
        *,
        people: str | None,
        days: float | None,
        draft: bool,
        **options: object,
    ) -> None:
        try:
            wish = repeating.Wish(people=People(people) if people else None, days=days, draft=draft)
        except ValidationError as error:
            raise Refusal(f"--days: {error.errors()[0]['msg']}.") from None
        following = repeating.repeat(study, wish)
        self.note_status(following)
        if draft:
            self.stdout.write(f"The next study is the draft “{following.slug}”.")
        else:
            self.stdout.write(news_of_opening(Blueprint(following)))
