"""Seeded tables of invented customers, saved in the ways that people save them."""

import csv
import json
import random
import sqlite3
import string
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from faker import Faker
from openpyxl import Workbook

LOCALES = ("en_US", "en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "pl_PL", "tr_TR", "en_IN", "nl_NL")
Maker = Callable[[Faker, random.Random], object]


def _password(fake: Faker, chance: random.Random) -> str:
    word = chance.choice(["summer", "dragon", "marzipan", "velvet", "harbour", "tiger", "cobalt"])
    scrambled = "".join(chance.choices(string.ascii_letters + string.digits, k=10))
    return chance.choice([scrambled, fake.password(12), f"{word.title()}{chance.randrange(3000)}!", word])


def _digits(pattern: str) -> Maker:
    return lambda fake, _: fake.bothify(pattern, letters=string.ascii_uppercase)


def _one_of(*values: str) -> Maker:
    return lambda _, chance: chance.choice(values)


# For each kind of column: its possible labels, and its possible forms.
PERSONAL: dict[str, tuple[str, list[Maker]]] = {
    "first": ("first_name FirstName given_name vorname", [lambda fake, _: fake.first_name()]),
    "last": ("last_name LastName surname nachname", [lambda fake, _: fake.last_name()]),
    "name": ("name full_name customer", [lambda fake, _: f"{fake.first_name()} {fake.last_name()}"]),
    "email": ("email Email contact_email", [lambda fake, _: fake.free_email()]),
    "phone": ("phone mobile Telefon", [lambda fake, _: fake.phone_number(), _digits("%##%######")]),
    "born": (
        "dob birth_date DateOfBirth",
        [lambda fake, _: fake.date("%Y-%m-%d", 10**9), lambda fake, _: fake.date("%d/%m/%Y", 10**9)],
    ),
    "ssn": ("ssn national_id tax_id", [_digits("%##-##-####"), _digits("%########")]),
    "passport": ("passport passport_no", [_digits("?########"), _digits("%########")]),
    "password": ("password pwd Password", [_password]),
    "street": ("street address", [lambda fake, _: " ".join(fake.street_address().split())]),
    "zip": ("zip postal_code", [_digits("%####")]),
}
HARMLESS: dict[str, Maker] = {
    "plan": _one_of("free", "pro", "team", "Enterprise"),
    "status": _one_of("active", "Trial", "closed"),
    "balance": lambda _, chance: f"{chance.uniform(1, 9000):.2f}",
    "logins": lambda _, chance: chance.randrange(100, 99999),
    "created": lambda _, chance: (
        f"202{chance.randrange(6)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
    ),
    "sku": _digits("SKU-####-??"),
    "product": _one_of("Oak Desk", "Floor Lamp", "Jordan Sneakers", "Victoria Sponge", "Cable, 2 m"),
}


@dataclass
class Customers:
    labels: dict[str, str]
    """For each kind of column, in order."""
    rows: list[list[object]]
    separator: str

    def values(self, kind: str) -> set[str]:
        index = list(self.labels).index(kind)
        return {str(row[index]) for row in self.rows}


def customers(seed: int, size: int, locale: str = "") -> Customers:
    chance = random.Random(seed)
    fake = Faker(locale or chance.choice(LOCALES), use_weighting=False)
    fake.seed_instance(seed)
    kinds = chance.choice([["first", "last"], ["name"]])
    kinds += chance.sample(list(PERSONAL)[3:], 6) + chance.sample(list(HARMLESS), 4)
    chance.shuffle(kinds)
    labels = {kind: chance.choice(PERSONAL[kind][0].split()) if kind in PERSONAL else kind for kind in kinds}
    makers = [chance.choice(PERSONAL[kind][1]) if kind in PERSONAL else HARMLESS[kind] for kind in kinds]
    first = chance.choice([1, 1001, 10001])
    rows = [[first + at, *(make(fake, chance) for make in makers)] for at in range(size)]
    return Customers({"id": "id", **labels}, rows, chance.choice(",,,;\t|"))


def save(table: Customers, folder: Path) -> None:
    """As `customers` with each suffix."""
    folder.mkdir(parents=True, exist_ok=True)
    header, chance = list(table.labels.values()), random.Random(len(str(table.rows[0])))
    with open(
        folder / "customers.csv", "w", encoding=chance.choice(["utf-8", "utf-8-sig"]), newline=""
    ) as file:
        quoting, end = chance.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL]), chance.choice(["\n", "\r\n"])
        csv.writer(file, delimiter=table.separator, quoting=quoting, lineterminator=end).writerows(
            [header, *table.rows]
        )
    records, escapes = [dict(zip(header, row, strict=True)) for row in table.rows], chance.random() < 0.5
    (folder / "customers.json").write_text(
        json.dumps(records, indent=chance.choice([None, 2]), ensure_ascii=escapes)
    )
    (folder / "customers.jsonl").write_text(
        "".join(f"{json.dumps(it, ensure_ascii=escapes)}\n" for it in records)
    )
    with closing(sqlite3.connect(folder / "customers.db")) as database, database:
        database.execute(f"CREATE TABLE customers ({', '.join(header)})")
        database.executemany(f"INSERT INTO customers VALUES ({', '.join('?' * len(header))})", table.rows)
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [["Customer list"], [], header, *table.rows[:500]]:
        sheet.append(row)
    book.save(folder / "customers.xlsx")
