from blindtaste.management.study_command import StudyCommand
from surveys.fieldwork import invitations
from surveys.models import Event, Study


class Command(StudyCommand):
    help = (
        "Prints the ids that need lists: a draft's first wave, or the people of a wave that waits."
    )

    def run(self, study: Study, **options: object) -> None:
        self.write_csv(invitations.ids_needing_lists(study))
        study.log(None, Event.Action.EXPORTED, "sampled-ids")
