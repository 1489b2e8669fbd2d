from enum import StrEnum


class JobName(StrEnum):
    """As stored in a job's row. `surveys.tasks` has the function for each."""

    READ_FILES = "read-study-files"
    READ_STUDY_FILE = "read-study-file"
    CHECK_DRAFT = "check-draft"
    OPEN = "open-study"
    REHEARSE = "rehearse"
    DRAW_WAVE = "draw-wave"
    SEND_MAIL = "send-mail"
    ANONYMISE = "anonymise"
    CREATE = "create-study"
    ADD_FILES = "add-files"
    REPEAT = "repeat-study"
    REPEAT_ON_SCHEDULE = "repeat-on-schedule"
    INVITE_AGAIN = "invite-again"
    FINISH = "finish-writing"
