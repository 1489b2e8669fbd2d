"""What a mail says, and its unsubscribe link."""

import re
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from panels.models import Unsubscribed
from surveys.design.blueprint import Blueprint
from surveys.design.labels import overlay
from surveys.fieldwork.mail.smtp import is_this_computer
from surveys.models import Mailing, Study

PLACEHOLDERS = {"{link}", "{title}"}
ANY_PLACEHOLDER = re.compile(r"\{\w+\}")
SEAL_LENGTH = 24


def draft(study: Study, purpose: str) -> Mailing:
    """A mailing to edit: like the last of its kind, or the standard text in the main language."""
    mailing = Mailing(
        study=study, purpose=purpose, language=study.language, site_url=settings.PUBLIC_URL
    )
    if last := study.mailings.filter(purpose=purpose).order_by("pk").last():
        mailing.subject = last.subject
        mailing.body = last.body
        mailing.per_minute = last.per_minute
        return mailing
    with overlay.override(study.language, Blueprint(study)):
        if purpose == Mailing.Purpose.REMINDER:
            mailing.subject = _("Reminder: {title}")
            opening = _(
                "There is still time to take part in “{title}”. If you have begun, you can go on "
                "where you stopped."
            )
        elif study.is_later_session:
            mailing.subject = _("Your next session: {title}")
            opening = _("Thank you for taking part in “{title}”. Your next session is ready.")
        else:
            mailing.subject = _("Invitation: {title}")
            opening = _("We would like your opinion on a few suggestions, for our study “{title}”.")
        ending = _("This link is yours alone, so please do not pass it on.")
    mailing.body = "\n\n".join([opening, "{link}", ending])
    return mailing


def last_invitation(study: Study | None) -> Mailing | None:
    invitations = Mailing.objects.filter(study=study, purpose=Mailing.Purpose.INVITATION)
    return invitations.order_by("pk").last()


def carried_over(earlier: Mailing, study: Study) -> Mailing:
    """An earlier study's invitation, for this one."""
    mailing = for_session(earlier, study)
    mailing.subject = earlier.subject
    mailing.body = earlier.body
    return mailing


def for_session(earlier: Mailing, study: Study) -> Mailing:
    """The standard text, sent as the earlier invitation was: a worker may not know the address."""
    mailing = draft(study, Mailing.Purpose.INVITATION)
    mailing.site_url = earlier.site_url
    mailing.per_minute = earlier.per_minute
    return mailing


def check(mailing: Mailing) -> None:
    """Refuses a mailing that could not be sent, or that would reach people with no working link."""
    if not settings.MAIL_CONFIGURED:
        text = _(
            "No mail was sent, because EMAIL_URL is not set. Download the links as CSV instead."
        )
        raise Refusal(text)
    link_host = urlsplit(mailing.site_url).hostname or ""
    if is_this_computer(link_host) and not is_this_computer(settings.EMAIL_HOST):
        text = _(
            "No mail was sent, because its links would start with %(address)s, which works on "
            "this computer only. Set BLINDTASTE_URL to the public address first."
        )
        raise Refusal(text % {"address": mailing.site_url})
    if "{link}" not in mailing.body:
        raise Refusal(_("The message must contain {link}."))
    used = ANY_PLACEHOLDER.findall(mailing.subject + mailing.body)
    if unknown := set(used) - PLACEHOLDERS:
        text = _("%(name)s cannot be filled in. Only {link} and {title} can.")
        raise Refusal(text % {"name": next(iter(unknown))})


def seal(digest: str) -> str:
    """Signs the digest of an address, so that nobody can unsubscribe somebody else."""
    return salted_hmac("unsubscribe", digest, algorithm="sha256").hexdigest()[:SEAL_LENGTH]


def digest_in(token: str) -> str | None:
    """An unsubscribe link's token is a digest and then its seal. None if the seal is wrong."""
    digest = token[:-SEAL_LENGTH]
    given_seal = token[-SEAL_LENGTH:]
    return digest if constant_time_compare(seal(digest), given_seal) else None


def filled(text: str, link: str, title: str) -> str:
    """In one pass, so that a title with {link} in it stays as it is."""
    values = {"{link}": link, "{title}": title}
    return ANY_PLACEHOLDER.sub(lambda match: values.get(match[0], match[0]), text)


def compose(mailing: Mailing, address: str, path: str) -> EmailMessage:
    link = mailing.site_url + path
    blueprint = Blueprint(mailing.study)
    title = blueprint.fill(mailing.study.title, mailing.language)
    subject = filled(mailing.subject, link, title)
    body = filled(mailing.body, link, title)

    digest = Unsubscribed.digest_of(address)
    unsubscribe_link = f"{mailing.site_url}/u/{digest}{seal(digest)}/"
    with overlay.override(mailing.language, blueprint):
        footer = _("To get no more invitations from us: %(link)s") % {"link": unsubscribe_link}
    return EmailMessage(
        subject=" ".join(subject.split()),  # a header must have no line break
        body=f"{body}\n\n-- \n{footer}\n",
        to=[address],
        headers={
            "List-Unsubscribe": f"<{unsubscribe_link}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
    )
