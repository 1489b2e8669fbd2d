"""Settings. Operators set environment variables only; docs/deployment.md lists them."""

from pathlib import Path

from blindtaste import environment as env
from blindtaste import home

PACKAGE = Path(__file__).resolve().parent
HOME = home.HOME
SECRET_KEY = env.text("SECRET_KEY") or home.stored_secret()
DEBUG = False

# The address, and whether it is behind TLS

public = env.public_address(env.text("BLINDTASTE_URL") or "http://127.0.0.1:8000")
PUBLIC_URL = public.geturl()
LOCAL_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
ALLOWED_HOSTS = [public.netloc.removesuffix(f":{public.port}"), *LOCAL_HOSTS]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
https = public.scheme == "https"
SESSION_COOKIE_SECURE = https
CSRF_COOKIE_SECURE = https
SECURE_SSL_REDIRECT = https
PLAIN_HTTP_FROM_HERE = False  # `serve --public` turns it on
PROXIES = int(env.number("BLINDTASTE_PROXIES", env.usual_proxies(public)))
if https:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
SILENCED_SYSTEM_CHECKS = [
    # These two look for Django's own classes. Ours are in core/middleware.py.
    "security.W001",
    "security.W002",
    # HSTS speaks for this host alone: its subdomains, and the browsers' preload list, are not ours.
    "security.W005",
    "security.W021",
]

# The database

if env.text("DATABASE_URL"):
    database = env.database(env.text("DATABASE_URL"))
else:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "blindtaste.sqlite3"}
database["CONN_MAX_AGE"] = 600
if "sqlite" in database["ENGINE"]:
    pragmas = [
        "PRAGMA journal_mode=WAL",  # readers and the writer do not wait for each other
        "PRAGMA synchronous=FULL",  # each commit reaches the disk
        "PRAGMA secure_delete=ON",  # erased answers are wiped
        "PRAGMA cache_size=-16384",  # in KB; with less, a step of a long write spills to the disk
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

CELERY_BROKER_URL = env.broker(env.text("CELERY_BROKER_URL"))
JOB_LEASE_SECONDS = env.number("BLINDTASTE_JOB_LEASE", 60)

MAIL_CONFIGURED = bool(env.text("EMAIL_URL"))
if MAIL_CONFIGURED:
    globals().update(env.mail(env.text("EMAIL_URL"), str(public.hostname)))
EMAIL_TIMEOUT = 20

ALLOWED_ENDPOINTS = env.text("BLINDTASTE_ENDPOINTS").lower().replace(",", " ").split()
ENDPOINT_TIMEOUT = env.number("BLINDTASTE_ENDPOINT_TIMEOUT", 10)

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
    "blindtaste.core.middleware.health_first",
    "blindtaste.core.middleware.Security",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "blindtaste.core.middleware.content_policy",
    "django.middleware.common.CommonMiddleware",
    "surveys.views.middleware.participants_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "blindtaste.http_api.middleware.api_addresses",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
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
TIME_ZONE = env.time_zone(env.text("BLINDTASTE_TIME_ZONE"))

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
    "loggers": {
        "django": {"level": "WARNING"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # `bad_request` says what to set
        "waitress": {"level": "ERROR"},  # it warns whenever it is busy
    },
}
