"""Recruitment platforms and apps: how a person's id arrives, and where they go afterwards."""

import hashlib
import hmac
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.models import Study

OUTCOMES = ["complete", "screened-out", "full", "declined", "withdrawn", "failed", "closed"]
OUTSIDE_ID = re.compile(r"[A-Za-z0-9][\w.@-]{0,99}")
WITHHELD = "withheld-in-"
NEVER_LINKED = {"javascript", "data", "vbscript", "file", "blob"}


@dataclass(frozen=True)
class Preset:
    parameter: str
    placeholder: str  # what the researcher gives the platform in place of the id
    code_url: str = ""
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
    give_back: bool = (
        False  # with nothing to hand in, a submission that is left open would time out
    )


def preset_of(study: Study) -> Preset | None:
    return PRESETS[Study.Platform(study.platform)] if study.platform else None


def id_parameter(study: Study) -> str:
    preset = preset_of(study)
    return (study.id_parameter or preset.parameter) if preset else ""


def entry_path(study: Study) -> str:
    preset = preset_of(study)
    return f"/s/{study.token}/" + (
        f"?{id_parameter(study)}={preset.placeholder}" if preset and preset.placeholder else ""
    )


def is_url(exit_: str) -> bool:
    return bool(re.match(r"[a-zA-Z][\w+.-]*://", exit_))


def check_exit(exit_: str) -> None:
    """Any scheme but those that run code: an app has a scheme of its own."""
    if (
        (is_url(exit_) and exit_.partition(":")[0].lower() in NEVER_LINKED)
        or len(exit_) > 2000
        or re.search(r"\s", exit_)
    ):
        raise Refusal(_("An exit is a code or a web or app address, with no spaces."))


def exit_for(study: Study, outcome: str, person_id: str) -> Exit:
    # A failed session is paid, so it leaves by the completion exit unless it has its own.
    target = study.exits.get(outcome) or (
        study.exits.get("complete", "") if outcome == "failed" else ""
    )
    if is_url(target):
        return Exit(
            url=re.sub(
                r"\{id\}|%SURVEY_CODE%|(?<=survey_code=)XXXX", quote(person_id, safe=""), target
            )
        )
    preset = preset_of(study)
    if not target:
        return Exit(give_back=bool(preset) and outcome not in {"complete", "failed"})
    return Exit(preset.code_url.replace("{code}", quote(target, safe="")) if preset else "", target)


def shareable_exits(study: Study) -> dict[str, str]:
    """An exit that holds a secret, such as SONA's credit token, only names the study
    that has it.
    """

    def is_secret(target: str) -> bool:
        query = target.partition("?")[2]
        return study.platform == Study.Platform.SONA or bool(
            re.search(r"token|secret|key", query, re.IGNORECASE)
        )

    return {
        outcome: WITHHELD + study.slug
        if is_secret(target) and not target.startswith(WITHHELD)
        else target
        for outcome, target in study.exits.items()
    }


def restored_exits(exits: Mapping[str, str]) -> dict[str, str]:
    """Takes withheld exits from the study that they name, where this site has it."""
    restored = dict(exits)
    for outcome, target in exits.items():
        if target.startswith(WITHHELD) and (
            source := Study.objects.filter(slug=target.removeprefix(WITHHELD)).first()
        ):
            restored[outcome] = source.exits.get(outcome, target)
    return restored


def signature(study: Study, user_id: str, expires: str) -> str:
    return hmac.new(
        study.link_secret.encode(), f"{user_id}:{expires}".encode(), hashlib.sha256
    ).hexdigest()


def is_signed(study: Study, user_id: str, expires: str, given: str) -> bool:
    fresh = bool(re.fullmatch(r"[0-9]{1,12}", expires)) and int(expires) >= time.time()
    return fresh and hmac.compare_digest(
        signature(study, user_id, expires).encode(), given.encode()
    )
