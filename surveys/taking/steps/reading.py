"""The page with an item's full text. It is no step: it stands beside those that show lists."""

from django.http import Http404, HttpResponse

from blindtaste.core.texts import lines
from surveys.design.shown_lists import handle_of
from surveys.models import Participation, Status, sql
from surveys.taking import cards, item_cards
from surveys.taking.visit import Visit


def show(visit: Visit, person: Participation, handle: str) -> HttpResponse:
    """Only of an item in one of the person's own lists, and only if its card offers the text."""
    blueprint = visit.blueprint
    if person.status != Status.STARTED:
        return visit.redirect(person)
    for stored in sql.lists_at(person, position=0):
        keys = [key for key in stored.items if handle_of(key) == handle]
        offered = [card for card in cards.cards_in(blueprint, stored, keys) if card.has_text]
        if offered:
            text = item_cards.full_text(blueprint, offered[0].key)
            return visit.render("read", card=offered[0], paragraphs=lines(text))
    raise Http404
