"""Keeps participants' links out of the log, since a private link is a password."""

import logging
import re

PRIVATE_LINK = r"(/(?:p|u|back)/)[\w-]+"  # each is followed by a token
ENTRY_QUERY = r"(/s/[\w.-]+/?\?)\S+"  # what follows the ? in a signed or platform link
# Each alternative captures the part before the secret.
SECRET_PART = re.compile(f"{PRIVATE_LINK}|{ENTRY_QUERY}")


class Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRET_PART.sub(r"\1\2…", super().format(record))
