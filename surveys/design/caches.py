"""What one revision of a study shows to everyone alike, kept so that it is made only once."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

from django.utils.safestring import SafeString

from blindtaste.core.models import Dataset
from surveys.design.questions.fields import QuestionField
from surveys.design.shown_lists import Card
from surveys.models.schemas import ItemDetails

MOST_CARDS = 50_000  # of all studies together
MOST_FIELDS = 2000
MOST_TEXTS = 300

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
InLanguage = tuple[str, str]  # a name, and a language's code
CardKey = tuple[object, str, str, tuple[str, ...]]  # an owner, an item, a language, and `show`


class Cache(Generic[Key, Value]):
    """Keeps the first values that it is given, up to a number.

    A server's threads share it, so never change a value that is in it. Nothing is ever taken out,
    so reading needs no lock.
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: dict[Key, Value] = {}
        self._lock = threading.Lock()

    def get(self, key: Key) -> Value | None:
        return self._values.get(key)

    def keep(self, key: Key, value: Value) -> None:
        with self._lock:
            if len(self._values) < self._most:
                self._values.setdefault(key, value)


class RecentlyUsed(Generic[Key, Value]):
    """When it is full, the value that was used longest ago makes room. Threads may share it."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: OrderedDict[Key, Value] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Key) -> Value | None:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def keep(self, key: Key, value: Value) -> None:
        with self._lock:
            self._values[key] = value
            self._values.move_to_end(key)
            if len(self._values) > self._most:
                self._values.popitem(last=False)


cards: RecentlyUsed[CardKey, Card] = RecentlyUsed(MOST_CARDS)


class Caches:
    def __init__(self) -> None:
        self.owner_of_cards = object()  # stands for this revision, without keeping it alive
        self.fields: Cache[InLanguage, QuestionField] = Cache(MOST_FIELDS)
        self.blank_fields: Cache[InLanguage, SafeString] = Cache(MOST_FIELDS)  # as HTML
        self.texts: Cache[InLanguage, SafeString] = Cache(MOST_TEXTS)  # such as the consent text
        # None until they are first needed. Threads that race to fill one give it the same value.
        self.item_details: ItemDetails | None = None
        self.source_details: dict[int, ItemDetails] | None = None
        self.media_datasets: list[Dataset] | None = None
        self.logo_address: str | None = None
