"""What survey tools put around the answers in their exports.

Each tool's function recognises its export, or gives None. It leaves out the rows that are no
person's answers, and says what each header stands for.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.labelling import as_written
from blindtaste.core.tables.table import Table

QUALTRICS_IDS = "R_.+"
QUALTRICS_OWN = [
    "StartDate",
    "EndDate",
    "Status",
    "IPAddress",
    "Progress",
    "Duration (in seconds)",
    "Finished",
    "RecordedDate",
    "ResponseSet",
    "RecipientLastName",
    "RecipientFirstName",
    "RecipientEmail",
    "ExternalReference",
    "LocationLatitude",
    "LocationLongitude",
    "LocationAccuracy",
    "DistributionChannel",
]
# A status is written in words or as a sum of flags: 1 is a preview, 2 a test and 8 spam.
QUALTRICS_TRIAL = "(?i).*(preview|test).*|1|2|9|17"
QUALTRICS_SPAM = "(?i).*spam.*|8|12|40"

LIMESURVEY_OWN = [
    "submitdate",
    "lastpage",
    "seed",
    "startdate",
    "datestamp",
    "token",
    "ipaddr",
    "refurl",
    "Date submitted",
    "Last page",
    "Date started",
    "Date last action",
    "Referrer URL",
]
LIMESURVEY_CODE_AND_TEXT = re.compile(r"(?s)(\w+(\[\w+\])*)\. .*")

WENJUANXING_OWN = ["提交答卷时间", "所用时间", "来源", "来源详情", "来自IP", "总分"]
WENJUANXING_NO_ANSWER = ["(空)", "(跳过)", "-2", "-3"]  # left empty; never shown
WENJUANXING_HEADER = re.compile(
    r"(?s)((?P<number>\d+)\s*[、.．]\s*)?((?P<stem>.*[^—])—(?!—))?(?P<text>.+)"
)

GOOGLE_FORMS_TIMES = ["Timestamp", "时间戳记", "時間戳記"]


@dataclass(frozen=True)
class Export:
    table: Table
    tool: str = ""  # none for a plain table, of which we cannot say that a row is a person
    labels: dict[str, str] = field(default_factory=dict)  # by column: what else it is called
    own_columns: Collection[str] = ()  # the tool's records of times, addresses and the like
    no_answer: Collection[str] = ()  # what it can write for none


def recognised(table: Table) -> Export:
    for recognise in (qualtrics, wenjuanxing, limesurvey, google_forms):
        if export := recognise(table):
            table.account.tell(_("Read as an export from %(tool)s.") % {"tool": export.tool})
            return export
    return Export(table)


def columns_named(table: Table, names: Collection[str], labels: dict[str, str]) -> list[str]:
    wanted = {plain(name) for name in names}
    return [name for name in table.others if {plain(name), plain(labels.get(name, name))} & wanted]


def with_id(table: Table, column: str) -> Table:
    return table if "participant" in table else table.with_role(column, "participant")


def qualtrics(table: Table) -> Export | None:
    """Under the header come the questions' texts and then, in a CSV file, a row of its own ids."""
    frame = table.frame
    own_ids = frame.head(2).apply(lambda cells: cells.str.startswith('{"ImportId"')).any(axis=1)
    id_columns = [name for name in frame if plain(table.header_of(name)) in {"responseid", "v1"}]
    has_ids = bool(id_columns) and frame[id_columns[0]].str.fullmatch(QUALTRICS_IDS).any()
    if not (has_ids or own_ids.any()):
        return None

    if own_ids.any():
        header_rows = int(own_ids.argmax()) + 1
    else:
        header_rows = 0 if re.fullmatch(QUALTRICS_IDS, frame[id_columns[0]].iloc[0]) else 1
    has_texts = header_rows > 0 and not own_ids.iloc[0]
    labels = {name: frame[name].iloc[0] for name in frame} if has_texts else {}
    is_header = pd.Series(frame.index.isin(frame.index[:header_rows]))
    table = table.without(is_header, _("part of the header"))
    if id_columns:
        table = with_id(table, id_columns[0])

    # A question's text may be “Status” too, so texts count only under the old V1, V2 and so on.
    own_labels = {name: text for name, text in labels.items() if re.fullmatch(r"V\d+", name)}
    for name in columns_named(table, ["Status", "DistributionChannel"], own_labels):
        table = without_marked(table, name, QUALTRICS_TRIAL, _("a preview or a test"))
        table = without_marked(table, name, QUALTRICS_SPAM, _("marked as spam"))
    return Export(
        table, "Qualtrics", labels, columns_named(table, QUALTRICS_OWN, own_labels), ["-99"]
    )


def without_marked(table: Table, column: str, pattern: str, reason: str) -> Table:
    marked = table.frame[column].str.fullmatch(pattern)
    if marked.any():
        table.account.use([column])
        text = _("%(file)s: responses left out as %(reason)s: %(count)s.")
        table.account.doubt(text % {"file": table.name, "reason": reason, "count": marked.sum()})
    return table.without(marked, reason)


def wenjuanxing(table: Table) -> Export | None:
    """Only a grid's first row has the question. The others have its number, or not even that."""
    if "序号" not in table or not columns_named(table, WENJUANXING_OWN, {}):
        return None
    own_columns = columns_named(table, WENJUANXING_OWN, {})
    labels = {}
    number = ""
    stem = ""
    for name in table.others:
        parts = WENJUANXING_HEADER.fullmatch(as_written(name))
        if not parts or name in own_columns:
            continue
        if parts["stem"] or parts["number"] not in {None, number}:
            number = parts["number"]
            stem = parts["stem"] or ""
        labels[name] = f"{stem} [{parts['text']}]" if stem else parts["text"]
    return Export(
        with_id(table, "序号"), _("Wenjuanxing"), labels, own_columns, WENJUANXING_NO_ANSWER
    )


def limesurvey(table: Table) -> Export | None:
    """Its headers are codes, texts, or both with a full stop between them."""
    both = {name: LIMESURVEY_CODE_AND_TEXT.fullmatch(name) for name in table.others}
    labels = {name: parts[1] for name, parts in both.items() if parts}
    own_columns = columns_named(table, LIMESURVEY_OWN, labels)
    if not columns_named(table, ["submitdate", "lastpage", "Date submitted", "Last page"], labels):
        return None
    for name in columns_named(table, ["id"], labels):
        table = with_id(table, name)
    return Export(table, "LimeSurvey", labels, own_columns)


def google_forms(table: Table) -> Export | None:
    """It starts with the time, and gives a response no id."""
    first = table.frame.columns[0]
    if first not in GOOGLE_FORMS_TIMES or "participant" in table:
        return None
    return Export(table, "Google Forms", own_columns=[first])
