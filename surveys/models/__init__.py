from surveys.models.fieldwork import (
    EndpointFailure,
    EntryCount,
    Exposure,
    Kind,
    Mail,
    Mailing,
    Page,
    Participation,
    Status,
    Stratum,
    Tally,
    Voucher,
)
from surveys.models.lists import Algorithm, Item, RankedList
from surveys.models.questionnaire import Construct, Place, Question, Scale
from surveys.models.study import Design, Event, Study, StudyMember

__all__ = [
    "Algorithm",
    "Construct",
    "Design",
    "EndpointFailure",
    "EntryCount",
    "Event",
    "Exposure",
    "Item",
    "Kind",
    "Mail",
    "Mailing",
    "Page",
    "Participation",
    "Place",
    "Question",
    "RankedList",
    "Scale",
    "Status",
    "Stratum",
    "Study",
    "StudyMember",
    "Tally",
    "Voucher",
]
