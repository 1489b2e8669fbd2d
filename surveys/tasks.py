"""This app's jobs and sweeps. Web servers import this, so pandas is loaded only inside a job."""

from collections.abc import Mapping, Sequence

from blindtaste.core.jobs import registry
from blindtaste.core.models import User
from surveys.fieldwork import schedule
from surveys.fieldwork.mail import batch_jobs
from surveys.models import JobName, Study
from surveys.taking import closing, entry

registry.sweep(closing.close_due_studies)
registry.sweep(entry.forget_old_entries)
registry.sweep(batch_jobs.queue_due_batches)
registry.sweep(schedule.queue_unfinished)
registry.sweep(schedule.queue_due_repeats)
registry.sweep(schedule.queue_due_invitations)


@registry.job(JobName.READ_FILES)
def read_files(
    kind: str,
    uploads: list[int],
    settings: Sequence[Mapping[str, object]] = (),
    study_id: int | None = None,
    algorithm: str = "",
    keep: Sequence[str] = (),
) -> object:
    from surveys.importing.staging import stage

    return stage(kind, uploads, settings, study_id, algorithm, keep).model_dump()


@registry.job(JobName.READ_STUDY_FILE)
def read_study_file(uploads: list[int], user_id: int) -> object:
    from surveys.importing.studyfile import uploaded

    return uploaded.stage(uploads, User.objects.get(pk=user_id)).model_dump()


@registry.job(JobName.CREATE)
def create_study(uploads: list[int], user_id: int) -> object:
    from surveys.importing import adding

    study, previews = adding.load_uploads(uploads, User.objects.get(pk=user_id))
    return adding.news_of(study, previews)


@registry.job(JobName.ADD_FILES)
def add_files(
    study_id: int,
    kind: str,
    uploads: list[int],
    settings: Mapping[str, object],
    algorithm: str,
    user_id: int,
) -> object:
    from surveys.importing import adding

    study = Study.objects.get(pk=study_id)
    user = User.objects.get(pk=user_id)
    previews = adding.add_uploads(study, kind, uploads, settings, algorithm, user)
    return adding.news_of(study, previews)


@registry.job(JobName.CHECK_DRAFT)
def check_draft(study_id: int, inputs: str) -> object:
    """`inputs` is only stored: by it a page finds the job that checked the draft as it is."""
    from surveys.building import readiness

    return readiness.findings(study_id)


@registry.job(JobName.OPEN)
def open_study(study_id: int, user_id: int) -> None:
    from surveys.building import inviting, lifecycle
    from surveys.fieldwork import repeating

    study = Study.objects.get(pk=study_id)
    user = User.objects.get(pk=user_id)
    if study.is_draft:  # else an earlier attempt got through just before its worker died
        lifecycle.open_study(study, user)
    inviting.invite_rest(study)
    repeating.take_over(study, user)


@registry.job(JobName.REHEARSE)
def rehearse(
    study_id: int, effects: Mapping[str, Mapping[str, float]], people: int, response_rate: float
) -> None:
    from surveys import rehearsal

    rehearsal.rehearse(Study.objects.get(pk=study_id), effects, people, response_rate)


@registry.job(JobName.DRAW_WAVE)
def draw_wave(study_id: int, counts: dict[str, int], wave: int, user_id: int) -> None:
    from surveys.fieldwork import top_ups

    top_ups.draw(Study.objects.get(pk=study_id), counts, wave, User.objects.get(pk=user_id))


@registry.job(JobName.REPEAT)
def repeat_study(study_id: int, wish: Mapping[str, object], user_id: int) -> object:
    from surveys.fieldwork import repeating

    study = Study.objects.get(pk=study_id)
    user = User.objects.get(pk=user_id)
    return {"study": repeating.repeat(study, repeating.Wish.model_validate(wish), user).slug}


@registry.job(JobName.REPEAT_ON_SCHEDULE)
def repeat_on_schedule(study_id: int) -> None:
    from surveys.fieldwork import repeating

    if study := Study.objects.filter(pk=study_id).first():
        repeating.repeat_on_schedule(study)


@registry.job(JobName.INVITE_AGAIN)
def invite_again(study_id: int) -> None:
    from surveys.fieldwork import later_sessions

    if session := Study.objects.filter(pk=study_id).first():
        later_sessions.invite_those_due(session)


@registry.job(JobName.SEND_MAIL)
def send_mail(mailing_id: int) -> None:
    batch_jobs.send_batch(mailing_id)


@registry.job(JobName.ANONYMISE)
def anonymise(study_id: int, user_id: int) -> None:
    from surveys.privacy import anonymising

    anonymising.anonymise(Study.objects.get(pk=study_id), User.objects.get(pk=user_id))


@registry.job(JobName.FINISH)
def finish_writing(study_id: int) -> None:
    from surveys.building import deleting, inviting
    from surveys.fieldwork import waiting
    from surveys.privacy import anonymising

    if study := Study.objects.filter(pk=study_id).first():
        inviting.invite_rest(study)
        waiting.invite_if_marked(study)
        anonymising.finish(study)
    deleting.purge(study_id)
