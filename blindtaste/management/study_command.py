"""The base of the commands that act on one study."""

from argparse import ArgumentParser
from typing import Any

import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.tables.csv_text import csv_chunks
from blindtaste.core.tables.writing import as_records
from blindtaste.management.base import Command
from surveys.fieldwork.status import status_of
from surveys.models import Study

MOST_STUDIES_NAMED = 20


def study_named(slug: str) -> Study:
    study = Study.objects.filter(slug=slug).first()
    if study is None:
        slugs = some(Study.objects.values_list("slug", flat=True), MOST_STUDIES_NAMED)
        raise Refusal(f"There is no study “{slug}”. There are: {slugs or 'none'}.")
    return study


class StudyCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the study's short name")

    def handle(self, slug: str, **options: object) -> None:
        self.facts["slug"] = slug
        self.run(study_named(slug), **options)

    # To mypy this signature means "and any parameters", so each command can name its own.
    def run(self, study: Study, *args: Any, **options: Any) -> None:
        """Does the command's work. Its options come as keyword arguments."""
        raise NotImplementedError

    def note_status(self, study: Study) -> None:
        """For a command that changes the study's state."""
        if self.wants_json:
            self.facts |= status_of(study).model_dump()

    def write_csv(self, frame: pd.DataFrame, header: bool = True) -> None:
        if self.wants_json:
            self.facts["rows"] = as_records(frame)
            return
        for chunk in csv_chunks(frame, header=header):
            text = chunk.decode().replace("\r\n", "\n")
            self.stdout.write(text, ending="")
