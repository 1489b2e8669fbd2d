"""Problems with the sample of a draft whose lists and people a product posts."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from panels.bands import SEPARATOR
from surveys.design.blueprint import Blueprint
from surveys.models.schemas import ListDetails
from surveys.models.settings.definition import Setting

FOR_A_PANEL = ["sample_size", "filters", "spread", "arm_column", "only_with_lists"]
FOR_AN_OPEN_LINK = ["capacity", "quotas", "platform"]


def posted_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    settings = Setting.all_of(type(study))
    unusable = [
        settings[name].key for name in [*FOR_A_PANEL, *FOR_AN_OPEN_LINK] if getattr(study, name)
    ]
    if study.panel_id:
        unusable.append("panel")
    if unusable:
        text = _("Your product says who can be asked, so these do not apply: %(keys)s.")
        yield text % {"keys": some(unusable)}
    if any(ListDetails.of(dataset).personal for dataset in blueprint.list_datasets):
        yield _("Lists that your product posts cannot be mixed with personal lists from a file.")
    if study.rates and not study.strata:
        yield _("Rates by stratum need something to stratify on.")
    for label in study.rates if len(study.strata) > 1 else []:
        if len(label.split(SEPARATOR)) != len(study.strata):
            text = _("The rate for “%(label)s” needs a value of each attribute, as in %(form)s.")
            yield text % {"label": label, "form": SEPARATOR.join(study.strata)}
    if study.rake and not study.dataset("population"):
        yield _("Raking needs a population table, since there is no panel.")
    for name in {*study.strata, study.importance, *study.attributes} & blueprint.profile.keys():
        text = _("“%(name)s” is posted by your product, so no question can have that code.")
        yield text % {"name": name}


def stray_rates(blueprint: Blueprint) -> Iterator[str]:
    if not blueprint.posted and (blueprint.study.rates or blueprint.study.rate is not None):
        yield _("Sampling rates are for lists that your product posts.")
