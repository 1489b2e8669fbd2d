import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surveys.design import colours
from tests.support.visitor import Visitor

PAGE_GROUND = "f4f5f9"


def rgb(hex_digits):
    return tuple(part / 255 for part in bytes.fromhex(hex_digits))


def test_contrast_is_as_wcag_defines_it():
    assert colours.contrast(rgb("000000"), rgb("ffffff")) == pytest.approx(21)
    assert colours.contrast(rgb("767676"), rgb("ffffff")) == pytest.approx(4.54, abs=0.005)


@given(st.binary(min_size=3, max_size=3))
def test_text_in_any_studys_colour_can_be_read(colour):
    brand, tint = re.findall("#(.{6})", colours.style_sheet(colour.hex()))
    for ground in [tint, PAGE_GROUND, "ffffff"]:
        assert colours.contrast(rgb(brand), rgb(ground)) >= 4.5


def test_a_dark_colour_reaches_the_page_as_it_is(studies, client):
    page = Visitor(studies.links(studies.open(people=0, colour="#0F5E57"))[0]).page
    response = client.get(re.search(r'href="(/c/.*?)"', page.html)[1])
    assert response["Content-Type"] == "text/css"
    assert "--brand: #0f5e57;" in response.text
