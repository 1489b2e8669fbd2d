"""Talking to the mail server, and telling what its refusals mean."""

import ipaddress
import re
import smtplib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto

from django.core.mail.backends.smtp import EmailBackend

# Gmail and Exchange give a sender's daily limit a permanent code, although it ends by itself.
SENDERS_LIMIT = re.compile(
    r"5\.4\.5|5\.1\.90|daily|per (day|hour|minute)"
    r"|(sending|send|message|rate|frequency)[ -]?(quota|limit)|submissionquota"
    r"|too many (messages|e?mails)",
    re.IGNORECASE,
)
RECIPIENTS_FAULT = re.compile(r"\b5\.(1\.(1|2|3|6|10)|2\.[12])\b|receiv", re.IGNORECASE)
# This may be about one domain or about all of them, which only further tries can tell.
NO_RELAY = re.compile(
    r"relay(ing| access)? (denied|not permitted)|(unable|not permitted) to relay", re.IGNORECASE
)

# Codes of replies.
GO_AHEAD = 354  # the server asks for the message's text
ABOUT_THE_SERVER = {421, 530}  # it is shutting down; it wants a login
FIRST_PERMANENT_CODE = 500

LONGEST_REPLY = 500  # characters that are kept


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
    """A connection that knows whether the server had asked for the message's text.

    Only then can a mail have left although the line went dead.
    """

    text_was_sent = False

    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        server = self

        class Watched(smtplib.SMTP):
            def getreply(self) -> tuple[int, bytes]:
                code, text = super().getreply()
                server.text_was_sent = code == GO_AHEAD
                return code, text

        class WatchedWithSSL(Watched, smtplib.SMTP_SSL):
            pass

        return WatchedWithSSL if self.use_ssl else Watched

    def setback(self, error: Exception) -> Setback:
        """What an error in sending means for the mail."""
        if isinstance(error, smtplib.SMTPRecipientsRefused):
            code, text = next(iter(error.recipients.values()))  # a mail has one recipient
            reply = reply_of(code, text)
            return Setback(fate_of(code, reply), reply)
        if isinstance(error, smtplib.SMTPResponseException):
            reply = reply_of(error.smtp_code, error.smtp_error)
            if isinstance(error, smtplib.SMTPDataError):
                return Setback(fate_of(error.smtp_code, reply), reply)
            return Setback(Fate.SERVER_PUT_OFF, reply)  # at the greeting, the login or the sender

        cause = str(error)[:LONGEST_REPLY]
        if not isinstance(error, OSError):  # no message can be made with this address
            return Setback(Fate.ADDRESS_REFUSED, cause)
        return Setback(Fate.UNKNOWN if self.text_was_sent else Fate.SERVER_PUT_OFF, cause)


@contextmanager
def mail_server() -> Iterator[Server]:
    """It connects when it is first opened, so a batch with nothing due does not log in."""
    server = Server()
    try:
        yield server
    finally:
        with suppress(OSError):
            server.close()


def reply_of(code: int, text: bytes | str) -> str:
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    return f"{code} {text}"[:LONGEST_REPLY]


def fate_of(code: int, reply: str) -> Fate:
    """Of a mail whose recipient or text the server refused."""
    words = re.sub(r"\S+@\S+", "", reply)  # an address may have any word in it
    over_our_limit = SENDERS_LIMIT.search(words) and not RECIPIENTS_FAULT.search(words)
    if code in ABOUT_THE_SERVER or over_our_limit:
        return Fate.SERVER_PUT_OFF
    if code < FIRST_PERMANENT_CODE or NO_RELAY.search(words):
        return Fate.ADDRESS_PUT_OFF
    return Fate.ADDRESS_REFUSED


def is_this_computer(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        name = host.lower()
        return name == "localhost" or name.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
