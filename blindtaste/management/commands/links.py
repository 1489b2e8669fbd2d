from blindtaste.management.study_command import StudyCommand
from surveys.fieldwork import invitations, later_sessions
from surveys.models import Event, Study


class Command(StudyCommand):
    help = (
        "Prints user_id,email,link,status as CSV: a row per invitation, or one row for an open "
        "link."
    )

    def run(self, study: Study, **options: object) -> None:
        later_sessions.invite_those_due(study)  # with no server running, nothing else would
        self.warn_of_lost_address()
        self.write_csv(invitations.links(study))
        study.log(None, Event.Action.EXPORTED, "links")
