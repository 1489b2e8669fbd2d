"""A study's whole life, in any order, with every request liable to come twice.

Add each new action here or, if it reaches across studies, in series/test_life.py.
"""

import re
import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from random import Random

import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile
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

from analysis import tasks
from analysis.exports.tables import exporting
from analysis.models import Preregistration
from analysis.study import watching
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from surveys.building import deleting, giveaways
from surveys.design import references
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import looks
from surveys.importing.studyfile.writing import study_folder, study_yaml
from surveys.models import Participation, Study
from tests.support.admin import Values
from tests.support.studies import ALGORITHMS, StudyMaker, maker_of, unzipped
from tests.support.visitor import Visitor

DRINKS = [
    "Tee\nCoffee\nWater",
    "Tea\nCoffee\nWater",
    "Water\nTea\nCoffee",
    "Green tea\nCoffee\nTap water",
]
LABELS = ["Never\nSomtimes\nAlways", "Never\nSometimes\nAlways", "Always\nSometimes\nNever"]
DRINK = {"code": "drink", "text": "Drink?", "place": "before", "choices": DRINKS[0].split()}
QUESTIONS = [
    DRINK | {"role": "screening", "accept": ["Tee", "Coffee"]},
    {
        "code": "check",
        "text": "Check.",
        "scale": "often",
        "role": "attention",
        "accept": ["Somtimes"],
    },
    {
        "code": "milk",
        "text": "Milk?",
        "place": "end",
        "type": "yes-no",
        "show_if": {"drink": ["Tee"]},
    },
]
# Half of the people choose on a grid first. Everyone reads a page of text.
WITH_A_FACTOR = {
    "factors": {"task": {"picky": {"choose": [1, 2], "layout": "grid"}, "plain": {}}},
    "between": ["task"],
    "questions": [*QUESTIONS, {"code": "pause", "type": "page", "text": "Rest.", "place": "end"}],
}
LEVELS = list(WITH_A_FACTOR["factors"]["task"])
CHOICE = "Choose"
CODES = {
    CHOICE: CHOICE,
    "Drink": "drink",
    "Good": "good",
    "Bad": "bad",
    "Check": "check",
    "Milk": "milk",
}
READ_BY_RESEARCHERS = [
    "",
    "algorithms/",
    "conditions/",
    "fieldwork/",
    "results/",
    "log/",
    "rewards/",
    "plan/",
    "comments/",
]
# What a walk must have done, with an effect; and how an export can name the arms.
ACTIONS = [
    "open",
    "close",
    "reopen",
    "unblind",
    "copy",
    "wave",
    "quality",
    "quality undo",
    "rewards",
    "answer",
    "go back",
]
ACTIONS += [
    "questions question",
    "questions scale",
    "repeat",
    "withdraw",
    "withheld",
    "codes",
    "names",
]
ACTIONS += ["results look", "results end", "directions", "download the report", "sealed"]
ACTIONS += ["files catalogue", "plan", "preregistration new", "export"]
ACTIONS_WITH_A_FACTOR = ["appearance", "conditions factor", "labels", "preview", "choices", "names"]
# Design, open link, how many have finished (with None it is still a draft), and further settings.
STARTS = [
    ("within", False, 5),
    ("between", True, None),
    ("side-by-side", True, 3),
    ("within", True, 6),
    ("between", False, 2),
    ("side-by-side", False, None),
    ("within", True, 3, WITH_A_FACTOR),
    ("side-by-side", False, None, WITH_A_FACTOR),
]


@dataclass
class Person:
    """What somebody was told is saved: by step, the page and the answers by question."""

    visitor: Visitor
    saved: dict = field(default_factory=dict)


def pick(things, number):
    return things[number % len(things)]


