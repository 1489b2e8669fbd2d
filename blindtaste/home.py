"""The folder with the SQLite file, the secret key, and a note that `serve` keeps while it runs."""

import os
import secrets
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

CHOSEN = os.environ.get("BLINDTASTE_HOME")
HOME = Path(CHOSEN or platformdirs.user_data_path("blindtaste")).expanduser().resolve()
SERVER_NOTE = HOME / "serving"
NOTE_HOLDS_SECONDS = 10


def stored_secret() -> str:
    """The key in the home folder, which the first start makes."""
    path = HOME / "secret-key"
    if not path.exists():
        HOME.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Linked into place whole, so two processes that start together read the same key.
        with tempfile.NamedTemporaryFile("w", dir=HOME) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text("utf-8").strip()


def note_server(address: str) -> None:
    """Call every few seconds. A full disk must not stop the server."""
    with suppress(OSError):
        if running_server() == address:
            SERVER_NOTE.touch()
        else:
            SERVER_NOTE.write_text(address, "utf-8")


def note_server_stopped() -> None:
    with suppress(OSError):
        os.utime(SERVER_NOTE, (0, 0))


def last_server() -> str:
    """The public address of the last `serve`, running or not."""
    with suppress(OSError):
        return SERVER_NOTE.read_text("utf-8")
    return ""


def running_server() -> str:
    """The public address of a `serve` that is using this folder; empty if none is."""
    with suppress(OSError):
        if time.time() - SERVER_NOTE.stat().st_mtime < NOTE_HOLDS_SECONDS:
            return last_server()
    return ""
