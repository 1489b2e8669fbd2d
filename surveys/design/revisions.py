"""The blueprints that a server keeps between requests: one revision of each recent study."""

import threading
from collections import OrderedDict

from surveys.design.blueprint import Blueprint
from surveys.models import Study

MOST_STUDIES = 32

_kept: OrderedDict[int, Blueprint] = OrderedDict()  # by study's id, the least recently used first
_lock = threading.Lock()


def blueprint_at(study_id: int, revision: str) -> Blueprint:
    """The study at that revision, or at a later one if it has just been saved again.

    Every thread gets the same blueprint, so never change it or its study.
    """
    with _lock:
        blueprint = _kept.get(study_id)
        if blueprint and blueprint.study.revision == revision:
            _kept.move_to_end(study_id)
            return blueprint
    # Read outside the lock, so that no other study's pages wait. Should a slow thread put an older
    # revision over a newer one, the next request sees that and reads the study again.
    blueprint = Blueprint(Study.objects.get(pk=study_id))
    with _lock:
        _kept[study_id] = blueprint
        _kept.move_to_end(study_id)
        if len(_kept) > MOST_STUDIES:
            _kept.popitem(last=False)
    return blueprint
