"""The product's settings, in a home of their own.

DATABASE_URL alone is taken from the environment.
"""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith(("BLINDTASTE_", "CELERY_", "EMAIL_"))]:
    if name != "BLINDTASTE_REAL_DATA":
        del os.environ[name]
os.environ["BLINDTASTE_HOME"] = tempfile.mkdtemp(prefix="blindtaste-tests-")
atexit.register(shutil.rmtree, os.environ["BLINDTASTE_HOME"], ignore_errors=True)

from blindtaste.settings import *  # noqa: E402, F403
from blindtaste.settings import DATABASES, HOME  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads share it as in use.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    # No test in this process cuts the power, so none need wait for the disk.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each new test client would first read all the static files.
WHITENOISE_AUTOREFRESH = True
