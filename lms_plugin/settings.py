"""All settings, read from the environment. docs/admins.md lists the variables."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONCE, NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from assessment.home import home
from lms_plugin import secret_key

env = environ.Env()

ORACY_HOME = home()
ORACY_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
ORACY_URL = env.str("ORACY_URL", "http://127.0.0.1:8000").rstrip("/")
ORACY_SANDBOX_URL = env.str("ORACY_SANDBOX_URL", "").rstrip("/")
ORACY_GRADEBOOK = "lms_plugin.lti.gradebook.LtiGradebook"
ORACY_LEASE_SECONDS = env.float("ORACY_LEASE_SECONDS", 15)
ORACY_SWEEP_SECONDS = env.int("ORACY_SWEEP_SECONDS", 5)
ORACY_TRAINING_MINUTES = env.float("ORACY_TRAINING_MINUTES", 180)

# Not through `env`, which would take a key that starts with "$" for another variable's name.
SECRET_KEY = os.getenv("ORACY_SECRET_KEY") or secret_key.read_or_create(ORACY_HOME / "secret_key")
DEBUG = env.bool("ORACY_DEBUG", False)

_addresses = [urlsplit(url) for url in (ORACY_URL, ORACY_SANDBOX_URL) if url]
if any(url.scheme not in ("http", "https") or not url.hostname or url.path for url in _addresses):
    raise ImproperlyConfigured("ORACY_URL must look like https://oracy.example.edu, with no path.")
if ORACY_SANDBOX_URL and any(url.hostname not in ("127.0.0.1", "localhost") for url in _addresses):
    raise ImproperlyConfigured("The sandbox lets anyone in as admin, so it runs on loopback only.")
ALLOWED_HOSTS = [url.hostname for url in _addresses] + env.list("ORACY_EXTRA_HOSTS", default=[])

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_celery_beat",
    "speaking",
    "lms_plugin",
    "lms_plugin.lti",
    "lms_plugin.web",
    *(["lms_plugin.sandbox"] if ORACY_SANDBOX_URL else []),
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "lms_plugin.framing.AdminFrameGuard",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "lms_plugin.web.time_zones.ViewersTimeZone",
]
ROOT_URLCONF = "lms_plugin.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
LANGUAGE_CODE = "en"
TIME_ZONE = env.str("ORACY_TIME_ZONE", "UTC")

# Data

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": ORACY_HOME / "oracy.sqlite3"}
}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # SQLite would let every user of the machine read a new file.
    with suppress(FileExistsError):
        Path(DATABASES["default"]["NAME"]).touch(mode=0o600, exist_ok=False)
    DATABASES["default"]["OPTIONS"] = {
        # In WAL mode only FULL syncs each commit, and an upload is acknowledged on commit.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        # A transaction that reads and then writes would fail at once, rather than wait its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = ORACY_HOME / "recordings"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_NUMBER_FILES = 4
# The editor posts a dozen fields for each task.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 4000
STORAGES = {
    "default": {"BACKEND": "speaking.storage.DurableFolderStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

# The queue. Its messages only wake a worker, so nothing waits on their results or their receipt.

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "")
if not CELERY_BROKER_URL:
    CELERY_BROKER_URL = "embedded://"
    CELERY_BROKER_TRANSPORT = "lms_plugin.broker:Transport"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_RESULT_EXPIRES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# With threads, a full prefetch window reopens only every two seconds.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_BEAT_SCHEDULER = "django_celery_beat.schedulers:DatabaseScheduler"
CELERY_TIMEZONE = TIME_ZONE

# Security

_https = ORACY_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _https
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _https else 0
CSRF_TRUSTED_ORIGINS = [ORACY_URL]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
# There is no frame-ancestors: any LMS may frame a page, which holds nothing until a launch has
# been checked. Django admin works by cookie, so `framing` keeps it out of frames.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "script-src": [SELF, NONCE],
        "img-src": [SELF, "data:"],
        "media-src": [SELF, "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
    }
}
SILENCED_SYSTEM_CHECKS = [
    "security.W002",  # Frames, as above.
    # The proxy in front redirects to HTTPS, and the rest of the school's domain is not ours.
    "security.W005",
    "security.W008",
    "security.W021",
]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": env.str("ORACY_LOG_LEVEL", "WARNING").upper()},
    "loggers": {"django": {"handlers": [], "level": "INFO"}},
}
