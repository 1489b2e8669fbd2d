"""Reading and searching what people wrote, by condition."""

import pandas as pd
from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from analysis.study import watching
from analysis.study.collected import Collected
from analysis.study.comments import comment_questions, comments_table
from blindtaste.core.admin.pages import ROWS_PER_PAGE, Request, page
from blindtaste.core.errors import Refusal, shortened
from blindtaste.core.storage.database import snapshot
from surveys.building.editing import require_opened
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import looks
from surveys.models import Study


class FilterForm(forms.Form):
    def __init__(self, request: Request, blueprint: Blueprint, questions: dict[str, str]) -> None:
        super().__init__(request.GET)
        everything = [("", _("All"))]
        conditions = [(condition.name, condition.name) for condition in blueprint.conditions]
        texts = [(code, shortened(text)) for code, text in questions.items()]
        self.fields = {
            "words": forms.CharField(label=_("Words"), required=False, max_length=200),
            "algorithm": forms.ChoiceField(
                label=_("Condition"), required=False, choices=everything + conditions
            ),
            "question": forms.ChoiceField(
                label=_("Question"), required=False, choices=everything + texts
            ),
        }

    def matches(self, comments: pd.DataFrame) -> pd.DataFrame:
        if not self.is_valid():
            return comments.head(0)
        for column in ["algorithm", "question"]:
            if wanted := self.cleaned_data[column]:
                comments = comments[comments[column] == wanted]
        for word in self.cleaned_data["words"].casefold().split():
            comments = comments[comments["value"].str.casefold().str.contains(word, regex=False)]
        return comments


def comments_of(blueprint: Blueprint) -> pd.DataFrame:
    """Of the people who count. Only the pages that ask for words are read."""
    questions = comment_questions(blueprint)
    codes = {asked.code for asked in questions}
    steps = [
        step.key
        for step in blueprint.steps.values()
        if any(asked.code in codes for asked in step.questions)
    ]
    with snapshot():
        collected = Collected(blueprint.study, only_steps=steps)
        comments = comments_table(collected)
    counted = collected.participants.query("included")["participant"]
    return comments[comments["participant"].isin(counted)]


def overview(request: Request, study: Study) -> HttpResponseBase:
    require_opened(study)
    if study.blind:
        raise Refusal(_("What people wrote could name the items, so it waits for unblinding."))
    if looks.is_sealed(study):
        raise Refusal(_("The results are sealed. To read what people wrote, look at them first."))
    watching.before_showing(study, request.user, looks.PAGE)
    blueprint = Blueprint(study)
    questions = {
        asked.code: asked.text(request.LANGUAGE_CODE) for asked in comment_questions(blueprint)
    }
    form = FilterForm(request, blueprint, questions)
    matches = form.matches(comments_of(blueprint).astype("str"))
    pages = Paginator(range(len(matches)), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    shown = matches.iloc[list(pages)]
    return page(
        request,
        "analysis/comments.html",
        _("What people wrote"),
        study=study,
        form=form,
        pages=pages,
        comments=shown.assign(question=shown["question"].map(questions)).to_dict("records"),
    )
