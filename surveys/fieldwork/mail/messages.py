"""What a mail says, and its unsubscribe link."""

import re
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import translation
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from panels.models import Unsubscribed
from surveys.design.blueprint import Blueprint
from surveys.fieldwork.mail.smtp import is_this_computer
from surveys.models import Mailing, Study


def draft(study: Study, purpose: str) -> Mailing:
    """The study's last mailing of this kind, or the standard text in its main language, ready to be
    edited.
    """
    mailing = Mailing(
        study=study, purpose=purpose, language=study.language, site_url=settings.PUBLIC_URL
    )
    if last := study.mailings.filter(purpose=purpose).order_by("pk").last():
        mailing.subject, mailing.body, mailing.per_minute = last.subject, last.body, last.per_minute
        return mailing
    with translation.override(study.language):
        if purpose == Mailing.Purpose.REMINDER:
            mailing.subject = _("Reminder: {title}")
            opening = _(
                "There is still time to take part in “{title}”. If you have begun, you can go on "
                "where you stopped."
            )
        else:
            mailing.subject = _("Invitation: {title}")
            opening = _("We would like your opinion on a few suggestions, for our study “{title}”.")
        mailing.body = "\n\n".join(
            [opening, "{link}", _("This link is yours alone, so please do not pass it on.")]
        )
    return mailing


def check(mailing: Mailing) -> None:
    if not settings.MAIL_CONFIGURED:
        raise Refusal(
            _("No mail was sent, because EMAIL_URL is not set. Download the links as CSV instead.")
        )
    if is_this_computer(urlsplit(mailing.site_url).hostname or "") and not is_this_computer(
        settings.EMAIL_HOST
    ):
        text = _(
            "No mail was sent, because its links would start with %(address)s, which works on "
            "this computer only. Set BLINDTASTE_URL to the public address first."
        )
        raise Refusal(text % {"address": mailing.site_url})
    if "{link}" not in mailing.body:
        raise Refusal(_("The message must contain {link}."))
    for name in set(re.findall(r"\{\w+\}", mailing.subject + mailing.body)) - {"{link}", "{title}"}:
        raise Refusal(
            _("%(name)s cannot be filled in. Only {link} and {title} can.") % {"name": name}
        )


def seal(digest: str) -> str:
    return salted_hmac("unsubscribe", digest, algorithm="sha256").hexdigest()[:24]


def digest_in(token: str) -> str | None:
    digest = token[:-24]
    return digest if constant_time_compare(seal(digest), token[-24:]) else None


def compose(mailing: Mailing, address: str, path: str) -> EmailMessage:
    digest = Unsubscribed.digest_of(address)
    leave = f"{mailing.site_url}/u/{digest}{seal(digest)}/"
    values = {
        "link": mailing.site_url + path,
        "title": Blueprint(mailing.study).fill(mailing.study.title, mailing.language),
    }

    def filled(text: str) -> str:
        return re.sub(r"\{(link|title)\}", lambda found: values[found[1]], text)

    with translation.override(mailing.language):
        footer = _("To get no more invitations from us: %(link)s") % {"link": leave}
    return EmailMessage(
        " ".join(filled(mailing.subject).split()),
        f"{filled(mailing.body)}\n\n-- \n{footer}\n",
        to=[address],
        headers={
            "List-Unsubscribe": f"<{leave}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
    )
