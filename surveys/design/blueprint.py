"""A study with its defaults settled: its arms, questions and pages.

Read once per revision, then kept in memory.
"""

from functools import cached_property, lru_cache
from math import comb
from typing import Any

from blindtaste.core.models import Dataset
from blindtaste.core.texts import Text, lines, pick
from surveys.design import bank
from surveys.design.page_plan import PagePlan, plan_pages
from surveys.design.questions import TYPES
from surveys.design.questions.asked import Asked
from surveys.design.shown_lists import Card
from surveys.models import Algorithm, Condition, Design, Item, Place, Question, Scale, Study
from surveys.models.schemas import ListDetails

USUAL_LIST_LENGTH = 10
USUAL_PREFERENCES = 5
USUAL_MOST_PAIRS = 6


class Blueprint:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.rendered: dict[Any, str] = {}  # HTML that is the same for everyone
        self.fields: dict[Any, Any] = {}  # and so are these form fields
        self.cards: dict[str, Card] = {}

    @cached_property
    def algorithms(self) -> list[Algorithm]:
        """By name.

        Names that were listed in the order of their codes would be the whole key to the blind.
        """
        return sorted(
            self.study.algorithms.prefetch_related("datasets"), key=lambda algorithm: algorithm.name
        )

    @cached_property
    def conditions(self) -> list[Condition]:
        """By name, like the algorithms."""
        algorithms = {algorithm.pk: algorithm for algorithm in self.algorithms}
        conditions = list(Condition.objects.filter(algorithm__in=list(algorithms)))
        for condition in conditions:
            condition.algorithm = algorithms[condition.algorithm_id]  # it has its datasets loaded
        return sorted(conditions, key=lambda condition: condition.name)

    @cached_property
    def conditions_by_id(self) -> dict[int, Condition]:
        return {condition.pk: condition for condition in self.conditions}

    @cached_property
    def arms(self) -> list[Condition]:
        """By code, for assignment alone: its plans hold places in this list."""
        return sorted(self.conditions, key=lambda condition: condition.code)

    def arm_label(self, condition: Condition) -> str:
        """The one place that decides whether researchers see an arm's code or its name."""
        return condition.code if self.study.blind else condition.name

    def with_source(self, source: str) -> list[Algorithm]:
        return [algorithm for algorithm in self.algorithms if algorithm.source == source]

    @cached_property
    def list_datasets(self) -> list[Dataset]:
        return [dataset for algorithm in self.algorithms for dataset in algorithm.datasets.all()]

    @cached_property
    def with_fixed_list(self) -> list[Algorithm]:
        """Those that show everyone the same list."""

        def is_fixed(algorithm: Algorithm) -> bool:
            personal = [ListDetails.of(dataset).personal for dataset in algorithm.datasets.all()]
            return algorithm.source == Algorithm.Source.POPULAR or (
                bool(personal) and not any(personal)
            )

        return [algorithm for algorithm in self.algorithms if is_fixed(algorithm)]

    @cached_property
    def item_sources(self) -> list[int]:
        """Datasets that describe items, in order of precedence: the catalogue, then lists that
        carry titles.
        """
        titled = [dataset for dataset in self.list_datasets if ListDetails.of(dataset).titled]
        sources = [
            *self.study.datasets.filter(kind="catalogue").order_by("pk"),
            *sorted(titled, key=lambda d: d.pk),
        ]
        # What was there at opening comes before all later files, which can add items but not change
        # them.
        return list(
            dict.fromkeys([*self.study.frozen.item_sources, *(source.pk for source in sources)])
        )

    @cached_property
    def item_keys(self) -> list[str]:
        keys = Item.objects.filter(dataset__in=self.item_sources).order_by("dataset", "number")
        return list(dict.fromkeys(keys.values_list("key", flat=True)))

    @cached_property
    def open_link(self) -> bool:
        if not self.study.is_draft:
            return self.study.frozen.open_link
        return not self.study.panel_id and not any(
            ListDetails.of(dataset).personal for dataset in self.list_datasets
        )

    @cached_property
    def list_length(self) -> int:
        longest = [
            max(ListDetails.of(dataset).longest for dataset in algorithm.datasets.all())
            for algorithm in self.algorithms
            if algorithm.datasets.all()
        ]
        return self.study.list_length or min([USUAL_LIST_LENGTH, *longest])

    @property
    def screens_per_round(self) -> int:
        study, arms = self.study, len(self.conditions)
        if study.design == Design.BETWEEN or study.arm_column:
            return 1
        if study.paired:
            return min(study.pairs_per_person or USUAL_MOST_PAIRS, comb(arms, 2))
        return min(study.algorithms_per_person or arms, arms)

    @property
    def screens(self) -> int:
        return self.screens_per_round * self.study.rounds

    @cached_property
    def has_vouchers(self) -> bool:
        return self.study.vouchers.exists()

    @property
    def rewarded(self) -> bool:
        return bool(self.study.reward) or self.has_vouchers

    @property
    def releases_at_once(self) -> bool:
        release = self.study.release
        return release == Study.Release.AT_ONCE if release else not self.open_link

    @cached_property
    def live(self) -> bool:
        return bool(self.with_source(Algorithm.Source.ENDPOINT))

    @property
    def preferences(self) -> int:
        if self.study.preferences is not None:
            return self.study.preferences
        return USUAL_PREFERENCES if self.live and self.open_link else 0

    def fill(self, text: Text, language: str) -> str:
        """The text in that language if it has it, with the kind of item named in the language of
        the text.
        """
        language = next(
            (code for code in (language, self.study.language) if text.get(code)),
            min(text, default=""),
        )
        names = lines(
            pick(
                self.study.item_name or bank.item_name(self.study.item_kind),
                language,
                self.study.language,
            )
        )
        return pick(text, language).replace("{items}", names[-1]).replace("{item}", names[0])

    @cached_property
    def scales(self) -> dict[str, Scale]:
        return bank.scales() | {scale.name: scale for scale in self.study.scales.all()}

    def ask(self, question: Question, name: str = "") -> Asked:
        compares = self.study.paired and question.place == Place.LIST and not question.role
        scale = (
            question.scale or (question.construct and question.construct.scale) or self.study.scale
        )
        return Asked(
            question=question,
            type=TYPES[question.type],
            name=name,
            scale=self.scales[
                bank.paired_scale(scale) if compares and not self.scales[scale].pk else scale
            ],
            wording=(compares and question.paired_text) or question.text,
            main_language=self.study.language,
            fill=self.fill,
        )

    @cached_property
    def questions(self) -> dict[str, Asked]:
        """By code, in the order in which they are asked."""
        stored = sorted(
            self.study.questions.select_related("construct"),
            key=lambda q: Place.values.index(q.place),
        )
        return {
            question.code: self.ask(question, f"q{number}")
            for number, question in enumerate(stored, 1)
        }

    def asked_at(self, place: str) -> list[Asked]:
        return [asked for asked in self.questions.values() if asked.question.place == place]

    @cached_property
    def constructs(self) -> list[str]:
        """The primary one first."""
        names = dict.fromkeys(
            asked.construct for asked in self.questions.values() if asked.construct
        )
        return sorted(names, key=lambda name: name != self.study.primary)

    @cached_property
    def profile(self) -> dict[str, Asked]:
        return {
            asked.code: asked
            for asked in self.asked_at(Place.BEFORE)
            if asked.type.describes_person
        }

    @cached_property
    def own_texts(self) -> list[Text]:
        """All that participants read, apart from our standard texts and the items."""
        study = self.study
        texts = [study.title, study.item_name, study.consent, study.instructions, study.debrief]
        for asked in self.questions.values():
            texts += [asked.wording, asked.question.choices]
            if asked.question.type == Question.Type.SCALE and asked.scale.pk:
                texts.append(asked.scale.labels)
        return [text for text in texts if text]

    @cached_property
    def languages(self) -> list[str]:
        """Those offered to participants, the main one first."""
        study = self.study
        if study.languages is not None:
            return study.possible_languages
        untitled = {study.language: study.slug}
        worded = [
            text
            for text in self.own_texts
            if text != untitled and any(map(str.isalpha, pick(text)))
        ]
        return [
            code
            for code in study.possible_languages
            if code == study.language or all(code in text for text in worded)
        ]

    @cached_property
    def conditional(self) -> bool:
        return any(asked.question.show_if for asked in self.questions.values())

    @cached_property
    def steps(self) -> PagePlan:
        return plan_pages(
            list(self.questions.values()),
            self.screens,
            asks_preferences=bool(self.preferences),
            fetches_lists=self.live,
        )


@lru_cache(maxsize=32)
def blueprint_at(study_id: int, revision: str) -> Blueprint:
    return Blueprint(Study.objects.get(pk=study_id))
