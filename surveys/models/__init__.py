from surveys.models.answers import EndpointFailure, Exposure, Page
from surveys.models.audit import Event
from surveys.models.fieldwork import (
    COMPLETE_AND_KEPT,
    UNFINISHED,
    VOID,
    EntryCount,
    Kind,
    Participation,
    Status,
    Stratum,
    Tally,
)
from surveys.models.items import Item
from surveys.models.job_names import JobName
from surveys.models.lists import Algorithm, Condition, Neighbours, RankedList, Shelf
from surveys.models.mail import Mail, Mailing
from surveys.models.media import MediaFile
from surveys.models.posted import PostedLists, SeenUser
from surveys.models.questionnaire import Better, Construct, Place, Question, Scale
from surveys.models.rewards import Voucher
from surveys.models.series import Series
from surveys.models.settings.design import Design
from surveys.models.settings.presentation import Layout
from surveys.models.study import Study, StudyMember
from surveys.models.tokens import Token

__all__ = [
    "COMPLETE_AND_KEPT",
    "UNFINISHED",
    "VOID",
    "Algorithm",
    "Better",
    "Condition",
    "Construct",
    "Design",
    "EndpointFailure",
    "EntryCount",
    "Event",
    "Exposure",
    "Item",
    "JobName",
    "Kind",
    "Layout",
    "Mail",
    "Mailing",
    "MediaFile",
    "Neighbours",
    "Page",
    "Participation",
    "Place",
    "PostedLists",
    "Question",
    "RankedList",
    "Scale",
    "SeenUser",
    "Series",
    "Shelf",
    "Status",
    "Stratum",
    "Study",
    "StudyMember",
    "Tally",
    "Token",
    "Voucher",
]
