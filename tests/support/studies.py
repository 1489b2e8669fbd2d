"""Small studies whose titles tell a test, and only a test, which algorithm made a list."""

import csv
import io
import re
import zipfile
from pathlib import Path

import pandas as pd
import yaml

from tests.support.visitor import middle

ALGORITHMS = ["alpha-mf", "beta-knn", "gamma-pop"]
SHELF = 100  # items 100 to 199 are the first algorithm's, and so on
LIKING = {
    "name": "liking",
    "questions": [
        {"code": "good", "text": "Good list."},
        {"code": "bad", "text": "Bad list.", "reversed": True},
    ],
}


def maker_of(titles):
    """The index of the algorithm that made this list."""
    return int(re.search(r"\d+", titles[0])[0]) // SHELF - 1


def planted(levels):
    """Answers "Good list." with the algorithm's level, and "Bad list." with its mirror image."""

    def choose(page, question):
        level = levels[maker_of(page.lists[0])]
        return level if question.label.startswith("Good") else 6 - level

    return choose


def middle_or(answers):
    """`answers` maps the start of a question's text to a value, or to a function of the page."""

    def choose(page, question):
        for start, answer in answers.items():
            if question.label.startswith(start):
                return answer(page) if callable(answer) else answer
        return middle(page, question)

    return choose


def write_csv(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def write_study(folder, people=12, arms=3, personal=True, length=4, files=None, **content):
    """With `people=0`, one list for everyone and an open link."""
    folder = Path(folder)
    names = [*ALGORITHMS, *(f"extra-{k}" for k in range(9))][:arms]
    items = range(SHELF, SHELF * (arms + 1))
    write_csv(
        folder / "items.csv",
        [("item_id", "title", "genres"), *((i, f"Title {i}", f"G{i % 3}|H{i % 2}") for i in items)],
    )
    users = [f"u{number:03}" for number in range(people)]
    for arm, name in enumerate(names, 1):
        if people and personal:
            rows = [
                (user, SHELF * arm + (n + rank) % SHELF, 0.918273 - rank)
                for n, user in enumerate(users)
                for rank in range(length)
            ]
            write_csv(folder / f"{name}.csv", [("user_id", "item_id", "score"), *rows])
        else:
            write_csv(
                folder / f"{name}.csv",
                [("item_id",), *((SHELF * arm + rank,) for rank in range(length))],
            )
    base = {"slug": "s", "title": "A study", "catalogue": "items.csv", "constructs": [LIKING]}
    base["algorithms"] = [{"name": name, "lists": f"{name}.csv"} for name in names]
    if people:
        base["panel"] = "panel.csv"
        rows = [
            (
                u,
                f"{u}@example.org",
                "heavy" if n % 3 == 0 else "light",
                "FM"[n % 2],
                20 + n % 50,
                1 + n % 5,
            )
            for n, u in enumerate(users)
        ]
        write_csv(
            folder / "panel.csv",
            [("user_id", "email", "activity", "gender", "age", "spend"), *rows],
        )
    for name, text in (files or {}).items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    content = {key: value for key, value in (base | content).items() if value is not None}
    (folder / "study.yaml").write_text(
        yaml.safe_dump(content, allow_unicode=True, sort_keys=False), encoding="utf-8"
    )
    return folder / "study.yaml"


def database_text():
    """Everything that is stored, with the Parquet tables unpacked."""
    from django.apps import apps

    cells = [
        cell for model in apps.get_models() for row in model.objects.values_list() for cell in row
    ]
    tables = [
        pd.read_parquet(io.BytesIO(cell)).to_csv()
        for cell in cells
        if isinstance(cell, bytes | memoryview)
    ]
    return "\n".join(
        [*(str(cell) for cell in cells if not isinstance(cell, bytes | memoryview)), *tables]
    )


def unzipped(chunks):
    with zipfile.ZipFile(io.BytesIO(b"".join(chunks))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class StudyMaker:
    def __init__(self, folder):
        self.folder = folder

    def draft(self, owner=None, **options):
        from surveys.importing.studyfile.loading import load_study

        return load_study(write_study(self.folder, **options), owner)

    def open(self, owner=None, **options):
        from surveys.building.lifecycle import open_study

        study = self.draft(owner, **options)
        open_study(study)
        return study

    def links(self, study):
        from surveys.fieldwork.invitations import links

        return list(links(study)["link"])

    def command(self, *arguments):
        from django.core.management import call_command

        out = io.StringIO()
        call_command(*map(str, arguments), stdout=out, stderr=out)
        return out.getvalue()

    def unblind(self, study):
        from surveys.building import unblinding
        from surveys.taking import closing

        closing.close_study(study)
        unblinding.unblind(study)

    def reload(self, study, slug="again"):
        """Downloads the study with its tables, and loads that under another name."""
        from surveys.importing.studyfile.loading import load_study
        from surveys.importing.studyfile.writing import study_folder

        study.refresh_from_db()
        folder = self.folder / f"download-{len(list(self.folder.glob('download-*')))}"
        for name, chunks in study_folder(study, with_panel=True):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(b"".join(chunks))
        file = folder / "study.yaml"
        file.write_text(
            file.read_text("utf-8").replace(f"slug: {study.slug}\n", f"slug: {slug}\n"), "utf-8"
        )
        return load_study(file)

    def export(self, study):
        """Every exported table, by its file's stem."""
        from django.core.management import call_command

        out = self.folder / f"export-{len(list(self.folder.glob('export-*')))}"
        self.out = out
        call_command("export", study.slug, out=out, stdout=io.StringIO(), stderr=io.StringIO())
        return {path.stem: pd.read_csv(path) for path in out.rglob("*.csv")}
