"""Handing things out of the admin: a link with its QR code, or a table as a download."""

import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import segno
from django.conf import settings
from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from blindtaste.core.admin.pages import Request, page
from blindtaste.core.tables.csv_text import csv_chunks
from blindtaste.core.web import download
from surveys.models import Event, Study

USUAL_PORT = "8000"


@dataclass(frozen=True)
class Share:
    link: str

    @property
    def qr(self) -> str:
        code = segno.make(self.link, error="m")
        return code.svg_data_uri(scale=4, border=2, light="#fff")

    @property
    def qr_to_print(self) -> str:
        return segno.make(self.link, error="m").png_data_uri(scale=20)

    @property
    def only_here(self) -> bool:
        """Whether the link works on this computer alone."""
        return urlsplit(self.link).hostname in {"127.0.0.1", "localhost", "::1"}


def online(request: Request) -> HttpResponseBase:
    port = request.META["SERVER_PORT"]
    program = "./run" if Path(sys.argv[0]).name == "manage.py" else "blindtaste"
    serve = f"{program} serve" if port == USUAL_PORT else f"{program} serve --port {port}"
    public = settings.PUBLIC_URL if settings.PUBLIC_URL.startswith("https://") else ""
    title = _("Put the study online")
    return page(request, "surveys/admin/online.html", title, port=port, serve=serve, public=public)


def csv_download(
    request: Request, study: Study, name: str, frame: pd.DataFrame, header: bool = True
) -> HttpResponseBase:
    study.log(request.user, Event.Action.EXPORTED, name)
    chunks = csv_chunks(frame, header=header)
    return download(f"{study.slug}-{name}.csv", "text/csv; charset=utf-8", chunks)