class StudyLife(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.reached = Counter()
        self.undo = ExitStack()
        self.undo.enter_context(transaction.atomic())
        self.studies = StudyMaker(Path(self.undo.enter_context(tempfile.TemporaryDirectory())))
        self.people = []
        self.requests = []
        self.forms_at = {}
        self.checked = {}

    def teardown(self):
        transaction.set_rollback(True)
        self.undo.close()

    @initialize(random=st.randoms(use_true_random=True))
    def build(self, random):
        """Hypothesis orders the actions.

        Their details come from its seeded generator, which spreads them evenly.
        """
        self.begin(random, *random.choice(STARTS))

    def begin(self, random, design, open_link, finishers, further=None):
        self.random = random
        owner = User.objects.create_user("owner")
        self.admin = Client()
        self.admin.force_login(owner)
        recruitment = (
            {"people": 0, "capacity": 8, "sample": {"seed": 1}}
            if open_link
            else {"people": 16, "sample": {"size": 8, "seed": 1}}
        )
        uneven = {
            f"{name}.csv": "item_id\n" + "".join(f"{100 * arm + rank}\n" for rank in range(1 + arm))
            for arm, name in enumerate(ALGORITHMS, 1)
        }
        self.study_id = self.studies.draft(
            owner,
            design=design,
            pairs_per_person=2,
            scales=[{"name": "often", "labels": LABELS[0].split()}],
            reward={"vouchers": "vouchers.csv"} if open_link else {"amount": 2},
            files=uneven
            | {"vouchers.csv": "code\n" + "".join(f"V{number}\n" for number in range(20))},
            **recruitment,
            **{"questions": QUESTIONS} | (further or {}),
        ).pk
        # Fixed codes, so that a failure can be replayed.
        conditions = Blueprint(self.study).conditions
        for condition, letter in zip(conditions, "MZBXCK", strict=False):
            self.study.conditions.filter(pk=condition.pk).update(code=f"arm-{letter}2{letter}2")
        if finishers is not None:
            self.press("open/")
            for number in range(finishers):
                self.finish_person(number)
            self.finish_person(finishers, pages=3)

    def finish_person(self, number, pages=13):
        self.people.append(Person(Visitor(pick(self.studies.links(self.study), number))))
        self.answer_pages(self.people[-1], pages, careful=True)

    @property
    def study(self):
        return Study.objects.get(pk=self.study_id)

    # The researcher

    def state(self):
        study = self.study
        people = study.participations.order_by("pk").values_list(
            "status", "exclusion", "decision", "paid_at"
        )
        return study.revision, list(people), study.events.count(), Study.objects.count()

    def press(self, page, confirm=False, **values):
        url = self.study.get_absolute_url() + page
        shown = self.admin.get(url)
        data = (Values(shown.text).values if shown.status_code == 200 else {}) | values
        before = self.state()
        response = self.admin.post(url, data, follow=True)
        if confirm and 'name="confirmed"' in response.text:
            data = Values(response.text).values
            response = self.admin.post(url, data, follow=True)
        assert response.status_code == 200
        after = self.state()
        self.reached[re.sub(r"[\d/]+|\?.*", " ", page).strip()] += after != before
        self.requests.append((None, url, data))
        if self.random.random() < 0.5:
            assert self.admin.post(url, data, follow=True).status_code == 200
            assert self.state() == after, f"a second press on {page} did more"

    @rule()
    def edit_or_fix_the_wording(self):
        study = self.study
        choose = self.random.choice
        self.press(
            f"questions/question/{study.questions.get(code='drink').pk}/", choices_en=choose(DRINKS)
        )
        self.press(f"questions/scale/{study.scales.get().pk}/", labels_en=choose(LABELS))

    @rule()
    def change_the_look_and_the_words(self):
        """Once the study is open, only words can change."""
        before = self.study
        self.press("appearance/", colour=self.random.choice(["#0f766e", "#b42318"]))
        self.press("labels/", continue_en=self.random.choice(["Next", "On"]))
        if before.factors:
            words = self.random.choice(["Take your pick.", "Take two."])
            self.press("conditions/factor/?name=task", **{"level-0-instructions_en": words})
        assert before.is_draft or self.study.colour == before.colour

    @rule()
    def preview_a_condition(self):
        """Its answers must reach no export."""
        study = self.study
        name = self.random.choice(Blueprint(study).conditions).name
        url = study.get_absolute_url() + "conditions/preview/"
        preview = Visitor(self.admin.post(url, {"condition": name}).url)
        preview.submit()
        self.reached["preview"] += "Preview" in preview.answer().text

    @rule()
    def open_close_reopen_or_unblind(self):
        """Now and then the one that the study's state does not allow."""
        allowed = {"draft": ["open/"], "open": ["close/"], "closed": ["reopen/", "unblind/"]}[
            self.study.state
        ]
        self.press(self.random.choice([*allowed * 6, "open/", "close/", "reopen/", "unblind/"]))

    @rule()
    def look(self):
        self.press("results/look/")

    @rule()
    def download_the_report(self):
        study = self.study
        report = (
            self.admin.get(f"{study.get_absolute_url()}results/download/", follow=True)
            .getvalue()
            .decode()
        )
        assert not (study.blind and "arm-" in report and any(name in report for name in ALGORITHMS))
        assert not looks.is_sealed(study)
        self.reached["download the report"] += not study.is_draft

    @rule()
    def export_in_the_admin(self):
        study = self.study
        if study.is_draft:
            return
        download = self.admin.get(f"{study.get_absolute_url()}export/?format=csv")
        everything = b"".join(unzipped(download.streaming_content).values()).decode()
        assert not (study.blind and any(name in everything for name in ALGORITHMS))
        assert not looks.is_sealed(study)
        self.reached["export"] += 1

    @rule()
    def set_the_end(self):
        end = {"close_after": self.random.choice(["", "7", "30"])}
        self.press("results/end/", confirm=True, **end)

    @rule()
    def turn_a_construct_round(self):
        key = f"construct-{self.study.constructs.get().pk}"
        self.press("directions/", **{key: self.random.choice(["higher", "lower"])})

    @rule()
    def change_the_plan(self):
        """Once the study is open, its decision cannot change."""
        before = self.study
        baseline = self.random.choice(Blueprint(before).conditions).name
        subgroups = self.random.choice([["mode"], ["language"]])
        self.press("plan/", baseline=baseline, margin=0.5)
        self.press("plan/", subgroups=subgroups)
        assert self.study.baseline == (baseline if before.is_draft else before.baseline)

    @rule()
    def preregister(self):
        """Only a draft can."""
        registered = Preregistration.objects.filter(study=self.study_id).values_list("text")
        before = registered.first()
        self.press("preregistration/new/", confirm=True)
        assert self.study.is_draft or registered.first() == before

    @rule()
    def copy(self):
        self.press("copy/")

    @rule()
    def import_the_catalogue_again(self):
        """Under headers that have to be chosen. The same items change nothing that is shown."""
        items = (self.studies.folder / "items.csv").read_text()
        file = SimpleUploadedFile(
            "films.csv", items.replace("item_id,title", "Nr,Film Nr.").encode()
        )
        url = self.study.get_absolute_url() + "files/catalogue/"
        first_page = self.admin.post(url, {"files": file}).url
        mapping = {"file-1-column-item_id": 1, "file-1-column-title": 2, "read_again": ""}
        second_page = self.admin.post(first_page, mapping).url
        self.requests.append((None, first_page, mapping))
        self.press(second_page.removeprefix(self.study.get_absolute_url()))

    @rule()
    def top_up(self):
        self.press("wave/", **{"stratum-0": 2})

    @rule()
    def exclude_or_undo(self):
        if completers := list(
            self.study.participations.filter(status="complete").order_by("user_id", "pk")
        ):
            person = self.random.choice(completers[:2])
            self.press(
                f"quality/{person.pk}/{'undo/' if person.exclusion else ''}", reason="careless"
            )

    @rule()
    def settle_rewards(self):
        action = self.random.choice(["refuse", "paid" if self.study.panel_id else "release"])
        self.press("rewards/?ticked=all", action=action)
        if action != "release" and self.random.random() < 0.5:
            tab, undo = ("refused", "accept") if action == "refuse" else ("paid", "unpaid")
            self.press(f"rewards/?ticked=all&show={tab}", action=undo)

    # Participants

    @rule()
    def arrive(self):
        if not self.study.is_draft:
            self.people.append(Person(Visitor(self.random.choice(self.studies.links(self.study)))))
            self.answer_pages(self.people[-1], pages=self.random.randrange(4))

    def send(self, person, page, answers):
        """Notes the answers if the product moves on from their page without saying that it dropped
        them.
        """
        visitor = person.visitor
        due = "/p/" in page.url and Visitor(page.link).page.step == page.step
        following = visitor.submit(answers, page)
        assert following.status == 200
        if due and answers and following.step != page.step and following.outcome != "closed":
            assert "first answers to it were kept" not in following.text
            given = {
                CODES[re.match(r"\w+", page.fields[name].label)[0]]: value
                for name, value in answers.items()
            }
            person.saved[page.step] = (page, given)
            self.reached["answer"] += 1

    def answer_pages(self, person, pages, careful=False):
        """Unless `careful`, some leave a gap, some fail the check, and some are screened out."""
        for _page in range(pages):
            page = person.visitor.page
            if page.outcome:
                return
            answers = {
                name: self.random.choice(asked.options) for name, asked in page.fields.items()
            }
            if page.step == "before" and careful:
                answers["q1"] = page.fields["q1"].options[0]
            if careful:  # "Sometimes" is in the middle whichever way round the scale is
                answers |= {
                    name: "2"
                    for name, asked in page.fields.items()
                    if asked.label.startswith("Check")
                }
            if answers and not careful and self.random.random() < 0.2:
                answers.popitem()
            self.requests.append((person, page, answers))
            self.send(person, page, answers)

    @rule()
    def answer(self):
        if unfinished := [person for person in self.people if not person.visitor.page.outcome]:
            self.answer_pages(self.random.choice(unfinished), pages=self.random.randint(1, 4))

    @rule()
    def go_back(self):
        for person in self.people:
            earlier = self.random.choice(person.visitor.seen[-3:])
            self.reached["go back"] += "already saved" in person.visitor.get(earlier.url).text

    @rule()
    def repeat_any_request(self):
        if not self.requests:
            return
        person, target, data = self.random.choice(self.requests)
        if person:
            self.send(person, target, data)
        else:
            assert self.admin.post(target, data, follow=True).status_code == 200
        self.reached["repeat"] += 1

    @rule()
    def withdraw(self):
        if self.people and "/p/" in (page := self.random.choice(self.people).visitor.page).url:
            assert Visitor(page.link + "withdraw/").submit().outcome == "withdrawn"
            for person in self.people:
                if person.visitor.page.url.startswith(page.link):
                    person.saved.clear()
            self.reached["withdraw"] += 1

    # After every step

    def results_state(self):
        study = self.study
        counted = study.participations.filter(status="complete", exclusion="").count()
        return study.state, study.blind, counted

    def is_news(self, check, state):
        """A check that reads the whole study is made again only when that has changed."""
        known = self.checked.get(check)
        self.checked[check] = state
        return known != state

    @invariant()
    def an_address_shows_only_one_form(self):
        for page in (page for person in self.people for page in person.visitor.seen if page.fields):
            assert self.forms_at.setdefault(page.url.partition("?")[0], page.step) == page.step

    @invariant()
    def a_running_study_shows_no_arm_without_a_logged_look(self):
        study = self.study
        if looks.is_sealed(study) and self.is_news("seal", (self.results_state(), study.revision)):
            tasks.aggregate(study.pk)
            assert "arm-" not in self.admin.get(f"{study.get_absolute_url()}results/").text
            assert looks.is_sealed(study)
            self.reached["sealed"] += 1

    @invariant()
    def after_a_look_the_ordinary_rule_returns_only_at_the_end_fixed_before_it(self):
        study = self.study
        end = (study.close_after, study.capacity)
        if not study.events.filter(action="looked").exists():
            self.end_before_looking = end
        elif watching.alpha_of(study) is None:
            assert not study.is_running
            assert any(self.end_before_looking)
            assert study.participations.exclude(finished_at=None).count() >= min(
                filter(None, self.end_before_looking)
            )

    @invariant()
    def rewards_stay_within_the_capacity(self):
        study = self.study
        assert study.vouchers.filter(given=True).count() <= (study.capacity or 20)

    @invariant()
    def the_export_has_every_saved_answer_and_keeps_the_blind(self):
        study = self.study
        answers = [sorted(person.saved) for person in self.people if person.saved]
        if study.is_draft or not self.is_news(
            "export", (self.results_state(), answers, study_yaml(study))
        ):
            return
        with exporting(study) as export:
            tables = dict(export.whole_tables()) | export.results.tables()
        exported = {
            (
                row.participant,
                row.question,
                0 if row.question in {"drink", "milk"} else row.position,
            ): str(row.value)
            for name in ["responses", "other_answers"]
            for row in tables[name].itertuples()
        }
        assert exported == dict(self.saved_answers())
        self.check_arms(study, tables)
        if study.factors and not study.blind:
            self.check_choices(tables["choices"])

    def pseudonym(self, person):
        page = next(page for page in person.visitor.seen if "/p/" in page.url)
        return Participation.objects.get(token=page.link.split("/")[-2]).pseudonym

    def saved_pages(self):
        """Each with its person's pseudonym, its position and its answers."""
        for person in self.people:
            for step, (page, answers) in person.saved.items():
                position = int(step.partition("-")[2] or 0)
                yield self.pseudonym(person), position, page, answers

    def saved_answers(self):
        for pseudonym, position, _page, answers in self.saved_pages():
            for code, value in answers.items():
                if code != CHOICE:
                    yield (pseudonym, code, position), value

    def check_choices(self, choices):
        saved = set()
        for pseudonym, position, page, answers in self.saved_pages():
            if CHOICE in answers:
                side, rank = map(int, answers[CHOICE].split("-"))
                saved.add((pseudonym, position, rank, page.lists[side][rank - 1]))
        chosen = choices.query("chosen == 1")[["participant", "position", "rank", "title"]]
        assert set(chosen.itertuples(index=False, name=None)) == saved
        self.reached["choices"] += bool(saved)

    def conditions_on(self, page, study):
        level = "/picky" if 'class="grid"' in page.html else "/plain"
        suffix = level if study.factors else ""
        return [ALGORITHMS[maker_of(titles)] + suffix for titles in page.lists]

    def check_arms(self, study, tables):
        codes = {condition.name: condition.code for condition in study.conditions.all()}
        assigned = (
            tables["assignments"]
            .groupby(["participant", "position"], observed=True)["algorithm"]
            .agg(list)
        )
        counted = set(tables["participants"].query("included == 1")["participant"])
        raters = {name: set() for name in codes}
        shown = {}
        for pseudonym, position, page, _answers in self.saved_pages():
            if page.lists:
                shown[pseudonym, position] = self.conditions_on(page, study)
                for name in shown[pseudonym, position]:
                    raters[name] |= {pseudonym} & counted
        few = min(map(len, raters.values())) < 5
        label = {
            name: name if not study.blind else "withheld" if few else code
            for name, code in codes.items()
        }
        assert {key: assigned[key] for key in shown} == {
            key: [label[name] for name in names] for key, names in shown.items()
        }
        self.reached[
            "withheld" if few and study.blind else "codes" if study.blind else "names"
        ] += bool(shown)
        if study.blind:
            text = "".join(table.to_csv() for table in tables.values())
            assert [name for name in [*ALGORITHMS, *LEVELS] if name in text] == []

    @invariant()
    def nothing_links_a_name_to_a_code_while_blind(self):
        study = self.study
        if not study.blind or not self.is_news("blind", self.results_state()):
            return
        for page in READ_BY_RESEARCHERS:
            response = self.admin.get(study.get_absolute_url() + page, follow=True)
            assert response.status_code == 200
            text = response.getvalue().decode()
            names = [*ALGORITHMS, "picky"]
            assert "arm-" not in text or not any(name in text for name in names), page
        (warning,) = giveaways.warnings(Blueprint(study))
        assert sorted(ALGORITHMS, key=warning.index) == ALGORITHMS, (
            "names are listed in an order of their own"
        )

    @invariant()
    def the_downloaded_file_loads_to_the_same_study(self):
        for study in {self.study, Study.objects.last()}:  # the latest copy too
            if not self.is_news(f"download {study.pk}", study_yaml(study)):
                continue
            again = self.studies.reload(study)
            files = [dict(study_folder(one, with_panel=True)) for one in (study, again)]
            settings_ = [
                yaml.safe_load(b"".join(folder.pop("study.yaml"))) | {"slug": ""}
                for folder in files
            ]
            assert settings_[0] == settings_[1]
            assert files[0] == files[1]
            deleting.delete(again)


@pytest.mark.long
def test_a_study_survives_any_order_of_events(db):
    many_lives = settings(max_examples=6, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(StudyLife, settings=many_lives)


def walk(life, start, steps):
    """Which orders Hypothesis tries shifts with the code. A fixed walk leaves no action untried."""
    try:
        life.begin(Random(1), *start)
        for step in steps:
            step()
            for check in life.invariants:
                check.function(life)
    finally:
        life.teardown()


def test_every_action_takes_effect_and_keeps_the_invariants(db):
    life = StudyLife()
    finishing = [partial(life.finish_person, number) for number in range(6)]
    halfway = [partial(life.finish_person, 6, pages=2), *[life.go_back] * 6]
    fieldwork = [
        *halfway,
        life.arrive,
        life.answer,
        life.repeat_any_request,
        life.top_up,
        life.copy,
        life.import_the_catalogue_again,
    ]
    checking = [
        *[life.exclude_or_undo] * 3,
        *[life.settle_rewards] * 2,
        *[life.edit_or_fix_the_wording] * 2,
    ]
    fixing_the_end = partial(life.press, "results/end/", confirm=True, close_after="30")
    watching_it = [fixing_the_end, life.look, life.download_the_report, life.export_in_the_admin]
    ending = [partial(life.press, page) for page in ["close/", "reopen/", "close/", "unblind/"]]
    steps = [
        life.edit_or_fix_the_wording,
        life.import_the_catalogue_again,
        life.change_the_plan,
        life.preregister,
        partial(life.press, "open/"),
        life.change_the_plan,
        life.preregister,
        *finishing,
        *fieldwork,
        *watching_it,
        *[life.turn_a_construct_round] * 4,
        *checking,
        life.withdraw,
        *ending,
    ]
    walk(life, ("within", False, None), steps)
    assert [action for action in ACTIONS if not life.reached[action]] == []


def test_a_study_with_a_factor_and_choosing_keeps_the_invariants(db):
    life = StudyLife()
    steps = [
        life.change_the_look_and_the_words,
        partial(life.press, "open/"),
        *(partial(life.finish_person, number) for number in range(3)),
        *(partial(life.finish_person, number, pages=3) for number in range(3, 5)),
        life.preview_a_condition,
        life.change_the_look_and_the_words,
        life.go_back,
        *[life.repeat_any_request] * 4,
        life.answer,
        life.withdraw,
        *(partial(life.press, page) for page in ["close/", "unblind/"]),
    ]
    walk(life, ("side-by-side", False, None, WITH_A_FACTOR), steps)
    assert [action for action in ACTIONS_WITH_A_FACTOR if not life.reached[action]] == []


def test_it_finds_names_in_the_order_of_their_codes(db, monkeypatch):
    by_code = cached_property(
        lambda self: sorted(
            self.study.algorithms.all(), key=lambda algorithm: algorithm.conditions.get().code
        )
    )
    by_code.__set_name__(Blueprint, "algorithms")
    monkeypatch.setattr(Blueprint, "algorithms", by_code)
    life = StudyLife()
    with pytest.raises(AssertionError, match="an order of their own"):
        walk(life, ("within", False, None), [life.copy])


def test_it_finds_a_download_that_a_corrected_choice_has_broken(db, monkeypatch):
    monkeypatch.setattr(references, "corrected_choices", lambda study: {})
    life = StudyLife()
    try:
        life.begin(Random(1), "within", open_link=False, finishers=0)
        question = life.study.questions.get(code="drink")
        life.press(f"questions/question/{question.pk}/", choices_en=DRINKS[1])
        with pytest.raises(Refusal, match="is not an answer to “drink”"):
            life.the_downloaded_file_loads_to_the_same_study()
    finally:
        life.teardown()
