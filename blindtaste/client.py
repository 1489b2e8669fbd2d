"""A client for the HTTP API: DataFrames in, DataFrames out. It needs no Django."""

import io
import time
from collections.abc import Iterator, Mapping, Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias
from urllib.parse import quote

import httpx
import pandas as pd
import yaml
from pydantic import ValidationError
from pydantic_core import to_json

from blindtaste.core.errors import Refusal
from blindtaste.http_api.schemas import (
    MOST_ROWS,
    Closing,
    Error,
    Invitation,
    JobStatus,
    Link,
    LogLine,
    Mailed,
    TableList,
    Unblinding,
    Wave,
)
from surveys.status_schemas import StudyStatus, StudySummary

__all__ = ["ApiError", "Client", "Invitation", "JobStatus", "Refusal", "StudyStatus"]

SECONDS_BETWEEN_POLLS = 0.25
LIST_COLUMNS = ["user_id", "algorithm", "item_id"]
ITEM_TEXTS = ["title", "subtitle", "description", "explanation"]
INVITATION_COLUMNS = ["user_id", "study", "link", "status"]

Table: TypeAlias = pd.DataFrame | str | Path  # or the path of a file
Item = str | int | Mapping[str, object]
Files = list[tuple[str, tuple[str, bytes]]]  # as httpx takes them


class ApiError(Refusal):
    """The server's refusal. `fields` has its message for each field that is at fault."""

    def __init__(self, response: httpx.Response) -> None:
        try:
            error = Error.model_validate_json(response.content)
        except ValidationError:  # from a proxy, or from a wrong address
            error = Error(detail=f"{response.url} answered {response.status_code}.")
        super().__init__(error.detail)
        self.status = response.status_code
        self.fields = {each.field: each.message for each in error.errors}


