from argparse import ArgumentParser
from typing import Any

import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.tables.writing import csv_chunks
from blindtaste.management.base import Command
from surveys.models import Study


class StudyCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the study's short name")

    def handle(self, slug: str, **options: Any) -> None:
        if not (study := Study.objects.filter(slug=slug).first()):
            raise Refusal(
                f"There is no study “{slug}”. There are: "
                f"{some(Study.objects.values_list('slug', flat=True), 20) or 'none'}."
            )
        self.run(study, **options)

    def run(self, study: Study, **options: Any) -> None:
        raise NotImplementedError

    def write_csv(self, frame: pd.DataFrame, header: bool = True) -> None:
        for chunk in csv_chunks(frame, header=header):
            self.stdout.write(chunk.decode().replace("\r\n", "\n"), ending="")
