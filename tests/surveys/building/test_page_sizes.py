"""A study cannot open with a page that the server would refuse."""

from urllib.parse import urlencode

import pytest

from blindtaste.core.errors import Refusal
from surveys.building import checks, lifecycle
from surveys.design.blueprint import Blueprint
from tests.support.visitor import Visitor

FORM = "application/x-www-form-urlencoded"


def questions(count, place, **settings):
    return [
        {"code": f"{place}{number}", "text": "Well?", "place": place, **settings}
        for number in range(count)
    ]


def boxes(count, label="c"):
    return {"type": "multiple", "choices": [f"{label}{number}" for number in range(count)]}


def problems_of(study):
    return [problem.text for problem in checks.problems(Blueprint(study))]


def fullest_body(page):
    """With every box ticked, and sent by the button that changes the language."""
    sent = page.hidden | {"switch": "en"}
    for name, field in page.fields.items():
        sent[name] = field.options if field.type == "checkbox" else max(field.options, key=len)
    return urlencode(sent, doseq=True)


def send(visitor, body):
    return visitor.request("post", visitor.page.url, data=body, content_type=FORM)


def first_page(studies, study):
    lifecycle.open_study(study)
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    return visitor


def test_a_page_of_5200_answers_is_named_with_its_cause(studies):
    asked = questions(26, "item", type="yes-no")
    study = studies.draft(length=100, list_length=100, design="side-by-side", questions=asked)
    (problem,) = problems_of(study)
    assert problem.startswith(
        "A page of questions on each item could send 5203 fields, and the server takes 5000."
    )
    assert "item0, item1, item2" in problem
    assert "Show shorter lists" in problem
    with pytest.raises(Refusal, match="5203 fields"):
        lifecycle.open_study(study)


def test_a_page_at_the_limit_can_be_sent_and_one_more_box_is_refused(studies):
    def draft(last_boxes):
        last = {"code": "last", "text": "And?", "place": "before", **boxes(last_boxes)}
        return studies.draft(questions=[*questions(49, "before", **boxes(100)), last])

    (problem,) = problems_of(draft(98))
    assert "before the lists could send 5001 fields" in problem

    visitor = first_page(studies, draft(97))
    body = fullest_body(visitor.page)
    assert body.count("&") + 1 == 5000
    assert send(visitor, body).html.count(" checked") == 4997
    assert send(visitor, body.replace("&switch=en", "")).step == "list-1"


@pytest.mark.parametrize(
    "options",
    [
        {"questions": questions(2, "item", **boxes(3, "长"))},
        {"questions": questions(2, "item", **boxes(3)), "design": "side-by-side"},
        {"questions": questions(9, "list", type="pick"), "design": "side-by-side"},
        {"questions": questions(9, "end", type="rank"), "design": "side-by-side"},
        {"questions": questions(9, "end", type="rank"), "rounds": 2, "list_length": 2},
    ],
)
@pytest.mark.parametrize("limit", ["NUMBER_FIELDS", "MEMORY_SIZE"])
def test_the_check_counts_what_a_browser_sends(studies, settings, options, limit):
    visitor = first_page(studies, studies.draft(languages=["en"], **options))
    while not visitor.page.step.startswith(options["questions"][0]["place"]):
        visitor.answer()
    body = fullest_body(visitor.page)
    size = body.count("&") + 1 if limit == "NUMBER_FIELDS" else len(body)

    draft = studies.draft(slug="again", languages=["en"], **options)
    setattr(settings, f"DATA_UPLOAD_MAX_{limit}", size)
    assert problems_of(draft) == []
    setattr(settings, f"DATA_UPLOAD_MAX_{limit}", size - 1)
    assert len(problems_of(draft)) == 1


def test_long_choices_can_pass_the_limit_on_bytes(studies):
    asked = questions(4, "item", **boxes(10, "长" * 80))
    (problem,) = problems_of(studies.draft(length=100, list_length=100, questions=asked))
    assert "KB, and the server takes 2560 KB" in problem
    assert "Shorten the choices" in problem


def test_many_boxes_for_text_are_no_bar(studies):
    assert problems_of(studies.draft(questions=questions(290, "end", type="text"))) == []
