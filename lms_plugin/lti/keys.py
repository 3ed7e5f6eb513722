"""Our signing keys, and the public keys of each LMS.

A new key is published some time before it signs, and the old one for some time after, so an LMS
that keeps a copy of our key set never meets a key that it lacks.
"""

import base64
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import zip_longest
from typing import Any

import jwt
from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from jwcrypto.jwk import JWK

from lms_plugin.lti.http import TIMEOUT_S, USER_AGENT
from lms_plugin.lti.models import ToolKey

NOTICE = timedelta(days=1)
OVERLAP = timedelta(days=1)
# An LMS's clock may be behind ours, and Moodle allows nothing for that. Canvas accepts a token
# that is up to five minutes old.
BACKDATE_S = 60
LIFETIME_S = 600
# An unknown key id makes us fetch the set again, and anyone can send one.
REFETCH_PAUSE_S = 1


@dataclass(frozen=True, slots=True)
class SigningKey:
    key_id: str
    private: Any


def sign(claims: dict[str, Any]) -> str:
    key, now = signing_key(), int(timezone.now().timestamp())
    dated = claims | {"iat": now - BACKDATE_S, "exp": now + LIFETIME_S}
    return jwt.encode(dated, key.private, "RS256", {"kid": key.key_id})


def signing_key() -> SigningKey:
    """The newest whose time has come. One is made on first use, or if the secret key changes."""
    now = timezone.now()
    for key in reversed(published()):
        if key.signs_from <= now and (opened := _open(key)):
            return opened
    opened = _open(_add_key(now))
    assert opened
    return opened


def published() -> list[ToolKey]:
    """Oldest first."""
    stored, cutoff = list(ToolKey.objects.order_by("signs_from", "pk")), timezone.now() - OVERLAP
    return [
        key
        for key, successor in zip_longest(stored, stored[1:])
        if successor is None or successor.signs_from > cutoff
    ]


def key_set() -> dict[str, Any]:
    signing_key()
    return {"keys": [key.public_jwk for key in published()]}


@transaction.atomic
def rotate() -> ToolKey:
    """Publish the next key, unless one is waiting already."""
    signing_key()
    ToolKey.objects.exclude(pk__in=[key.pk for key in published()]).delete()
    waiting = ToolKey.objects.filter(signs_from__gt=timezone.now()).first()
    return waiting or _add_key(timezone.now() + NOTICE)


@transaction.atomic
def replace() -> ToolKey:
    """For a key that has leaked: withdraw them all, and sign with a new one at once."""
    ToolKey.objects.all().delete()
    return _add_key(timezone.now())


def _add_key(signs_from: datetime) -> ToolKey:
    pair = JWK.generate(kty="RSA", size=2048)
    named = {"kid": pair.thumbprint(), "alg": "RS256", "use": "sig"}
    return ToolKey.objects.create(
        sealed=_seal().encrypt(pair.export_to_pem(private_key=True, password=None)).decode(),
        public_jwk=pair.export_public(as_dict=True) | named,
        signs_from=signs_from,
    )


def _seal() -> Fernet:
    """From the secret key, which is kept outside the database and its backups."""
    secret = salted_hmac("oracy.lti.keys", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(secret))


def _open(key: ToolKey) -> SigningKey | None:
    try:
        pem = _seal().decrypt(key.sealed)
    except InvalidToken:
        return None
    # The seal proves that we made it, and checking its primes takes longer than a whole launch.
    private = load_pem_private_key(pem, None, unsafe_skip_rsa_key_validation=True)
    return SigningKey(key.public_jwk["kid"], private)


@lru_cache(maxsize=256)
def lms_keys(key_set_url: str) -> jwt.PyJWKClient:
    """An LMS's keys, kept for five minutes, and fetched sooner when a token names a new one."""
    return jwt.PyJWKClient(
        key_set_url,
        headers={"User-Agent": USER_AGENT},
        timeout=TIMEOUT_S,
        cooldown_duration=REFETCH_PAUSE_S,
    )
