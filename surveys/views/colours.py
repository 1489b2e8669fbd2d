"""The style sheet of a study's colour. The pages' security policy allows no style inside them."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from surveys.design import colours

SECONDS_PER_DAY = 24 * 3600


@require_safe
@cache_control(public=True, max_age=SECONDS_PER_DAY)
def style_sheet(request: HttpRequest, hex_digits: str) -> HttpResponse:
    return HttpResponse(colours.style_sheet(hex_digits), content_type="text/css")
