"""Problems with the columns and the patterns that a draft's cards are to be made from."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, shortened, some
from blindtaste.core.tables.account import MOST_COLUMNS_NAMED
from surveys.design import addresses
from surveys.design.blueprint import Blueprint
from surveys.design.item_columns import item_columns, named_columns
from surveys.design.media_files import media_datasets
from surveys.models import Item
from surveys.models.schemas import ListDetails


def media_problems(blueprint: Blueprint) -> Iterator[str]:
    yield from pattern_problems(blueprint)
    if names := list(dict.fromkeys(named_columns(blueprint))):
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
    if unknown := [name for name in names if columns.header_of(name) is None]:
        text = _(
            "The cards need columns that the catalogue lacks: %(names)s. Of its columns, these "
            "were kept: %(kept)s."
        )
        kept = some(columns.headers, MOST_COLUMNS_NAMED) or "–"
        yield text % {"names": some(unknown), "kept": kept}


def disputed_columns(blueprint: Blueprint, names: list[str]) -> Iterator[str]:
    """An item has one card, so one file's value would be shown in another's list."""
    with_columns = [file for file in blueprint.list_datasets if ListDetails.of(file).further]
    columns = item_columns(blueprint)
    further = [name for name in names if not columns.role_of(name)]
    first_cells: dict[tuple[str, str], str] = {}
    for item in Item.objects.filter(dataset__in=with_columns).defer("text"):
        for name in further:
            cell = columns.cell(item, name)
            if first_cells.setdefault((item.key, name), cell) != cell:
                text = _(
                    "The list files give item “%(item)s” different values of “%(column)s”. What "
                    "differs between lists belongs in their explanations."
                )
                yield text % {"item": shortened(item.title), "column": shortened(name)}
                return
