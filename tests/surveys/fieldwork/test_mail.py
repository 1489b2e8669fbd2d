import re
import smtplib
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db.models import F
from django.test import Client
from django.utils import timezone

from blindtaste.core.jobs import ledger
from panels.models import Unsubscribed
from surveys.fieldwork import top_ups
from surveys.fieldwork.mail import batch_jobs, sending
from surveys.fieldwork.mail.smtp import Fate, Server, fate_of
from surveys.fieldwork.progress import Fieldwork
from surveys.models import Mail, Mailing, Participation, Study
from surveys.taking import closing
from tests.support.admin import Form, submit
from tests.support.visitor import Visitor


def work(seconds=5):
    """As if the sweep came after a pause of that length."""
    Mailing.objects.update(next_at=F("next_at") - timedelta(seconds=seconds))
    batch_jobs.queue_due_batches()
    for job in ledger.due():
        ledger.run(job.pk)


def send(client, study, purpose="invitation", **changes):
    fields = {"per_minute": 6000} | changes
    page = submit(client, f"{study.get_absolute_url()}mail/{purpose}/", send="", **fields)
    work()
    return page


def link_in(message, kind="p"):
    return re.search(rf"http\S+/{kind}/\w+/", message.get_content())[0]


def test_each_person_gets_their_own_link_once_and_only_the_unfinished_a_reminder(
    studies, owner, as_owner, mail
):
    study = studies.open(owner, people=4)
    send(as_owner, study)
    links_sent = {(message["To"], link_in(message)) for message in mail.received}
    assert links_sent == {(person.email, person.link) for person in study.participations.all()}
    assert "nobody to send this to" in send(as_owner, study).text
    assert len(mail.received) == 4
    first = {message["To"]: link_in(message) for message in mail.received}
    Visitor(first["u000@example.org"]).finish()
    Visitor(first["u001@example.org"]).submit({"decline": "1"})
    Visitor(first["u002@example.org"]).submit()
    mail.received.clear()
    send(as_owner, study, "reminder")
    assert mail.addresses == ["u002@example.org", "u003@example.org"]
    assert mail.received[0]["Subject"] == "Reminder: A study"


def test_a_test_mail_carries_a_preview_link_and_reaches_nobody_else(studies, owner, as_owner, mail):
    study = studies.open(owner)
    submit(
        as_owner,
        f"{study.get_absolute_url()}mail/invitation/",
        test_address="me@example.org",
        body="Hi {link}",
    )
    work()
    assert mail.addresses == ["me@example.org"]
    assert not Mailing.objects.exists()
    assert "Preview" in Visitor(link_in(mail.received[0])).page.text


def test_text_stays_text_in_headers_and_body(studies, owner, as_owner, mail):
    study = studies.open(owner, people=1, title="电影 {link} \\1\r\nBcc: spy@example.org")
    send(as_owner, study, subject="{title}", body="<b>{title}</b> 100% {link}")
    (message,) = mail.received
    assert message["Subject"] == "电影 {link} \\1 Bcc: spy@example.org"
    assert message["Bcc"] is None
    assert message.get_content_type() == "text/plain"
    assert "<b>电影 {link} \\1" in message.get_content()


@pytest.mark.parametrize(
    ("body", "cause"), [("No link", "must contain {link}"), ("{name} {link}", "{name} cannot be")]
)
def test_a_template_that_would_not_work_is_refused(studies, owner, as_owner, mail, body, cause):
    assert cause in send(as_owner, studies.open(owner), body=body).text
    assert not mail.received


def test_mail_goes_at_the_set_rate_and_can_be_stopped(studies, owner, as_owner, mail):
    study = studies.open(owner)
    send(as_owner, study, per_minute=1)
    work(30)
    assert len(mail.received) == 1
    work(3600)
    assert len(mail.received) == 2  # a long pause earns no burst
    assert "still being sent" in send(as_owner, study).text
    as_owner.post(f"{study.get_absolute_url()}mail/", {"stop": ""})
    work(60)
    assert len(mail.received) == 2
    assert sending.recipients(study, "invitation").count() == 10


def test_a_refused_address_is_recorded_and_tried_again_next_time(studies, owner, as_owner, mail):
    study = studies.open(owner, people=3)
    mail.on_recipient = lambda address: address.startswith("u001") and "550 no such mailbox"
    send(as_owner, study)
    page = as_owner.get(f"{study.get_absolute_url()}mail/").text
    assert len(mail.received) == 2
    assert "u001@example.org" in page
    assert "550 no such mailbox" in page
    mail.on_recipient = lambda address: None
    send(as_owner, study)
    assert mail.addresses == [f"u00{number}@example.org" for number in range(3)]


