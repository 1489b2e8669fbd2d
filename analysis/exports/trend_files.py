"""A series' trend as files."""

from analysis.exports.folders import Files
from analysis.report.trend import TrendDocument
from analysis.study.series import Trend
from blindtaste.core.tables.csv_text import csv_chunks


def document_of(trend: Trend) -> TrendDocument:
    name = trend.studies[-1].series
    return TrendDocument(name, trend.snapshots, trend.table, trend.attrition)


def files(trend: Trend, document: TrendDocument) -> Files:
    for name, table in trend.tables().items():
        yield f"{name}.csv", csv_chunks(table)
    yield "report.html", [document.html()]