class Client:
    """Each method waits for its job, and for the rate limit, for up to `patience` seconds.

    A refusal raises `Refusal`; no answer at all raises one of httpx's errors.
    """

    def __init__(self, url: str, token: str, patience: float = 600) -> None:
        self.patience = patience
        self.http = httpx.Client(
            base_url=f"{url.rstrip('/')}/api/v1",
            headers={"Authorization": f"Bearer {token.strip()}"},
            timeout=patience,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.http.close()

    # Building and running a study

    def studies(self) -> pd.DataFrame:
        return self._all_pages("/studies", list(StudySummary.model_fields))

    def create(
        self, study: Mapping[str, object] | str | Path, tables: Mapping[str, Table] | None = None
    ) -> JobStatus:
        """`study` is a study file's content, its path, or the path of a zip with its tables.

        `tables` go by the names that it gives them. The result's `study` is the slug.
        """
        if isinstance(study, Mapping):
            text = yaml.safe_dump(dict(study), allow_unicode=True, sort_keys=False)
            files = [("files", ("study.yaml", text.encode()))]
        else:
            files = _as_files({Path(study).name: study})
        return self._run("/studies", files=files + _as_files(tables or {}))

    def upload(
        self, slug: str, kind: str, table: Table, algorithm: str = "", **settings: object
    ) -> JobStatus:
        """`kind` is as for `add_file`. The `settings` say how to read it, such as `columns`."""
        name = f"{kind}.parquet" if isinstance(table, pd.DataFrame) else Path(table).name
        fields = {"algorithm": algorithm, "settings": to_json(settings).decode()}
        path = _address("studies", slug, "files", kind)
        return self._run(path, files=_as_files({name: table}), data=fields)

    def open(self, slug: str) -> StudyStatus:
        self._run(_address("studies", slug, "open"))
        return self.status(slug)

    def status(self, slug: str) -> StudyStatus:
        return StudyStatus(**self._send("GET", _address("studies", slug)).json())

    def close(self, slug: str) -> Closing:
        return Closing(**self._send("POST", _address("studies", slug, "close")).json())

    def unblind(self, slug: str, confirm: bool = False) -> Unblinding:
        """It needs `confirm` if the status' `also_unblinds` names other studies."""
        path = _address("studies", slug, "unblind")
        return Unblinding(**self._send("POST", path, params={"confirm": confirm}).json())

    def repeat(
        self,
        slug: str,
        people: Literal["fresh", "same"] | None = None,
        days: float | None = None,
        draft: bool = False,
    ) -> StudyStatus:
        """Gives the next study. `days` is a fresh sample's rest, or the same people's wait."""
        wish = {"people": people, "days": days, "draft": draft}
        job = self._run(_address("studies", slug, "repeat"), json=wish)
        return self.status(str(job.study))

    def log(self, slug: str) -> pd.DataFrame:
        return self._all_pages(_address("studies", slug, "log"), list(LogLine.model_fields))

    # Its people

    def invite(
        self,
        name: str,
        user_id: str | int,
        lists: Mapping[str, Sequence[Item]],
        attributes: Mapping[str, object] | None = None,
        series: bool = False,
    ) -> Invitation:
        """`name` is the study's slug or, with `series`, the name of its series."""
        posting = {"user_id": user_id, "attributes": attributes or {}, "lists": lists}
        path = _address("series" if series else "studies", name, "invitations")
        content = to_json(posting, fallback=_as_builtin)
        headers = {"Content-Type": "application/json"}
        return Invitation(**self._send("POST", path, content=content, headers=headers).json())

    def invite_all(
        self,
        name: str,
        lists: pd.DataFrame,
        attributes: pd.DataFrame | None = None,
        series: bool = False,
    ) -> pd.DataFrame:
        """`lists` has `user_id`, `algorithm` and `item_id`, in the order shown or with a `rank`.

        `attributes` has a row per `user_id`. After a refusal it is safe to send them all again.
        """
        attributes_by_user = _attributes_by_user(attributes)
        rows = []
        for user_id, own_lists in _lists_by_user(lists).items():
            own_attributes = attributes_by_user.get(str(user_id))
            try:
                invitation = self.invite(name, user_id, own_lists, own_attributes, series)
            except ApiError as error:
                error.args = (f"User {user_id}: {error}",)
                raise
            rows.append((user_id, invitation.study, invitation.link, invitation.status))
        return pd.DataFrame(rows, columns=INVITATION_COLUMNS)

    def links(self, slug: str) -> pd.DataFrame:
        return self._all_pages(_address("studies", slug, "links"), list(Link.model_fields))

    def plan_top_up(self, slug: str, wait_hours: int | None = None) -> Wave:
        """It draws nobody."""
        query = {} if wait_hours is None else {"wait_hours": wait_hours}
        return Wave(**self._send("GET", _address("studies", slug, "top-up"), params=query).json())

    def top_up(self, slug: str, wave: Wave | None = None) -> StudyStatus:
        """Draws that wave or, with none, the one that is planned now, if that has anybody."""
        wave = wave or self.plan_top_up(slug)
        if any(wave.counts.values()):
            self._run(_address("studies", slug, "top-up"), json=wave.model_dump())
        return self.status(slug)

    def sampled_ids(self, slug: str) -> pd.DataFrame:
        return self._table(_address("studies", slug, "sampled-ids"))

    def mail(self, slug: str, reminder: bool = False, **letter: str | int) -> int:
        """Gives the number queued. `letter` can have `subject`, `body` and `per_minute`."""
        letter["purpose"] = "reminder" if reminder else "invitation"
        response = self._send("POST", _address("studies", slug, "mailings"), json=letter)
        return Mailed(**response.json()).queued

    # Its results. While a study runs, to fetch a table is a look.

    def table(self, slug: str, name: str, stamp: bool = False) -> pd.DataFrame:
        """`stamp` adds the study and the time to each row."""
        return self._table(_address("studies", slug, "tables", name), stamp=stamp)

    def tables(
        self, slug: str, names: Sequence[str] = (), stamp: bool = False
    ) -> dict[str, pd.DataFrame]:
        """Those, or all, as they were at one moment."""
        listed = TableList(**self._send("GET", _address("studies", slug, "tables")).json())
        query = {"export": listed.export, "stamp": stamp}
        return {
            name: self._table(_address("studies", slug, "tables", name), **query)
            for name in names or listed.tables
        }

    def user_ids(self, slug: str) -> pd.DataFrame:
        return self._table(_address("studies", slug, "user-ids"))

    def trend(self, series: str, look: bool = False) -> pd.DataFrame:
        """A running study that nobody has looked at is left out, unless you `look`."""
        return self._table(_address("series", series, "trend"), look=look)

    def attrition(self, series: str) -> pd.DataFrame:
        return self._table(_address("series", series, "attrition"))

    # Requests

    def _attempts(self) -> Iterator[None]:
        deadline = time.monotonic() + self.patience
        while time.monotonic() < deadline:
            yield
            time.sleep(SECONDS_BETWEEN_POLLS)
        raise Refusal(f"No result after {self.patience:g} seconds. Is a worker running?")

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        for _attempt in self._attempts():
            response = self.http.request(method, path, **options)
            is_being_prepared = method == "GET" and response.status_code == HTTPStatus.ACCEPTED
            if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
                time.sleep(min(int(response.headers.get("Retry-After", 1)), self.patience))
            elif not is_being_prepared:
                break
        if not response.is_success:
            raise ApiError(response)
        return response

    def _run(self, path: str, **options: Any) -> JobStatus:
        job = JobStatus(**self._send("POST", path, **options).json())
        for _attempt in self._attempts():
            if job.state not in {"queued", "running"}:
                break
            job = JobStatus(**self._send("GET", f"/jobs/{job.id}").json())
        if job.state == "failed":
            raise Refusal(job.error)
        return job

    def _table(self, path: str, **query: object) -> pd.DataFrame:
        response = self._send("GET", f"{path}.parquet", params=query)
        return pd.read_parquet(io.BytesIO(response.content))

    def _all_pages(self, path: str, columns: list[str]) -> pd.DataFrame:
        rows: list[object] = []
        while True:
            query = {"limit": MOST_ROWS, "offset": len(rows)}
            page = self._send("GET", path, params=query).json()
            rows += page["items"]
            if len(rows) >= page["count"] or not page["items"]:
                return pd.DataFrame(rows, columns=columns)


def _address(*parts: str) -> str:
    return "".join(f"/{quote(part, safe='')}" for part in parts)


def _as_files(tables: Mapping[str, Table]) -> Files:
    return [("files", (name, _content_of(name, table))) for name, table in tables.items()]


def _content_of(name: str, table: Table) -> bytes:
    if not isinstance(table, pd.DataFrame):
        return Path(table).read_bytes()
    frame = _with_index(table)
    if name.endswith(".parquet"):
        return frame.to_parquet(index=False)
    return frame.to_csv(index=False).encode()


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index with a name, such as user_id, is a column like the others."""
    names = [name for name in frame.index.names if name and name not in frame.columns]
    return frame.reset_index(names) if names else frame


def _as_builtin(value: Any) -> object:
    """For what numpy and pandas hold: their numbers, arrays and missing values."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return None if pd.isna(value) else str(value)


def _require_columns(name: str, frame: pd.DataFrame, columns: list[str]) -> None:
    for column in columns:
        if column not in frame.columns or frame[column].isna().any():
            raise Refusal(f"{name} needs a column {column}, with a value in every row.")


def _lists_by_user(lists: pd.DataFrame) -> dict[str | int, dict[str, list[Item]]]:
    lists = _with_index(lists)
    _require_columns("lists", lists, LIST_COLUMNS)
    by_user: dict[str | int, dict[str, list[Item]]] = {user: {} for user in lists["user_id"]}
    if "rank" in lists.columns:
        lists = lists.sort_values("rank", kind="stable", key=pd.to_numeric)
    for row in lists.filter([*LIST_COLUMNS, *ITEM_TEXTS]).to_dict("records"):
        own_lists = by_user[row["user_id"]]
        item = {name: str(row[name]) for name in ITEM_TEXTS if pd.notna(row.get(name))}
        own_lists.setdefault(row["algorithm"], []).append(item | {"item_id": row["item_id"]})
    return by_user


def _attributes_by_user(attributes: pd.DataFrame | None) -> dict[str, dict[str, object]]:
    """By the id as text, since one frame may have it as a number."""
    if attributes is None:
        return {}
    attributes = _with_index(attributes)
    _require_columns("attributes", attributes, ["user_id"])
    by_user = {str(row.pop("user_id")): row for row in attributes.to_dict("records")}
    if len(by_user) < len(attributes):
        raise Refusal("attributes has more than one row for a user_id.")
    return by_user