def test_a_mail_server_that_is_down_fails_no_address(studies, owner, as_owner, mail):
    study = studies.open(owner, people=3)
    mail.stop()
    send(as_owner, study)
    assert "did not take the mail" in as_owner.get(f"{study.get_absolute_url()}mail/").text
    assert set(Mail.objects.values_list("state", flat=True)) == {"queued"}
    mail.start()
    work(61)
    assert len(mail.received) == 3


def states():
    return list(Mail.objects.order_by("pk").values_list("state", flat=True))


@pytest.mark.parametrize("stage", ["on_recipient", "on_text"])
@pytest.mark.parametrize(
    "reply",
    [
        "421 closing the channel",
        "451 4.3.0 try again later",
        "550 5.4.5 Daily user sending limit exceeded",
        "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException",
    ],
)
def test_a_server_that_wants_a_rest_gets_growing_pauses_and_no_address_fails(
    studies, owner, as_owner, mail, stage, reply
):
    study = studies.open(owner, people=6)
    setattr(mail, stage, lambda *address: len(mail.received) >= 2 and reply)
    send(as_owner, study)
    assert states() == ["sent"] * 2 + ["queued"] * 4
    assert reply in as_owner.get(f"{study.get_absolute_url()}mail/").text
    logins = []
    for seconds in [30, 31, 61, 61]:
        work(seconds)
        logins.append(mail.logins)
    assert logins == [1, 2, 2, 3]
    setattr(mail, stage, lambda *address: None)
    as_owner.post(f"{study.get_absolute_url()}mail/")
    work()
    assert mail.addresses == [f"u00{number}@example.org" for number in range(6)]


def test_one_address_that_is_put_off_holds_up_no_other_and_fails_after_three_days(
    studies, owner, as_owner, mail
):
    study = studies.open(owner, people=3)
    mail.on_recipient = lambda address: address.startswith("u000") and "452 4.2.2 mailbox full"
    send(as_owner, study)
    assert mail.addresses == ["u001@example.org", "u002@example.org"]
    assert sorted(states()) == ["queued", "sent", "sent"]
    assert "Next address: u000@example.org" in as_owner.get(f"{study.get_absolute_url()}mail/").text
    send(as_owner, study, "reminder")
    work()
    assert mail.addresses == ["u001@example.org"] * 2 + ["u002@example.org"] * 2
    Mail.objects.update(put_off_at=timezone.now() - timedelta(days=4))
    work(3600)
    assert sorted(states()) == ["failed", *["sent"] * 4]


def test_a_dropped_connection_leaves_unconfirmed_only_what_may_have_left(
    studies, owner, as_owner, mail
):
    study = studies.open(owner, people=2)
    url = f"{study.get_absolute_url()}mail/"
    mail.on_recipient = lambda address: mail.DROP
    send(as_owner, study)
    assert states() == ["queued", "queued"]
    mail.on_recipient = lambda address: None
    mail.on_text = lambda: mail.DROP
    work(61)
    mail.on_text = lambda: None
    work(121)
    assert states() == ["sent", "sending"]
    assert "Send these again" in as_owner.get(url).text
    as_owner.post(url, {"resend": ""})
    work()
    assert mail.addresses == ["u000@example.org", "u001@example.org"]
    assert "Send these again" not in as_owner.get(url).text


def test_the_command_logs_in_only_when_a_mail_is_due_and_can_resend(studies, mail):
    studies.open(people=3)
    mail.on_recipient = lambda address: address.startswith("u001") and "550 no such mailbox"
    assert "2 sent, 1 failed." in studies.command("send_mail", "s", "--per-minute", 120)
    assert mail.logins <= 3
    mail.on_recipient = lambda address: "421 not now"
    with pytest.raises(CommandError, match=r"421 not now.*Still queued: 1"):
        studies.command("send_mail", "s", "--resend")
    mail.on_recipient = lambda address: None
    assert "3 sent." in studies.command("send_mail", "s")


def test_the_default_rate_is_thirty_a_minute(studies, owner, as_owner):
    form = Form(as_owner, f"{studies.open(owner).get_absolute_url()}mail/invitation/")
    assert form.values["per_minute"] == ["30"]


def test_links_to_this_computer_are_not_mailed_through_another(
    studies, owner, as_owner, mail, settings
):
    settings.EMAIL_HOST = "mail.invalid"  # refused before any connection
    study = studies.open(owner)
    assert "No mail was sent, because its links" in send(as_owner, study).text
    assert not Mailing.objects.exists()


