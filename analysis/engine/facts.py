"""What a report says of how a study was run. No figure depends on it. No Django.

The facts travel in analysis.json. Answers from another tool come with none, and an older export
has only some, so each fact's default is the value of which a report says nothing.
"""

from pydantic import BaseModel, SerializerFunctionWrapHandler, model_serializer


class FactorFacts(BaseModel):
    """Without its levels' names, which the blind covers."""

    name: str
    levels: int
    between: bool  # it varies between people


class Departure(BaseModel):
    """From the registered plan."""

    key: str  # a setting's name, "algorithms", or "question" and a code
    registered: str
    actual: str


class DesignFacts(BaseModel):
    title: str = ""
    design: str = ""
    blind: bool = False  # the algorithms still go by their codes
    double_blind: bool = False
    simulated: bool = False
    # The algorithm, the construct or "" for all, and the shift in standard deviations.
    true_effects: list[tuple[str, str, int | float]] = []
    same_lists: bool = False  # every algorithm showed one list to everyone
    some_lists_fixed: bool = False
    fixed_lists: list[str] = []  # the conditions that did; empty while the study is blind
    production_arms: bool = False  # people rated the algorithm that they already had
    list_length: int = 0  # the longest
    list_lengths: list[int] = []  # all that occur, from the shortest
    factors: list[FactorFacts] = []  # none if only the algorithm varies
    layouts: list[str] = []
    choosing: int = 0  # conditions in which people choose on the cards
    outside: int = 0  # conditions that are systems of the researchers' own
    shown: int | None = None  # lists, or pairs of lists, per person and round
    rounds: int = 1
    from_bank: list[str] = []  # constructs and questions with the bank's wording
    decides: bool = False  # it has a decision, which the settings lack while it is blind
    better_outcomes: dict[str, str] = {}  # "higher" or "lower", by A/B outcome


class SampleFacts(BaseModel):
    open_link: bool = False
    posted: bool = False  # a product posted its users, and the lists that it had shown them
    rates: list[tuple[str, float]] = []  # the share of those who were asked, by stratum
    session: int = 1
    wait_days: float | None = None  # since each person's last session
    strata: list[str] = []
    allocation: str = "proportional"
    frame: int = 0  # eligible people in the panel, or all who were posted
    filters: dict[str, list[str]] = {}
    skip_studies: list[str] = []
    rest_days: int | None = None
    only_with_lists: bool = False
    screening: list[str] = []  # the questions' codes
    quotas: bool = False
    invited: int = 0
    waves: list[int] = []  # people invited in each
    invited_by_stratum: list[tuple[str, int]] = []
    asked_for: int | None = None  # people, in a rehearsal
    consented: int = 0
    statuses: dict[str, int] = {}  # people by status
    flags: dict[str, int] = {}  # completers by quality flag


class ExclusionFacts(BaseModel):
    exclude_on: list[str] = []  # flags
    exclusions: dict[str, int] = {}  # people by cause, such as "by rule" or "by hand, seen"


class CourseFacts(BaseModel):
    interim: bool = False  # the study is still running
    opened: str | None = None  # an ISO date
    closed: str | None = None
    closed_because: str = ""  # empty if it was closed by hand
    reopened: int = 0
    wording_fixes: int = 0
    direction_changes: int = 0
    changed_settings: list[str] = []
    watch: str = ""  # a value of Study.Watch
    looks: int = 0  # by people, not by the check for a winner
    looks_logged: bool = False
    registered: str | None = None  # the ISO date of its preregistration
    departures: list[Departure] = []


class Facts(CourseFacts, ExclusionFacts, SampleFacts, DesignFacts):
    """All of them. They are written out from the last base class to the first."""

    @property
    def are_of_a_study(self) -> bool:
        """False for answers that were not collected with blindtaste."""
        return self.shown is not None

    @model_serializer(mode="wrap")
    def only_those_given(self, serialise: SerializerFunctionWrapHandler) -> dict[str, object]:
        """A default stands for a fact that is not known, so it is not written down as one."""
        facts = serialise(self)
        return {name: value for name, value in facts.items() if name in self.model_fields_set}
