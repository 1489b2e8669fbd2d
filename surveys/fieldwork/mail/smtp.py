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
    r"5\.4\.5|5\.1\.90|daily|per (day|hour|minute)"
    r"|(sending|send|message|rate|frequency)[ -]?(quota|limit)|submissionquota"
    r"|too many (messages|e?mails)",
    re.IGNORECASE,
)
RECIPIENTS_FAULT = re.compile(r"\b5\.(1\.(1|2|3|6|10)|2\.[12])\b|receiv", re.IGNORECASE)
NO_RELAY = re.compile(
    r"relay(ing| access)? (denied|not permitted)|(unable|not permitted) to relay", re.IGNORECASE
)  # about one domain or all of them, which only further tries can tell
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
    """Knows whether the server had asked for the message's text: only then can a dropped mail have
    left.
    """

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
            return Setback(
                Fate.UNKNOWN if self.text_was_sent else Fate.SERVER_PUT_OFF, str(error)[:500]
            )
        else:
            return Setback(Fate.ADDRESS_REFUSED, str(error)[:500])
        reply = f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"[:500]
        about_this_mail = isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)
        return Setback(fate_of(code, reply) if about_this_mail else Fate.SERVER_PUT_OFF, reply)


def fate_of(code: int, reply: str) -> Fate:
    words = re.sub(r"\S+@\S+", "", reply)  # an address may have any word in it
    if code in ABOUT_THE_SERVER or (
        SENDERS_LIMIT.search(words) and not RECIPIENTS_FAULT.search(words)
    ):
        return Fate.SERVER_PUT_OFF
    return Fate.ADDRESS_PUT_OFF if code < 500 or NO_RELAY.search(words) else Fate.ADDRESS_REFUSED


def is_this_computer(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost" or host.lower().endswith(".localhost")
    return address.is_loopback or address.is_unspecified