def test_a_stale_reminder_form_asks_before_it_reminds_again(studies, owner, as_owner, mail):
    study = studies.open(owner, people=1)
    send(as_owner, study)
    stale = Form(as_owner, f"{study.get_absolute_url()}mail/reminder/")
    send(as_owner, study, "reminder")
    assert "This would send more" in stale.send(send="").text
    assert Mailing.objects.count() == 2
    stale.send_and_confirm(send="")
    assert Mailing.objects.count() == 3


def test_the_time_to_answer_runs_from_the_invitation_mail(studies, owner, as_owner, mail):
    study = studies.open(owner, sample={"size": 3})
    study.participations.update(invited_at=timezone.now() - timedelta(days=9))
    send(as_owner, study)
    assert top_ups.suggest(Fieldwork(study)) == {"all": 0}
    Mail.objects.update(sent_at=timezone.now() - timedelta(days=3))
    assert top_ups.suggest(Fieldwork(study)) == {"all": 3}


def test_mail_waits_for_the_start_and_ends_with_the_study(studies, owner, as_owner, mail):
    study = studies.open(
        owner, fieldwork={"opens_at": (timezone.now() + timedelta(days=1)).isoformat()}
    )
    send(as_owner, study)
    assert sending.queued(study).count() == 12
    Study.objects.update(opens_at=None)
    closing.close_study(study)
    work()
    assert not mail.received
    assert not sending.queued(study).exists()


def test_unsubscribing_takes_one_post_and_holds_across_studies(studies, owner, as_owner, mail):
    send(as_owner, studies.open(owner, people=1))
    (message,) = mail.received
    link = link_in(message, "u")
    scanner = Client(enforce_csrf_checks=True)
    unfolded = re.sub(rb"\r\n +", b" ", mail.raw).replace(b":  ", b": ")
    assert f"List-Unsubscribe: <{link}>".encode() in unfolded
    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert scanner.get(link).status_code == scanner.head(link).status_code == 200
    assert not Unsubscribed.objects.exists()
    assert scanner.post(link[:-9] + "0" * 8 + "/").status_code == 404
    assert "You are unsubscribed" in scanner.post(link, {"List-Unsubscribe": "One-Click"}).text
    other = studies.open(owner, slug="other", people=2)
    Participation.objects.filter(user_id="u000").update(email="U000@Example.org")
    mail.received.clear()
    send(as_owner, other)
    assert mail.addresses == ["u001@example.org"]
    assert not sending.recipients(other, "invitation").exists()


def test_without_a_mail_server_nothing_is_pretended(studies, owner, as_owner):
    study = studies.open(owner)
    assert "links/?csv" in as_owner.get(f"{study.get_absolute_url()}mail/").text
    assert "EMAIL_URL is not set" in send(as_owner, study).text
    assert not Mailing.objects.exists()
    with pytest.raises(CommandError, match="EMAIL_URL is not set"):
        studies.command("send_mail", "s")


@pytest.mark.parametrize(
    ("reply", "fate"),
    [
        ("550 5.1.1 <j.daily@example.org>: User unknown", Fate.ADDRESS_REFUSED),
        ("550 5.2.1 This user has reached the daily receiving limit", Fate.ADDRESS_REFUSED),
        ("552 5.2.2 Mailbox over quota", Fate.ADDRESS_REFUSED),
        ("550 5.1.1 User unknown in relay recipient table", Fate.ADDRESS_REFUSED),
        ("550 5.7.1 Relaying denied", Fate.ADDRESS_PUT_OFF),
        ("550 5.4.5 Daily user sending quota exceeded", Fate.SERVER_PUT_OFF),
        ("530 5.7.0 Authentication required", Fate.SERVER_PUT_OFF),
    ],
)
def test_a_reply_is_told_to_be_about_the_address_or_the_server(reply, fate):
    assert fate_of(int(reply[:3]), reply) == fate


@pytest.mark.parametrize(("use_ssl", "usual"), [(False, smtplib.SMTP), (True, smtplib.SMTP_SSL)])
def test_the_watched_connection_is_made_as_the_usual_one(monkeypatch, use_ssl, usual):
    monkeypatch.setattr(smtplib.SMTP, "getreply", lambda self: (354, b"go ahead"))
    server = Server(use_ssl=use_ssl, use_tls=False)
    assert server.connection_class.__init__ is usual.__init__
    assert server.connection_class._get_socket is usual._get_socket
    unconnected = server.connection_class(local_hostname="localhost")
    unconnected.getreply()
    assert server.text_was_sent
