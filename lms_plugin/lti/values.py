"""Reading an LMS's JSON, in which anything may be missing or of another type."""

from collections.abc import Mapping
from typing import Any

from lms_plugin.lti.models import MAX_ID_LENGTH

Json = Mapping[str, Any]


def object_in(parent: Json, name: str) -> Json:
    value = parent.get(name)
    return value if isinstance(value, dict) else {}


def text_in(parent: Json, name: str) -> str:
    value = parent.get(name)
    return storable(value).strip() if isinstance(value, str) else ""


def storable(text: str) -> str:
    """JSON can carry a NUL or half a surrogate pair, and a database can store neither."""
    return text.replace("\0", "").encode(errors="replace").decode()


def texts_in(parent: Json, name: str) -> list[str]:
    values = parent.get(name)
    return [v for v in values if isinstance(v, str)] if isinstance(values, list) else []


def id_in(parent: Json, name: str) -> str:
    """Empty unless it is one that we can store. Moodle writes some ids as numbers."""
    value = parent.get(name)
    if type(value) is int:
        value = str(value)
    fits = isinstance(value, str) and value.isprintable() and len(value) <= MAX_ID_LENGTH
    return str(value) if fits else ""


def name_in(person: Json) -> str:
    full_name = f"{text_in(person, 'given_name')} {text_in(person, 'family_name')}".strip()
    return text_in(person, "name") or full_name
