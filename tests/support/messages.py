"""The messages that gettext finds in the source, and those in its catalogues."""

import shutil
import subprocess
import sys

from babel.messages.pofile import read_po

from tests.support.services import ROOT, program

MAKEMESSAGES = (
    "from django.conf import settings\n"
    "from django.core.management import execute_from_command_line\n"
    "settings.configure()\n"
    "execute_from_command_line(['', 'makemessages', '-l', 'xx'])"
)


def messages(path):
    with path.open("rb") as file:
        return {message.id: message for message in read_po(file) if message.id}


def extracted(scratch):
    program("xgettext")
    for folder in ["blindtaste", "panels", "surveys", "analysis", "templates"]:
        unwanted = shutil.ignore_patterns("__pycache__", "locale")
        shutil.copytree(ROOT / folder, scratch / folder, ignore=unwanted)
    (scratch / "locale").mkdir()
    subprocess.run([sys.executable, "-I", "-c", MAKEMESSAGES], cwd=scratch, check=True)
    return messages(scratch / "locale/xx/LC_MESSAGES/django.po")
