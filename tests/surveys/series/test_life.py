"""A series' life in any order, in the admin and through the API, with requests that come twice."""

import tempfile
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random

import pytest
from django.db import transaction
from django.test import Client
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from blindtaste.client import ApiError
from blindtaste.core.jobs import ledger
from blindtaste.core.models import User
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import schedule
from surveys.models import Participation, Study
from tests.support.admin import Values
from tests.support.api import client_with, lists, posted, token_of
from tests.support.series import pass_days
from tests.support.studies import StudyMaker, maker_of
from tests.support.visitor import Visitor

USERS = [f"u{number:03}" for number in range(4)]
STARTS = [
    {"people": len(USERS), "arms": 2, "design": "between"},
    {"people": len(USERS), "arms": 2, "repeat": {"people": "same", "days": 1, "times": 3}},
    posted(arms=2, design="between", series="s"),
]


class SeriesLife(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.undo = ExitStack()
        self.undo.enter_context(transaction.atomic())
        self.studies = StudyMaker(Path(self.undo.enter_context(tempfile.TemporaryDirectory())))
        self.reached = Counter()
        self.requests = []
        self.completed = {}  # by study and user: the arms that they saw
        self.withdrawn = set()

    def teardown(self):
        transaction.set_rollback(True)
        self.undo.close()

    @initialize(random=st.randoms(use_true_random=True))
    def build(self, random):
        self.begin(random, random.choice(STARTS))

    def begin(self, random, start):
        self.random = random
        owner = User.objects.create_user("owner")
        self.admin = Client()
        self.admin.force_login(owner)
        self.api = client_with(token_of(owner))
        self.studies.open(owner, **start)

    def any_study(self):
        """Mostly the last."""
        studies = list(Study.objects.order_by("pk"))
        return self.random.choice(studies + studies[-1:] * len(studies))

    def state(self):
        return list(Study.objects.order_by("pk").values_list("state", "unblinded_at", "embed_in"))

    def press(self, study, page, **values):
        url = study.get_absolute_url() + page
        shown = self.admin.get(url)
        data = (Values(shown.text).values if shown.status_code == 200 else {}) | values
        before = self.state()
        assert self.admin.post(url, data, follow=True).status_code == 200
        after = self.state()
        self.reached[page] += after != before
        assert self.admin.post(url, data, follow=True).status_code == 200
        assert self.state() == after, f"a second press on {page} did more"
        self.requests.append((url, data))

    # The team

    @rule()
    def repeat(self):
        people = self.random.choice(["fresh", "same"])
        self.press(self.any_study(), "repeat/", people=people, rest_days=0, wait_days=1)

    @rule()
    def repeat_through_the_api(self):
        with suppress(ApiError):
            self.api.repeat(self.any_study().slug, days=0)
            self.reached["api repeat"] += 1

    @rule()
    def set_a_schedule_or_an_origin(self):
        self.press(self.any_study(), "schedule/", repeat_people="fresh", repeat_days=2)
        self.press(self.any_study(), "product/", embed_in="https://shop.example.org")

    @rule()
    def close_and_perhaps_unblind(self):
        study = Study.objects.order_by("state", "pk").last()  # one that is open, if any is
        self.press(study, "close/")
        if self.random.random() < 0.5:
            self.press(study, "unblind/")

    @rule()
    def send_an_old_form_again(self):
        if self.requests:
            assert (
                self.admin.post(*self.random.choice(self.requests), follow=True).status_code == 200
            )

    @rule()
    def a_day_passes(self):
        pass_days(1.1)
        schedule.queue_due_repeats()
        schedule.queue_due_invitations()
        for job in ledger.due():
            ledger.run(job.pk)

    # Its people

    def link_of(self, study, user_id):
        if Blueprint(study).posted and study.is_running:
            first, again = (self.api.invite(study.slug, user_id, lists(2)) for _time in range(2))
            assert first == again
            return first.link
        person = study.participations.filter(user_id=user_id).first()
        return person and person.link

    @rule()
    def answer(self):
        study = self.any_study()
        for user_id in self.random.sample(USERS, 3):
            if not (link := self.link_of(study, user_id)):
                continue
            visitor = Visitor(link)
            if not visitor.page.outcome and visitor.finish() == "complete":
                arms = [maker_of(page.lists[0]) for page in visitor.seen if page.lists]
                self.completed[study.pk, user_id] = arms
                self.reached["later session" if study.is_later_session else "answer"] += 1

    @rule()
    def withdraw(self):
        if self.completed:
            study_id, user_id = self.random.choice(sorted(self.completed))
            link = Participation.objects.get(study=study_id, user_id=user_id).link
            assert Visitor(link + "withdraw/").submit().outcome == "withdrawn"
            self.withdrawn.add(user_id)
            self.completed = {
                key: arms for key, arms in self.completed.items() if key[1] != user_id
            }
            self.reached["withdraw"] += 1

    # After every step

    @invariant()
    def exactly_the_kept_answers_are_stored_and_nobody_who_withdrew_is_asked(self):
        complete = Participation.objects.filter(status="complete")
        assert set(complete.values_list("study", "user_id")) == self.completed.keys()
        staying = Participation.objects.exclude(status="withdrawn")
        assert set(staying.values_list("user_id", flat=True)).isdisjoint(self.withdrawn)

    @invariant()
    def a_person_has_one_pseudonym_and_in_sessions_one_condition(self):
        pairs = set(Participation.objects.values_list("user_id", "pseudonym"))
        assert len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values()))
        previous = dict(Study.objects.exclude(wait_days=None).values_list("pk", "previous"))
        for (study_id, user_id), arms in self.completed.items():
            if study_id in previous:
                assert arms == self.completed[previous[study_id], user_id]

    @invariant()
    def an_arm_has_one_label_in_all_studies(self):
        blueprints = map(Blueprint, Study.objects.exclude(state="draft"))
        labels = {tuple(map(blueprint.arm_label, blueprint.conditions)) for blueprint in blueprints}
        (only,) = labels
        assert only[0].startswith("arm-") != Study.objects.exclude(unblinded_at=None).exists()


@pytest.mark.long
def test_a_series_survives_any_order_of_events(db):
    many_lives = settings(max_examples=5, stateful_step_count=20, phases=[Phase.generate])
    run_state_machine_as_test(SeriesLife, settings=many_lives)


def test_every_action_takes_effect_and_keeps_the_invariants(db):
    life = SeriesLife()
    life.any_study = Study.objects.order_by("pk").last
    steps = [life.answer, life.a_day_passes, life.answer, life.withdraw, life.repeat]
    steps += [life.repeat_through_the_api, life.set_a_schedule_or_an_origin]
    steps += [life.send_an_old_form_again, *[life.close_and_perhaps_unblind] * 4]
    try:
        life.begin(Random(1), STARTS[1])
        for step in steps:
            step()
            for check in life.invariants:
                check.function(life)
    finally:
        life.teardown()
    actions = ["answer", "later session", "withdraw", "api repeat"]
    pages = ["repeat/", "product/", "close/", "unblind/"]
    assert [action for action in [*actions, *pages] if not life.reached[action]] == []
