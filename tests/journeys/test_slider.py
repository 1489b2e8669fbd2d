"""Only a browser shows what a range input sends."""

import pytest

from surveys.models import Page
from tests.support.browser import PHONE, fits, forward, new_page

CODES = ["untouched", "clicked", "keyed", "cleared"]
SLIDER = {"type": "slider", "place": "before", "required": False, "minimum": 1, "maximum": 7}


@pytest.mark.parametrize(("script", "keyed"), [(True, 5), (False, 7)])
def test_only_a_slider_that_was_used_has_an_answer(studies, served, browser, script, keyed):
    questions = [SLIDER | {"code": code, "text": code} for code in CODES]
    (link,) = studies.links(studies.open(people=0, arms=2, questions=questions))
    problems = []
    page = new_page(browser, problems, java_script_enabled=script, **PHONE)
    page.goto(link)
    forward(page)

    page.get_by_label("untouched").press("Tab")
    page.get_by_label("clicked").click(position={"x": 3, "y": 20})
    page.get_by_label("keyed").press("ArrowRight" if script else "End")
    page.get_by_label("cleared").press("End")
    page.locator(".slider .unset:visible").last.click()
    if script:
        assert page.locator(".reading strong").all_inner_texts() == ["", "1", "5", ""]
    assert fits(page)
    forward(page)

    answers = {"untouched": None, "clicked": 1, "keyed": keyed, "cleared": None}
    assert Page.objects.get().answers == answers
    assert not problems
