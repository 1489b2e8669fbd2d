"""A button that is pressed twice, and a form that the study has overtaken."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client

from analysis import tasks
from surveys.models import Study
from tests.support.admin import Form, read_files, submit
from tests.support.studies import write_study
from tests.support.visitor import Visitor


def test_excluding_twice_excludes_and_undoing_twice_undoes(studies, owner, as_owner):
    study = studies.open(owner)
    Visitor(studies.links(study)[0]).finish()
    person = study.participations.get(status="complete")
    url = f"{study.get_absolute_url()}quality/{person.pk}/"
    for address, values, left in [
        (url, {"reason": "careless"}, "careless"),
        (f"{url}undo/", {}, ""),
    ]:
        tabs = [Form(as_owner, address), Form(as_owner, address)]
        for tab in [tabs[0], *tabs]:
            tab.send(**values)
        person.refresh_from_db()
        assert person.exclusion == left
    assert [event.action for event in study.events.order_by("pk")] == [
        "opened",
        "excluded",
        "restored",
    ]


def test_a_double_click_on_create_ends_on_the_one_study(as_owner, tmp_path):
    write_study(tmp_path)
    form = read_files(
        as_owner, "/admin/studies/new/", tmp_path / "alpha-mf.csv", tmp_path / "beta-knn.csv"
    )
    landings = [form.send().redirect_chain[-1][0] for _click in range(2)]
    assert landings == [Study.objects.get().get_absolute_url()] * 2
    assert "kept or discarded already" in as_owner.get(form.url, follow=True).text
    assert "kept or discarded already" in form.send(title="Another title").text
    assert Study.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_presses_that_arrive_together_act_once(studies, owner, as_owner):
    form = Form(as_owner, f"{studies.draft(owner).get_absolute_url()}copy/")

    def press(_number):
        client = Client()
        client.cookies.update(as_owner.cookies)
        try:
            return client.post(form.url, form.values).url
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(press, range(4)))) == 1
    assert Study.objects.count() == 2


@pytest.mark.parametrize(
    ("page", "values"),
    [
        ("questions/", {"up": "third"}),
        ("questions/question/new/", {"text_en": "New?"}),
        ("questions/bank/", {"constructs": ["trust"]}),
        ("open/", {}),
        ("delete/", {"slug": "s"}),
    ],
)
def test_a_second_press_shows_what_the_first_did(studies, owner, as_owner, page, values):
    study = studies.draft(owner, questions=[{"code": "third", "text": "Third."}])
    form = Form(as_owner, study.get_absolute_url() + page)
    first = form.send(**values)
    questions = list(study.questions.values_list("code", flat=True))
    second = form.send(**values)
    assert second.redirect_chain == first.redirect_chain
    assert 'class="error"' not in second.text
    assert list(study.questions.values_list("code", flat=True)) == questions


def test_a_stale_wave_form_says_that_it_drew_nobody(studies, owner, as_owner):
    study = studies.open(owner, sample={"size": 2})
    url = f"{study.get_absolute_url()}wave/"
    stale = Form(as_owner, url)
    submit(as_owner, url, **{"stratum-0": 2})
    page = stale.send(**{"stratum-0": 5})
    assert "Wave 2 has been drawn already" in page.text
    assert study.participations.count() == 4


def test_the_report_that_is_downloaded_just_after_unblinding_has_names(studies, owner, as_owner):
    study = studies.open(owner)
    for link in studies.links(study)[:6]:
        Visitor(link).finish()
    tasks.queue(study, inline=True)
    studies.unblind(study)
    report = as_owner.get(f"{study.get_absolute_url()}results/download/").getvalue().decode()
    assert "alpha-mf" in report
    assert not any(code in report for code in study.conditions.values_list("code", flat=True))
