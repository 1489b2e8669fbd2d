"""The sites whose pages may frame a study's."""

import re

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, shortened

# It goes into a header, so it takes nothing but a scheme, a host and a port.
ORIGIN = re.compile(r"https?://[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63}){0,9}(:[0-9]{1,5})?")
MOST_ORIGINS = 20


def checked_origin(address: str) -> str:
    origin = address.strip().lower().removesuffix("/")
    if not ORIGIN.fullmatch(origin):
        text = _("“%(address)s” is not like https://shop.example.org, with no path and no *.")
        raise Refusal(text % {"address": shortened(address)})
    return origin
