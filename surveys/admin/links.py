"""The private links, and the ids of the people who need lists."""

from django.db.models import Q
from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from blindtaste.core.admin.pages import Request, page, paged
from panels.models import Unsubscribed
from surveys.admin.sharing import Share, csv_download
from surveys.fieldwork import invitations
from surveys.models import Study


def overview(request: Request, study: Study) -> HttpResponseBase:
    if "csv" in request.GET:
        return csv_download(request, study, "links", invitations.links(study))
    invited = invitations.invited(study)
    query = request.GET.get("q", "").strip()
    if query:
        invited = invited.filter(Q(user_id=query) | Q(email__iexact=query))
    people = paged(request, invited)
    return page(
        request,
        "surveys/admin/links.html",
        _("Private links"),
        study=study,
        people=people,
        query=query,
        share=Share(people[0].link) if people else None,
        unsubscribed=Unsubscribed.among(person.email for person in people),
    )


def sampled_ids(request: Request, study: Study) -> HttpResponseBase:
    return csv_download(request, study, "sampled-ids", invitations.ids_needing_lists(study))
