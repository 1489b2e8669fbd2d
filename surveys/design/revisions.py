"""The blueprints that a server keeps between requests: one revision of each recent study."""

from surveys.design.blueprint import Blueprint
from surveys.design.caches import RecentlyUsed
from surveys.models import Study

MOST_STUDIES = 500

_kept: RecentlyUsed[int, Blueprint] = RecentlyUsed(MOST_STUDIES)  # by study's id


def blueprint_at(study_id: int, revision: str) -> Blueprint:
    """The study at that revision, or at a later one if it has just been saved again.

    Every thread gets the same blueprint, so never change it or its study.
    """
    blueprint = _kept.get(study_id)
    if blueprint is None or blueprint.study.revision != revision:
        # Should a slow thread put an older revision over a newer one, the next request sees that.
        blueprint = Blueprint(Study.objects.get(pk=study_id))
        _kept.keep(study_id, blueprint)
    return blueprint
