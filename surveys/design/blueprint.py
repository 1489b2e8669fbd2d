"""A study with its defaults settled: its arms, lists, questions and languages."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from math import comb

from django.db.models import Max

from blindtaste.core.models import Dataset
from blindtaste.core.texts import Text, language_for, lines, pick
from surveys.design import bank
from surveys.design.caches import Caches
from surveys.design.page_plan import Outline, PagePlan, plan_pages
from surveys.design.presentation import Presentation, crossed_levels, levels_by_factor, limits_of
from surveys.design.questions import TYPES
from surveys.design.questions.asked import Asked, names_chosen
from surveys.models import Algorithm, Condition, Design, Item, Layout, Place, Question, Scale, Study
from surveys.models.schemas import ListDetails, PictureDetails
from surveys.models.settings.design import LONGEST_LIST
from surveys.models.settings.values import Level

USUAL_LIST_LENGTH = 10
USUAL_LENGTH_IN_ROWS = 20  # to ask of a live recommender, for all its rows together
USUAL_PREFERENCES = 5
USUAL_MOST_PAIRS = 6


class Blueprint:
    """It reads each part of the study once, when first asked. After a change, make a new one."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.caches = Caches()

    # Arms

    @cached_property
    def algorithms(self) -> list[Algorithm]:
        """By name.

        Names that were listed in the order of their codes would be the whole key to the blind.
        """
        algorithms = self.study.algorithms.prefetch_related("datasets")
        return sorted(algorithms, key=lambda algorithm: algorithm.name)

    @cached_property
    def conditions(self) -> list[Condition]:
        """By name, like the algorithms."""
        algorithms = {algorithm.pk: algorithm for algorithm in self.algorithms}
        conditions = list(Condition.objects.filter(algorithm__in=list(algorithms)))
        for condition in conditions:
            condition.algorithm = algorithms[condition.algorithm_id]  # it has its datasets loaded
            condition.study = self.study
        return sorted(conditions, key=lambda condition: condition.name)

    @cached_property
    def conditions_by_id(self) -> dict[int, Condition]:
        return {condition.pk: condition for condition in self.conditions}

    @cached_property
    def conditions_by_code(self) -> list[Condition]:
        """By code, for assignment alone: its plans hold places in this list."""
        return sorted(self.conditions, key=lambda condition: condition.code)

    def levels_of(self, condition: Condition) -> dict[str, str]:
        """By factor, with `algorithm` first. The blind covers them as it does the name."""
        return levels_by_factor(self.study.factors, condition)

    @cached_property
    def groups(self) -> list[list[int]]:
        """Places in `conditions_by_code`, grouped by the levels that vary between people."""
        between = [] if self.study.design == Design.BETWEEN else self.study.between
        groups = defaultdict(list)
        for place, condition in enumerate(self.conditions_by_code):
            levels = self.levels_of(condition)
            groups[tuple(levels.get(factor) for factor in between)].append(place)
        return list(groups.values())

    def arm_label(self, condition: Condition) -> str:
        return condition.code if condition.is_hidden else condition.name

    @property
    def hidden_arms(self) -> list[Condition]:
        return [condition for condition in self.conditions if condition.is_hidden]

    def with_source(self, source: str) -> list[Algorithm]:
        return [algorithm for algorithm in self.algorithms if algorithm.source == source]

    @cached_property
    def with_fixed_list(self) -> list[Algorithm]:
        """Those that show everyone the same list."""
        return [algorithm for algorithm in self.algorithms if has_fixed_list(algorithm)]

    @cached_property
    def live(self) -> bool:
        return bool(self.with_source(Algorithm.Source.ENDPOINT))

    @cached_property
    def posted(self) -> bool:
        """Whether a product posts each person, with the lists that it showed them."""
        return bool(self.with_source(Algorithm.Source.API))

    @property
    def all_posted(self) -> bool:
        return self.with_source(Algorithm.Source.API) == self.algorithms

    # Lists and items

    @cached_property
    def list_datasets(self) -> list[Dataset]:
        return [dataset for algorithm in self.algorithms for dataset in algorithm.datasets.all()]

    @cached_property
    def list_length(self) -> int:
        """Of the longest list that anyone sees. Sources give that many, for each arm to cut."""
        lengths = [presentation.list_length for presentation in self.presentations.values()]
        return max(lengths, default=self.usual_presentation.list_length)

    @cached_property
    def has_rows(self) -> bool:
        """Whether some file of lists labels its rows."""
        return any(ListDetails.of(dataset).in_rows for dataset in self.list_datasets)

    @cached_property
    def shows_rows(self) -> bool:
        return any(shown.layout == Layout.ROWS for shown in self.presentations.values())

    def default_length(self, layout: str) -> int:
        """As many items as every algorithm has: up to the usual number, unless in rows."""
        layouts = {level["settings"].get("layout") for level in self.all_levels} | {layout}
        length = USUAL_LIST_LENGTH
        if Layout.ROWS in layouts and self.has_rows:
            length = LONGEST_LIST
        elif Layout.ROWS in layouts and self.live:
            length = USUAL_LENGTH_IN_ROWS
        for algorithm in self.algorithms:
            if files := list_details(algorithm):
                longest = max(details.places(Layout.ROWS in layouts) for details in files)
                length = min(length, longest)
        return length

    @cached_property
    def item_sources(self) -> list[int]:
        """The datasets that describe items, in order of precedence.

        Catalogues come before lists that carry titles. What was there at opening comes before all
        later files, which can add items but not change them.
        """
        at_opening = self.study.frozen.item_sources
        catalogues = sorted(dataset.pk for dataset in self.study.datasets.filter(kind="catalogue"))
        titled = [dataset.pk for dataset in self.list_datasets if ListDetails.of(dataset).titled]
        return list(dict.fromkeys([*at_opening, *catalogues, *sorted(titled)]))

    @cached_property
    def item_spans(self) -> dict[int, int]:
        """By source: how many numbers its items take up."""
        spans = {}
        for source in self.item_sources:
            last = Item.objects.filter(dataset=source).aggregate(last=Max("number"))["last"]
            spans[source] = 0 if last is None else last + 1
        return spans

    # Presentation

    @property
    def all_levels(self) -> list[Level]:
        return [level for factor in self.study.factors for level in factor["levels"]]

    @cached_property
    def pictured(self) -> bool:
        """Whether some of the items have an image. Files that come after opening do not count."""
        study = self.study
        if "image" in study.patterns:
            return True
        files = [*study.datasets.filter(kind__in=["catalogue", "media"]), *self.list_datasets]
        in_time = [file for file in files if not study.came_after_opening(file)]
        return any(PictureDetails.of(file).pictured for file in in_time)

    @property
    def default_layout(self) -> str:
        return (Layout.GRID if self.pictured else Layout.LIST).value

    @cached_property
    def usual_presentation(self) -> Presentation:
        """The study's own, before any level changes it."""
        study = self.study
        layout = study.layout or self.default_layout
        return Presentation(
            list_length=study.list_length or self.default_length(layout),
            layout=layout,
            explanations=study.explanations,
            show=tuple(study.show),
            choose=limits_of(study.choose),
        )

    @cached_property
    def presentations(self) -> dict[int, Presentation]:
        """By the condition's id."""
        presentations = {}
        for condition in self.conditions:
            presentation = self.usual_presentation
            for level in crossed_levels(self.study.factors, condition):
                presentation = presentation.at_level(level)
            if condition.algorithm.is_outside:  # it has no cards
                presentation = replace(presentation, choose=None)
            presentations[condition.pk] = presentation
        return presentations

    def presentation(self, condition: Condition) -> Presentation:
        return self.presentations[condition.pk]

    @cached_property
    def shown_columns(self) -> list[str]:
        """The catalogue's columns that some condition names in `show`."""
        names = [name for shown in self.presentations.values() for name in shown.show]
        return list(dict.fromkeys(names))

    @cached_property
    def has_choosing(self) -> bool:
        return any(presentation.choose for presentation in self.presentations.values())

    # Recruitment and rewards

    @cached_property
    def open_link(self) -> bool:
        """Whether strangers enter by one shared address, instead of by a link of their own."""
        if not self.study.is_draft:
            return self.study.frozen.open_link
        if self.study.is_later_session and self.study.previous:
            return self.study.previous.frozen.open_link
        if self.study.panel_id or self.posted:
            return False
        return not any(ListDetails.of(dataset).personal for dataset in self.list_datasets)

    @property
    def takes_strangers(self) -> bool:
        """A later session is only for those who came through the first one's open link."""
        return self.open_link and not self.study.is_later_session

    @property
    def draws_sample(self) -> bool:
        """Whether it has a frame, from a panel or from the lists, and draws waves from that."""
        return not (self.open_link or self.posted or self.study.is_later_session)

    @property
    def open_link_size(self) -> int | None:
        """How many completions an open link is planned for; None if no setting says."""
        return self.study.close_after or self.study.capacity or self.study.target

    @cached_property
    def has_vouchers(self) -> bool:
        return self.study.vouchers.exists()

    @property
    def rewarded(self) -> bool:
        return bool(self.study.reward) or self.has_vouchers

    @property
    def releases_at_once(self) -> bool:
        if self.study.release:
            return self.study.release == Study.Release.AT_ONCE
        return not self.open_link  # anyone can enter that

    # Questions

    @cached_property
    def scales(self) -> dict[str, Scale]:
        """By name. One of the study's own hides the bank's of that name."""
        return bank.scales(self.study) | {scale.name: scale for scale in self.study.scales.all()}

    def ask(self, question: Question, name: str = "") -> Asked:
        scale_name = question.scale
        if not scale_name and question.construct:
            scale_name = question.construct.scale
        scale = self.scales[scale_name or self.study.scale]
        wording = question.text
        if self.study.paired and question.place == Place.LIST and not question.role:
            wording = question.paired_text or wording
            if not scale.pk:  # the bank's scales are not stored, and only they have a paired form
                scale = self.scales[bank.paired_scale(scale.name)]
        has_chosen = names_chosen(wording) or names_chosen(question.choices)
        return Asked(
            question=question,
            type=TYPES[question.type],
            name=name,
            scale=scale,
            wording=wording,
            main_language=self.study.language,
            fill=self.fill,
            about=Question.About.CHOSEN if has_chosen else self.about(question),
        )

    def about(self, question: Question) -> str:
        """Where people choose, any question of a construct on choice is like the bank's own."""
        if question.about or not question.construct:
            return question.about
        usual = bank.about(question.construct.name)
        return usual if usual and self.has_choosing else ""

    @cached_property
    def questionnaire(self) -> dict[str, Asked]:
        """The questions and the pages of text, by code, in the order in which they come."""
        stored = self.study.questions.select_related("construct")
        return {
            question.code: self.ask(question, f"q{number}")
            for number, question in enumerate(sorted(stored, key=turn_of), 1)
        }

    @cached_property
    def questions(self) -> dict[str, Asked]:
        """Those that have an answer."""
        return {code: asked for code, asked in self.questionnaire.items() if asked.type.has_fields}

    def asked_at(self, place: str) -> list[Asked]:
        return [asked for asked in self.questions.values() if asked.question.place == place]

    @cached_property
    def constructs(self) -> list[str]:
        """The primary one first. To be asked first does not make a first impression that."""
        as_listed = sorted(self.questions.values(), key=lambda asked: asked.question.order)
        names = [asked.construct for asked in as_listed if asked.construct]
        return sorted(dict.fromkeys(names), key=lambda name: name != self.study.primary)

    @cached_property
    def person_constructs(self) -> list[str]:
        """Those that are asked before the lists, at the end, or both."""
        names = [asked.person_construct for asked in self.questions.values()]
        return list(dict.fromkeys(filter(None, names)))

    @cached_property
    def profile(self) -> dict[str, Asked]:
        """The questions whose answers become a person's attributes, by code."""
        before = self.asked_at(Place.BEFORE)
        alone = [asked for asked in before if not asked.person_construct]
        return {asked.code: asked for asked in alone if asked.type.describes_person}

    @cached_property
    def conditional(self) -> bool:
        """Whether any question is shown only after certain answers, or after a choice."""
        return any(
            asked.question.show_if or asked.about_choice for asked in self.questionnaire.values()
        )

    # Texts and languages

    @cached_property
    def item_name(self) -> Text:
        return self.study.item_name or bank.item_name(self.study)

    def fill(self, text: Text, language: str) -> str:
        """The text in that language if it has it, with the kind of item named to match."""
        main = self.study.language
        language = language_for(text, language, main)
        names = lines(pick(self.item_name, language, main))
        singular, plural = names[0], names[-1]
        return pick(text, language).replace("{items}", plural).replace("{item}", singular)

    @cached_property
    def own_texts(self) -> list[Text]:
        """All that participants read, apart from our standard texts and the items."""
        study = self.study
        texts = [study.title, study.item_name, study.consent, study.instructions, study.debrief]
        texts += [level["settings"].get("instructions", {}) for level in self.all_levels]
        for asked in self.questionnaire.values():
            texts += asked.type.own_texts(asked)
        return [text for text in texts if text]

    @cached_property
    def languages(self) -> list[str]:
        """Those offered to participants, the main one first.

        By default, those in which all the study's own words exist.
        """
        study = self.study
        if study.languages is not None:
            return study.possible_languages
        untitled = {study.language: study.slug}
        worded = [text for text in self.own_texts if text != untitled and has_letters(text)]
        main, *others = study.possible_languages
        complete = [code for code in others if all(code in text for text in worded)]
        return [main, *complete]

    # Pages

    @property
    def screens_per_round(self) -> int:
        """A screen is one list, or one pair of lists side by side."""
        study = self.study
        arms = min(map(len, self.groups), default=0)
        if study.design == Design.BETWEEN or study.arm_column:
            return 1
        if study.paired:
            return min(study.pairs_per_person or USUAL_MOST_PAIRS, comb(arms, 2))
        return min(study.algorithms_per_person or arms, arms)

    @property
    def screens(self) -> int:
        return self.screens_per_round * self.study.rounds

    @property
    def preferences(self) -> int:
        """How many items a person picks before the lists are made."""
        if self.study.preferences is not None:
            return self.study.preferences
        if self.with_source(Algorithm.Source.SIMILAR):
            return USUAL_PREFERENCES
        if not (self.live and self.open_link):
            return 0
        # A catalogue that comes after opening must not add a step.
        to_pick_from = self.item_sources if self.study.is_draft else self.study.frozen.item_sources
        return USUAL_PREFERENCES if to_pick_from else 0

    @cached_property
    def steps_vary(self) -> bool:
        """Whether a list's steps depend on its condition."""
        chooses = {bool(presentation.choose) for presentation in self.presentations.values()}
        return len(chooses) > 1 or bool(self.with_source(Algorithm.Source.PAGE))

    @cached_property
    def steps(self) -> PagePlan:
        outline = Outline(
            screens_per_round=self.screens_per_round,
            rounds=self.study.rounds,
            asks_preferences=bool(self.preferences),
            fetches_lists=self.live,
            round_by_round=self.study.round_by_round,
            sends_outside=bool(self.with_source(Algorithm.Source.PAGE)),
            has_choosing=self.has_choosing,
        )
        return plan_pages(list(self.questionnaire.values()), outline)


def turn_of(question: Question) -> tuple[int, bool]:
    """For sorting. A first impression comes before the questions on each item."""
    place = Place.ITEM if question.first else question.place
    return Place.values.index(place), not question.first


def list_details(algorithm: Algorithm) -> list[ListDetails]:
    return [ListDetails.of(dataset) for dataset in algorithm.datasets.all()]


def has_fixed_list(algorithm: Algorithm) -> bool:
    if algorithm.source == Algorithm.Source.POPULAR:
        return True
    files = list_details(algorithm)
    return bool(files) and not any(details.personal for details in files)


def has_letters(text: Text) -> bool:
    """Numbers and signs need no translation."""
    return any(character.isalpha() for character in pick(text))
