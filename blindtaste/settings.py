"""Settings. Operators set environment variables only; docs/deployment.md lists them."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent
HOME = Path(env.str("BLINDTASTE_HOME", "") or platformdirs.user_data_path("blindtaste")).resolve()


def stored_secret() -> str:
    """The key in the home folder, which the first start makes."""
    path = HOME / "secret-key"
    if not path.exists():
        HOME.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Linked into place whole, so two processes that start together read the same key.
        with tempfile.NamedTemporaryFile("w", dir=HOME) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()


SECRET_KEY = env.str("SECRET_KEY", "") or stored_secret()
DEBUG = False

# The address, and whether it is behind TLS

PUBLIC_URL = (env.str("BLINDTASTE_URL", "") or "http://127.0.0.1:8000").rstrip("/")
public = urlsplit(PUBLIC_URL)
if public.scheme not in {"http", "https"} or not public.hostname or public.path:
    raise ImproperlyConfigured(
        "BLINDTASTE_URL must look like https://surveys.example.org, with no path."
    )
ALLOWED_HOSTS = [public.hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
https = public.scheme == "https"
SESSION_COOKIE_SECURE = https
CSRF_COOKIE_SECURE = https
SECURE_SSL_REDIRECT = https
# blindtaste does not speak TLS itself, so an https address means a proxy in front.
PROXIES = env.int("BLINDTASTE_PROXIES", 1 if https else 0)
if https:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^health$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_PRELOAD = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "connect-src": ["'self'"],
        # Items' media live wherever the researcher keeps them.
        "img-src": ["'self'", "data:", "https:", "http:"],
        "media-src": ["'self'", "https:", "http:"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

# The database

if env.str("DATABASE_URL", ""):
    database = env.db_url("DATABASE_URL")
else:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "blindtaste.sqlite3"}
database["CONN_MAX_AGE"] = 600
if "sqlite" in database["ENGINE"]:
    pragmas = [
        "PRAGMA journal_mode=WAL",  # readers and the writer do not wait for each other
        "PRAGMA synchronous=FULL",  # each commit reaches the disk
        "PRAGMA secure_delete=ON",  # erased answers are wiped
    ]
    database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",  # writers queue instead of failing
        "timeout": 20,
        "init_command": "; ".join(pragmas),
    }
else:
    database["CONN_HEALTH_CHECKS"] = True
    database.setdefault("OPTIONS", {})
    database["OPTIONS"].setdefault("connect_timeout", 5)
DATABASES = {"default": database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Jobs, mail and live recommenders

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "")
JOB_LEASE_SECONDS = env.int("BLINDTASTE_JOB_LEASE", 60)

MAIL_CONFIGURED = bool(env.str("EMAIL_URL", ""))
if MAIL_CONFIGURED:
    # The console and dummy backends would report mail as sent that nobody gets.
    if urlsplit(env.str("EMAIL_URL")).scheme not in {"smtp", "smtp+tls", "smtp+ssl"}:
        raise ImproperlyConfigured("EMAIL_URL must start with smtp://, smtp+tls:// or smtp+ssl://.")
    mail = env.email_url("EMAIL_URL")
    login = mail["EMAIL_HOST_USER"] or ""
    usual_sender = login if "@" in login else f"blindtaste@{public.hostname}"
    mail_options = mail.pop("OPTIONS", {})
    DEFAULT_FROM_EMAIL = mail_options.get("FROM") or usual_sender
    globals().update(mail)  # EMAIL_HOST, EMAIL_PORT and so on, under Django's names for them
EMAIL_TIMEOUT = 20

endpoints = env.list("BLINDTASTE_ENDPOINTS", default=[])
ALLOWED_ENDPOINTS = [address.strip().lower() for address in endpoints]
ENDPOINT_TIMEOUT = env.float("BLINDTASTE_ENDPOINT_TIMEOUT", 10)

# Apps and pages

INSTALLED_APPS = [
    "blindtaste",
    "blindtaste.core.apps.CoreConfig",
    "panels",
    "surveys",
    "analysis",
    "blindtaste.core.apps.SiteConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "crispy_forms",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "surveys.views.middleware.participants_language",
    "blindtaste.http_api.middleware.api_addresses",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "blindtaste.urls"
# A wheel carries the templates inside the package; a checkout keeps them at the top level.
template_folder = PACKAGE / "templates"
if not template_folder.is_dir():
    template_folder = PACKAGE.parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [template_folder],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static"],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
CRISPY_ALLOWED_TEMPLATE_PACKS = ["crispy"]
CRISPY_TEMPLATE_PACK = "crispy"
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

# Researchers' accounts

AUTH_USER_MODEL = "core.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_REDIRECT_URL = "/admin/"
# Name and address together: locking an address alone would shut out a whole campus.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25  # hours
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False
AXES_CLIENT_IP_CALLABLE = "blindtaste.core.web.client_address"
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"

# Languages, time and the log

LANGUAGE_CODE = "en"
# Those of the admin and the report. Participants have more: see surveys/design/languages.py.
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文"), ("zh-hant", "繁體中文")]
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = env.str("BLINDTASTE_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "blindtaste.logs.Redacting",
            "format": "%(asctime)s %(name)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "WARNING"}, "waitress.queue": {"level": "ERROR"}},
}
