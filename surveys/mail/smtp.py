"""Talking to the mail server, and telling what its refusals mean."""

import ipaddress
import re
import smtplib
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from django.core.mail.backends.smtp import EmailBackend

# Gmail and Exchange give a sender's daily limit a permanent code, although it ends by itself.
SENDERS_LIMIT = re.compile(
    r"5\.4\.5|5\.1\.90|daily|per (day|hour|minute)|(sending|send|message|rate|frequency)[ -]?(quota|limit)|submissionquota"
    r"|too many (messages|e?mails)",
    re.IGNORECASE,
)
GO_AHEAD = 354
ABOUT_THE_SERVER = {421, 530}  # it is shutting down; it wants a login


class Fate(Enum):
    ADDRESS_REFUSED = auto()  # for good
    ADDRESS_PUT_OFF = auto()  # this one, for now
    SERVER_PUT_OFF = auto()  # every mail, for now
    UNKNOWN = auto()  # the line went dead after the message was handed over


@dataclass(frozen=True)
class Setback:
    fate: Fate
    reply: str


class Server(EmailBackend):
    """Knows whether the server had asked for the message's text: only then can a dropped mail have left."""

    text_was_sent = False

    @property
    def connection_class(self) -> Any:
        backend, usual = self, smtplib.SMTP_SSL if self.use_ssl else smtplib.SMTP

        class Watched(usual):  # type: ignore[misc, valid-type]
            def getreply(self) -> tuple[int, bytes]:
                code, text = super().getreply()
                backend.text_was_sent = code == GO_AHEAD
                return code, text

        return Watched

    def setback(self, error: Exception) -> Setback:
        if isinstance(error, smtplib.SMTPRecipientsRefused):
            code, text = next(iter(error.recipients.values()))
        elif isinstance(error, smtplib.SMTPResponseException):
            code, text = error.smtp_code, error.smtp_error  # type: ignore[assignment]
        elif isinstance(error, OSError):
            return Setback(Fate.UNKNOWN if self.text_was_sent else Fate.SERVER_PUT_OFF, str(error)[:500])
        else:
            return Setback(Fate.ADDRESS_REFUSED, str(error)[:500])
        reply = f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"[:500]
        about_this_mail = isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)
        if not about_this_mail or code in ABOUT_THE_SERVER or SENDERS_LIMIT.search(reply):
            return Setback(Fate.SERVER_PUT_OFF, reply)
        return Setback(Fate.ADDRESS_PUT_OFF if 400 <= code < 500 else Fate.ADDRESS_REFUSED, reply)


def is_this_computer(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost" or host.lower().endswith(".localhost")
    return address.is_loopback or address.is_unspecified
