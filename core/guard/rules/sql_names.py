"""Which tables are about people, and which columns are personal."""

import re

from pii.core.policy import Policy
from pii.core.syntax.shell.options import names
from pii.core.syntax.urls import is_listed

_PEOPLE = """user customer client patient employee member contact person people persona subscriber student
    staff lead applicant candidate guest donor driver passenger citizen voter account profile resident teacher
    doctor parent child children buyer borrower cardholder policyholder beneficiary beneficiaries recipient
    attendee participant volunteer worker contractor prospect payroll personnel individual identity identities
    address addresses signup kunde kunden mitarbeiter benutzer cliente clientes usuario usuarios paciente
    utilisateur klant klanten musteri musteriler kullanici kullanicilar"""
_ENDINGS = """data info detail record list master backup bak old new copy archive export raw tmp staging view
    pii history"""
_IDENTIFYING = re.compile(
    r"(?:^|_)(?:ssn|sin|nino|tin|itin|bsn|pesel|dni|nif|cpf|curp|tckn|tc_kimlik|kimlik_no|personnummer|aadhaar|nric"
    r"|social_security|national_(?:id|insurance|number)|codice_fiscale|tax_(?:id|number)|passport|drivers?_licen[sc]e"
    r"|licen[sc]e_plate|iban|(?:bank_account|account|routing|card|cc|nhs|medical_record|insurance)_(?:number|num|no)"
    r"|bank_account|credit_card|pan|cvv|cvc|mrn|dob|date_of_birth|birth_?(?:date|day)|diagnosis|password|passwd"
    r"|(?:totp|otp|mfa)_secret)(?:_|$)"
)
_PERSONAL = re.compile(
    r"^(?:name|ip|street|city|zip|zip_?code|post_?code|postal_code|salary|latitude|longitude)$"
    r"|(?:^|_)(?:(?:first|last|middle|full|given|family|maiden|display|legal|user|customer|patient|contact|employee)_?name"
    r"|[fl]name|surname|forename|e_?mail|phone|telephone|tel|mobile|fax|address|addr|street)(?:_|\d|$)"
)
# These say something about a personal column, and do not hold its value.
_ABOUT = re.compile(
    r"^(?:is|has|num|count)_|_(?:at|on|count|type|status|verified|confirmed|enabled|valid|required|domain|length|"
    r"last_?4|opt_?in|opt_?out|country|format|policy|expires|expiry|notifications?)$"
    r"|(?:address|email|phone|card|passport|account)_id$"
)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[ -]", "_", name).lower()


def is_person_table(table: str, policy: Policy) -> bool:
    if is_listed(table, policy.sql_ignored_tables) or table.lower().startswith(("pg_", "sqlite_")):
        return False
    table = re.sub(r".*/|\.(?:csv|tsv|jsonl?|parquet)\Z", "", table)
    words = [word for word in _snake_case(table).split("_") if word and not re.fullmatch(r"v?\d+", word)]
    while len(words) > 1 and words[-1].removesuffix("s") in names(_ENDINGS):
        words.pop()
    is_about_people = words and {words[-1], words[-1].removesuffix("s")} & names(_PEOPLE)
    return bool(is_about_people) or is_listed(table, policy.sql_extra_tables)


def is_personal(table: str, column: str, policy: Policy) -> bool:
    """Identifying numbers count in any table, and names and contact details in tables about people."""
    spellings = (column, f"{table}.{column}")
    if is_listed(table, policy.sql_ignored_tables) or any(
        is_listed(name, policy.sql_ignored_columns) for name in spellings
    ):
        return False
    if any(is_listed(name, policy.sql_extra_columns) for name in spellings):
        return True
    name = _snake_case(column)
    if _ABOUT.search(name):
        return False
    return bool(_IDENTIFYING.search(name) or (_PERSONAL.search(name) and is_person_table(table, policy)))
