"""Reads the operator's variables as people write them. docs/deployment.md lists them."""

import os
import re
import zoneinfo
from typing import Any
from urllib.parse import SplitResult, quote, unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
USUAL_PORTS = {"http": 80, "https": 443}
HOST = re.compile(r"([a-z0-9.-]+|\[[0-9a-f:.]+\])(:\d+)?")
# The login ends at the last @ before the options, which may hold an address themselves.
SERVICE_URL = re.compile(
    r"(?P<scheme>[\w+]+://)(?P<user>(?:(?!\?\w+=)[^:])*):(?P<password>(?:(?!\?\w+=).)*)@(?P<rest>.*)"
)


def text(name: str) -> str:
    return os.environ.get(name, "")


def number(name: str, default: float) -> float:
    try:
        return float(text(name) or default)
    except ValueError:
        raise ImproperlyConfigured(f"{name} must be a number.") from None


def public_address(typed: str) -> SplitResult:
    """As a browser names it in `Origin`: in lower case, and without the usual port."""
    try:
        address = urlsplit(typed.strip().rstrip("/").lower())
        port = address.port
    except ValueError:
        address = urlsplit("")
        port = None
    has_more = address.path or address.query or address.fragment or address.username
    if address.scheme not in USUAL_PORTS or not HOST.fullmatch(address.netloc) or has_more:
        raise ImproperlyConfigured(
            "The public address, in --public or BLINDTASTE_URL, must look like "
            "https://surveys.example.org, with no path."
        )
    if port == USUAL_PORTS[address.scheme]:
        return address._replace(netloc=address.netloc.rpartition(":")[0])
    return address


def usual_proxies(public: SplitResult) -> int:
    """blindtaste does not speak TLS itself, so an https address means a proxy in front."""
    if public.scheme != "https":
        return 0
    is_on_fly = text("FLY_APP_NAME") or public.netloc.endswith(".fly.dev")
    return 2 if is_on_fly else 1  # Fly adds the app's own address after the visitor's


def with_safe_login(url: str) -> str:
    """Percent-encodes what would end the password early, such as # or /."""
    parts = SERVICE_URL.fullmatch(url)
    if parts is None:
        return url
    user, password = (quote(parts[name], safe="%") for name in ["user", "password"])
    return f"{parts['scheme']}{user}:{password}@{parts['rest']}"


def database(url: str) -> dict[str, Any]:
    if "://" not in url:
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://user:password@host/name."
        )
    return environ.Env.db_url_config(with_safe_login(url))


def time_zone(typed: str) -> str:
    if not typed:
        return "UTC"
    names = {name.lower(): name for name in zoneinfo.available_timezones()}
    if typed.lower() not in names:
        raise ImproperlyConfigured(
            "BLINDTASTE_TIME_ZONE must be a name such as Asia/Shanghai or Europe/Berlin."
        )
    return names[typed.lower()]


def broker(url: str) -> str:
    """Unless told to, Celery takes any certificate."""
    url = with_safe_login(url)
    if url.startswith("rediss://") and "ssl_cert_reqs=" not in url:
        url += "&" if "?" in url else "?"
        url += "ssl_cert_reqs=required&ssl_check_hostname=true"
    return url


def mail(url: str, own_host: str) -> dict[str, object]:
    """Under Django's names for these settings."""
    try:
        address = urlsplit(with_safe_login(url), allow_fragments=False)
        port = address.port
    except ValueError:
        address = urlsplit("")
        port = None
    # The console and dummy backends would report mail as sent that nobody gets.
    if address.scheme not in MAIL_PORTS or not address.hostname:
        raise ImproperlyConfigured(
            "EMAIL_URL must look like smtp+tls://user:password@host; also smtp+ssl:// or smtp://."
        )
    if set(re.findall(r"(?:^|&)(\w+)=", address.query.lower())) - {"from"}:
        raise ImproperlyConfigured(
            "EMAIL_URL takes no option but from=. For encryption, start it with smtp+tls://."
        )
    login = unquote(address.username or "")
    usual_sender = login if "@" in login else f"blindtaste@{own_host}"
    return {
        "EMAIL_HOST": address.hostname,
        "EMAIL_PORT": port or MAIL_PORTS[address.scheme],
        "EMAIL_HOST_USER": login,
        "EMAIL_HOST_PASSWORD": unquote(address.password or ""),
        "EMAIL_USE_TLS": address.scheme == "smtp+tls",
        "EMAIL_USE_SSL": address.scheme == "smtp+ssl",
        "DEFAULT_FROM_EMAIL": sender_in(address.query) or usual_sender,
    }


def sender_in(query: str) -> str:
    """A plus is a space in the sender's name, and a plus in their address."""
    option = re.search(r"(?:^|&)from=(.*?)(?=&\w+=|$)", query, re.IGNORECASE)
    if option is None:
        return ""
    name, bracket, address = unquote(option[1]).rpartition("<")
    return name.replace("+", " ") + bracket + address
