import logging
import re

# A private link is a password: /p/TOKEN, /u/TOKEN, and the query of a signed or platform link.
SECRET_PART = re.compile(r"(/[pu]/)[\w-]+|(/s/[\w.-]+/?\?)\S+")


class Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRET_PART.sub(r"\1\2…", super().format(record))
