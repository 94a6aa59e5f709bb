"""The fields that records have: what each may be called, and the template of its value."""

import re
from random import Random
from typing import NamedTuple

from training.text.slots import Scene


class Field(NamedTuple):
    keys: str
    value: str


_ROLES = (
    "owner|assignee|author|manager|contact|customer|patient|reviewer|approved by|created by"
    "|recipient|employee|guest|sales rep|student|driver|tenant|signed by|requester|who|lead|payee"
    "|cardholder|emergency contact|value|label|text"
)
_NAMES = (
    (Field("name|name|full name|display name|customer name|Nombre|Nom|Kunde|имя|氏名|姓名|이름", "{full1}"),),
    (Field("name|full name|employee name|patient name", "{last_first1}"),),
    (Field("name|name|account holder|passenger", "{caps_last_first1}"),),
    (Field("name|beneficiary|holder", "{caps_full1}"),),
    (
        Field("first name|first|given name|fname", "{given1}"),
        Field("last name|last|surname|lname", "{family1}"),
    ),
    (
        Field("first name|Vorname|prénom|nombre", "{given1}"),
        Field("last name|Nachname|nom|apellido", "{family1}"),
    ),
    (Field("last name|family name|surname", "{family1}"), Field("first name|forename", "{given1}")),
    (Field("name|first name|nickname", "{given1}"),),
    (Field("name|name|contact name", "{full1}"),),
    (Field(_ROLES, "{full1}"),),
    (Field(_ROLES, "{person1}"),),
    (Field("username|user|login|handle|screen name|author|assignee|nick|user id|modified by", "{user1}"),),
)
_PERSONAL = (
    Field("email|e-mail|mail|email address", "{email1}"),
    Field("email|contact email", "{email1}"),
    Field("username|login|user|github|account name", "{user1}"),
    Field("phone|mobile|tel|phone number|cell|fax", "{phone}"),
    Field("address|shipping address|billing address|addr|location|ship to|Adresse|dirección", "{address1}"),
    Field("street|address|address line1|street address", "{street1}"),
    Field("dob|date of birth|birthday|hired", "{date}"),
    Field("company|employer|organization", "{org}"),
    Field("title|job title|role|position", "{job}"),
    Field("age", "{~%#}"),
    Field(_ROLES, "{full}"),
)
_ACCOUNT = Field(
    "account number|ssn|passport no|policy number|mrn|card number|member id|tax id|iban", "{account}"
)
_THINGS = (
    Field("name|product|item|title|description|product name", "{goods}"),
    Field("name|package|dependency|library|service|tool|app|display name", "{tool}"),
    Field("name|title|label|category|text|caption", "{phrase}"),
    Field("name|title|project|plan|display name", "{phrase}"),
    Field("name|package|module|image", "{pkg}"),
    Field("name|vendor|company|customer|supplier|owner|merchant|author", "{org}"),
    Field("name|brand|make|model", "{brand}"),
    Field("name|city|location|office|branch|destination", "{city}"),
    Field("name|key|field|id|function|column", "{ident}"),
    Field("name|class|type|kind", "{class}"),
    Field("name|team|owner|group|assignee|department", "{dept}"),
    Field("name|step|title|summary", "{change}"),
    Field("user|username|owner|role|run as|created by|login", "{generic}"),
    Field("name|host|hostname|server", "{host}"),
    Field("name|repo|repository|uses|full name", "{repo}"),
    Field(
        "name|label|placeholder|header",
        "<<First Name|Last Name|Vorname|Prénom|Apellido|Фамилия|氏名|Full Name|Street Address|User Name"
        "|Unknown|{Noun} {Noun}>>",
    ),
    Field("address|addr|host|listen|bind address", "<<{ip}|{ip}:{~%###}|0x{hash}|localhost:8080>>"),
)
_HARMLESS = (
    Field("status|state|stage|priority|tier", "{status}"),
    Field("amount|price|total|salary|balance|cost", "{amount}"),
    Field("qty|count|score|units|rank", "{n}"),
    Field("size|bytes|views|duration ms", "{size}"),
    Field("order id|ref|sku|invoice|ticket|serial|tracking", "{num}"),
    Field("created at|updated|timestamp|last seen", "{stamp}"),
    Field("ts|time|expires|mtime", "{epoch}"),
    Field("date|due|start date", "{date}"),
    Field("city|office|site", "{city}"),
    Field("country|region|market", "{country}"),
    Field("color|colour|variant", "{colour}"),
    Field("department|team|category", "{dept}"),
    Field("product|item", "{goods}"),
    Field("category|topic|description", "{phrase}"),
    Field("version|release", "{version}"),
    Field("notes|comment|message", "{remark}"),
    Field("lat|lon|ratio|weight", "{~%#.######|-%#.####|0.###|%#.#}"),
    Field("uuid|request id|sha", "<<{uuid}|{hash}>>"),
    Field("path|file|url", "<<{path}|{file}|{url}>>"),
)
_POSTAL = (
    Field("street|address|address1", "{street1}"),
    Field("city|town", "{city1}"),
    Field("zip|postcode|postal code|zip code", "{postcode1}"),
)
_IDS = (Field("id|no|pk|row", "{n}"), Field("id|record id", "{~%###}"), Field("id|ref", "{num}"))


def schema(rng: Random, most: int, keyed: bool = True) -> list[Field]:
    """The fields of a person's record or a thing's. Without keys, nothing shows a number to be an account."""
    luck = rng.random()
    groups: list[tuple[Field, ...]] = [(field,) for field in rng.sample(_HARMLESS, rng.randint(0, most - 2))]
    if luck < 0.6:
        extra = [*((field,) for field in _PERSONAL), _POSTAL, *[(_ACCOUNT,)] * keyed]
        groups = [*rng.sample(extra, rng.randint(0, 2)), *groups][: most - 1]
        lead = rng.choice(_NAMES)
    else:
        groups.append((rng.choice(_THINGS + _HARMLESS),))
        lead = (rng.choice(_THINGS),)
    rng.shuffle(groups)
    groups.insert(0 if rng.random() < 0.65 else rng.randint(0, len(groups)), lead)
    return [
        *([rng.choice(_IDS)] if rng.random() < 0.45 else []),
        *(field for group in groups for field in group),
    ]


def keys(scene: Scene, fields: list[Field], spaces: bool = False) -> list[str]:
    """A key for each field, all in one style."""
    style = scene.rng.choice(("snake", "snake", "camel", "pascal", "upper", *("title",) * 4 * spaces))
    return [_styled(scene.rng.choice(field.keys.split("|")), style) for field in fields]


def _styled(key: str, style: str) -> str:
    if style == "title":
        return key.title()
    words = re.split("[ -]", key)
    if style in ("camel", "pascal"):
        return (words[0] if style == "camel" else words[0].title()) + "".join(map(str.title, words[1:]))
    return "_".join(words).upper() if style == "upper" else "_".join(words)
