"""Recruitment platforms and apps: how a person's id arrives, and where they go afterwards."""

import hashlib
import hmac
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.models import Study

OUTCOMES = ["complete", "screened-out", "full", "declined", "withdrawn", "failed", "closed"]
OUTSIDE_ID = re.compile(r"[A-Za-z0-9][\w.@-]{0,99}")
WITHHELD = "withheld-in-"  # followed by a study's slug, it stands for an exit of that study
LONGEST_EXIT = 2000
NEVER_LINKED = {"javascript", "data", "vbscript", "file", "blob"}
URL_START = re.compile(r"[a-zA-Z][\w+.-]*://")
# Ours, and the two that addresses from SONA hold.
ID_PLACEHOLDER = re.compile(r"\{id\}|%SURVEY_CODE%|(?<=survey_code=)XXXX")
SECRET_PARAMETER = re.compile(r"token|secret|key", re.IGNORECASE)
TIMESTAMP = re.compile(r"[0-9]{1,12}")


@dataclass(frozen=True)
class Preset:
    parameter: str  # of the link, which carries the person's id
    placeholder: str  # what the researcher gives the platform in place of the id
    code_url: str = ""  # where a completion code is handed in
    guessable: bool = False  # then the id alone must not lead back to a participation


PRESETS = {
    Study.Platform.PROLIFIC: Preset(
        "PROLIFIC_PID",
        "{{%PROLIFIC_PID%}}",
        "https://app.prolific.com/submissions/complete?cc={code}",
    ),
    Study.Platform.SONA: Preset("id", "%SURVEY_CODE%", guessable=True),
    Study.Platform.CLOUDRESEARCH: Preset("participantId", ""),
    Study.Platform.OTHER: Preset("id", "ID", guessable=True),
}


@dataclass(frozen=True)
class Exit:
    url: str = ""
    code: str = ""
    # With nothing to hand in, a submission that is left open would time out.
    give_back: bool = False


def preset_of(study: Study) -> Preset | None:
    return PRESETS[Study.Platform(study.platform)] if study.platform else None


def id_parameter(study: Study) -> str:
    preset = preset_of(study)
    if not preset:
        return ""
    return study.id_parameter or preset.parameter


def entry_path(study: Study) -> str:
    path = f"/s/{study.token}/"
    preset = preset_of(study)
    if preset and preset.placeholder:
        return f"{path}?{id_parameter(study)}={preset.placeholder}"
    return path


def is_url(target: str) -> bool:
    return bool(URL_START.match(target))


def check_exit(target: str) -> None:
    """Any scheme but those that run code: an app has a scheme of its own."""
    scheme = target.partition(":")[0].lower()
    runs_code = is_url(target) and scheme in NEVER_LINKED
    if runs_code or len(target) > LONGEST_EXIT or re.search(r"\s", target):
        raise Refusal(_("An exit is a code or a web or app address, with no spaces."))


def exit_for(study: Study, outcome: str, person_id: str) -> Exit:
    target = study.exits.get(outcome)
    if not target and outcome == "failed":
        target = study.exits.get("complete")  # a failed session is paid
    preset = preset_of(study)
    if not target:
        is_paid = outcome in {"complete", "failed"}
        return Exit(give_back=preset is not None and not is_paid)
    if is_url(target):
        return Exit(url=ID_PLACEHOLDER.sub(quote(person_id, safe=""), target))
    code_url = preset.code_url if preset else ""
    return Exit(url=code_url.replace("{code}", quote(target, safe="")), code=target)


def holds_secret(study: Study, target: str) -> bool:
    if target.startswith(WITHHELD):
        return False
    query = target.partition("?")[2]
    return study.platform == Study.Platform.SONA or bool(SECRET_PARAMETER.search(query))


def shareable_exits(study: Study) -> dict[str, str]:
    """An exit with a secret, such as SONA's credit token, only names the study that has it."""
    shareable = dict(study.exits)
    for outcome, target in study.exits.items():
        if holds_secret(study, target):
            shareable[outcome] = WITHHELD + study.slug
    return shareable


def restored_exits(exits: Mapping[str, str], studies: QuerySet[Study]) -> dict[str, str]:
    """Takes withheld exits from the study that they name, where it is among these."""
    restored = dict(exits)
    for outcome, target in exits.items():
        if not target.startswith(WITHHELD):
            continue
        source = studies.filter(slug=target.removeprefix(WITHHELD)).first()
        if source:
            restored[outcome] = source.exits.get(outcome, target)
    return restored


def is_signed(study: Study, user_id: str, expires: str, signature: str) -> bool:
    """Whether an in-app link was made with the study's secret, and has not expired."""
    if not TIMESTAMP.fullmatch(expires) or int(expires) < time.time():
        return False
    message = f"{user_id}:{expires}".encode()
    expected = hmac.new(study.link_secret.encode(), message, hashlib.sha256).hexdigest()
    return hmac.compare_digest(expected.encode(), signature.encode())
