"""Which media files would be found in each other's place, so that only one of them is used."""

from collections import defaultdict
from collections.abc import Iterable

from surveys.design.addresses import MEDIA_PARTS
from surveys.design.blueprint import Blueprint
from surveys.design.media_files import ends_alike, parts_by_id, path_of
from surveys.models import Study
from surveys.models.media import stem_of
from surveys.readers.media import part_by_suffix


class Places:
    """Those that some files hold."""

    def __init__(self, study: Study) -> None:
        blueprint = Blueprint(study)
        by_source = [parts_by_id(blueprint, source) for source in blueprint.item_sources]
        self.by_id = set(MEDIA_PARTS).intersection(*by_source)
        self.names: dict[tuple[str, str], list[str]] = defaultdict(list)  # by part and stem

    def take(self, names: Iterable[str]) -> None:
        for name in names:
            self.names[part_by_suffix(name), stem_of(name)].append(name)

    def is_taken(self, name: str) -> bool:
        part = part_by_suffix(name)
        rivals = self.names.get((part, stem_of(name)), [])
        if part in self.by_id:
            return bool(rivals)
        return any(ends_alike(path_of(name), path_of(rival)) for rival in rivals)
