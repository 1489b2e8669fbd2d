"""Files for the tests of reading."""

import io
import zipfile
from pathlib import Path

import pandas as pd

from blindtaste.core.file_settings import FileSettings
from blindtaste.core.tables.sources import Source
from surveys.readers import recommendations

HARD_FILES = Path(__file__).parent.parent / "hard_files"


def source_of(content, name="x.csv", **settings):
    data = content.encode() if isinstance(content, str) else content
    return Source(name, data, FileSettings(**settings))


def lists_in(source):
    """Each user's titles, or else ids, from a file of one algorithm."""
    (table,) = recommendations.read_lists(source).values()
    column = "title" if "title" in table else "item_id"
    return table.frame.groupby("user_id", sort=False)[column].agg(list).to_dict()


def workbook_of(**sheets):
    """Each sheet is given as the text of a CSV file."""
    output = io.BytesIO()
    with pd.ExcelWriter(output, engine="xlsxwriter") as writer:
        for name, text in sheets.items():
            pd.read_csv(io.StringIO(text)).to_excel(writer, sheet_name=name, index=False)
    return output.getvalue()


def zip_up(folder, path, inside=""):
    with zipfile.ZipFile(path, "w") as archive:
        for file in folder.iterdir():
            if file.is_file() and file != path:
                archive.write(file, inside + file.name)
    return path
