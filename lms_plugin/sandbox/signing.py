"""The LMS's key: signing with it, and publishing its public half."""

from functools import cache
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.http import HttpRequest, JsonResponse
from jwt.algorithms import RSAAlgorithm

from lms_plugin.sandbox.models import Site
from lms_plugin.sandbox.session import site_of


def new_private_key() -> str:
    return (
        rsa.generate_private_key(public_exponent=65537, key_size=2048)
        .private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        .decode()
    )


@cache
def _load(pem: str) -> Any:
    # Loading checks the key's primes, which takes longer than the rest of a launch.
    return serialization.load_pem_private_key(pem.encode(), password=None)


def sign(site: Site, claims: dict[str, Any]) -> str:
    return jwt.encode(claims, _load(site.private_key), "RS256", headers={"kid": site.key_id})


def key_set(request: HttpRequest) -> JsonResponse:
    site = site_of(request)
    numbers = RSAAlgorithm.to_jwk(_load(site.private_key).public_key(), as_dict=True)
    key = {"kty": "RSA", "alg": "RS256", "use": "sig", "kid": site.key_id}
    return JsonResponse({"keys": [{**key, "n": numbers["n"], "e": numbers["e"]}]})
