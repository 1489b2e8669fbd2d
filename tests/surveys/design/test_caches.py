import gc
import weakref

from surveys.design import revisions
from surveys.design.caches import Cache, RecentlyUsed
from surveys.design.revisions import blueprint_at


def test_a_full_cache_keeps_what_it_has_and_takes_no_more():
    cache = Cache(most=2)
    for key, value in [("a", 1), ("a", 2), ("b", 3), ("c", 4)]:
        cache.keep(key, value)
    assert [cache.get(key) for key in "abc"] == [1, 3, None]


def test_a_revision_is_read_once(studies, django_assert_num_queries):
    study = studies.draft()
    study.refresh_from_db()
    first = blueprint_at(study.pk, study.revision)
    with django_assert_num_queries(0):
        assert blueprint_at(study.pk, study.revision) is first


def test_a_new_revision_takes_the_old_ones_place(studies):
    study = studies.draft()
    study.refresh_from_db()
    old = weakref.ref(blueprint_at(study.pk, study.revision))
    study.list_length = 2
    study.save()
    assert blueprint_at(study.pk, study.revision).list_length == 2
    gc.collect()
    assert old() is None


def test_the_study_that_was_used_longest_ago_is_forgotten(studies, monkeypatch):
    monkeypatch.setattr(revisions, "_kept", RecentlyUsed(most=2))
    busy, quiet, new = (studies.draft(slug=slug) for slug in ["busy", "quiet", "new"])

    def served(study):
        study.refresh_from_db()
        return blueprint_at(study.pk, study.revision)

    of_busy = served(busy)
    of_quiet = served(quiet)
    served(busy)
    served(new)
    assert served(busy) is of_busy
    assert served(quiet) is not of_quiet
