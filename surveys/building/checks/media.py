"""Problems with the columns and the patterns that a draft's cards are to be made from."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, shortened, some
from blindtaste.core.tables.account import MOST_COLUMNS_NAMED
from surveys.design import addresses
from surveys.design.blueprint import Blueprint
from surveys.design.item_columns import item_columns, named_columns, source_datasets
from surveys.design.media_files import media_datasets
from surveys.models import Item
from surveys.models.schemas import ItemDetails, ListDetails


def media_problems(blueprint: Blueprint) -> Iterator[str]:
    yield from pattern_problems(blueprint)
    names = list(dict.fromkeys(named_columns(blueprint)))
    if names:
        yield from unknown_columns(blueprint, names)
    yield from disputed_columns(blueprint, names)


def pattern_problems(blueprint: Blueprint) -> Iterator[str]:
    for part, pattern in blueprint.study.patterns.items():
        try:
            addresses.check_pattern(part, pattern)
        except Refusal as refusal:
            yield str(refusal)
            continue
        if addresses.names_files(pattern) and not media_datasets(blueprint):
            text = _("The pattern “%(pattern)s” names files, but the study has no media.")
            yield text % {"pattern": shortened(pattern)}


def unknown_columns(blueprint: Blueprint, names: list[str]) -> Iterator[str]:
    columns = item_columns(blueprint)
    unknown = [name for name in names if columns.header_of(name) is None]
    if not unknown:
        return
    unread = [file.name for file in source_datasets(blueprint) if not ItemDetails.of(file).headers]
    if unread:
        text = _("%(file)s was stored without its other columns. Import it again for: %(names)s.")
        yield text % {"file": unread[0], "names": some(unknown)}
        return
    text = _(
        "The cards need columns that the catalogue lacks: %(names)s. Of its columns, these "
        "were kept: %(kept)s."
    )
    kept = sorted(columns.headers)  # PostgreSQL keeps no order among a JSON object's keys
    yield text % {"names": some(unknown), "kept": some(kept, MOST_COLUMNS_NAMED)}


def disputed_columns(blueprint: Blueprint, names: list[str]) -> Iterator[str]:
    """An item has one card, so one file's value would be shown in another's list."""
    details = {file.pk: ListDetails.of(file) for file in blueprint.list_datasets}
    titled = [file_id for file_id, own in details.items() if own.titled]
    if len(titled) < 2:
        return
    columns = item_columns(blueprint)
    at_issue = [name for name in names if not columns.role_of(name)]
    if any("badges" in own.headers for own in details.values()):
        at_issue.append("badges")
    if not at_issue:
        return
    first_cells: dict[tuple[str, str], str] = {}
    for item in Item.objects.filter(dataset__in=titled).defer("text"):
        for name in at_issue:
            cell = columns.cell(item, name)
            if first_cells.setdefault((item.key, name), cell) != cell:
                text = _(
                    "The list files give item “%(item)s” different values of “%(column)s”. What "
                    "differs between lists belongs in their explanations."
                )
                yield text % {"item": shortened(item.title), "column": shortened(name)}
                return
