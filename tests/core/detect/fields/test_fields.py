"""The names here are in no word list, so only the structure can give them away."""

import pytest
from hypothesis import given, strategies

from pii.core.detect.document import Document
from tests.core.detect.examples import as_detected

FORMATS = {
    "csv": "id,first_name,surname,plan\n1,«Zorvath»,«Quill»,gold\n2,«Ylsa»,«O'Brenn»,free\n",
    "csv with quotes": 'id,"Full Name",note\n1,"«Quill, Zorvath»","two\nlines"\n2,"«Ylsa Brenn»",\n',
    "csv with spaces": "id, last name, plan\n1, «Zorvath», gold\n",
    "csv after a title": "Export,May\n,\n\nid,last_name\n1,«Zorvath»\n,\n\n2,«Ylsa»\n",
    "csv with odd columns": "last_name,2026,R&D: share\n«Zorvath»,4,5\n",
    "csv with markup": "id,surname\n1,<b>«Zorvath»</b>\n2,**«Ylsa»**\n3,«Anso»\0x\n",
    "csv with labels as values": "surname,kind,boss\n«Ylsa»,customer,manager\n«Zorvath»,guest,owner\n",
    "csv cut short": "id,phone,last_name,plan\n1,«6018842»,«Zorvath»,gold\n2,«6018843»,«Yls»",
    "csv with an index": ",last_name,total\n0,«Zorvath»,4.5\n",
    "csv of one column": "last_name\n«Zorvath»\n«Ylsa»\n",
    "csv with names beside phones": "name,mobile\n«Zorvath Quill»,«601 884 291»\n«Ylsa»,«601 884 292»\n",
    "two csv files": "id,last_name\n1,«Zorvath»\nemail,plan,dob\nnone,gold,«1984-03-17»\n",
    "semicolons": "Lp;Imię;Nazwisko;Miasto;Kwota\n1;«Zorvath»;«Quill»;«Radom»;12,50\n",
    "tsv": "id\tlast_name\tplan\n1\t«Zorvath»\tgold\n2\t«Ylsa»\tfree\n",
    "psql": " id | last_name\n----+-----------\n  1 | «Zorvath»\n  2 | «Ylsa»\n(2 rows)\n",
    "psql of one column": " last_name\n-----------\n «Zorvath»\n «Ylsa»\n(2 rows)\n",
    "mysql": "+----+---------+\n| id | surname |\n+----+---------+\n|  1 | «Zorvath» |\n+----+---------+\n",
    "mysql vertical": "*** 1. row ***\n       id: 1\nlast_name: «Zorvath»\n",
    "markdown": "| **Surname** | Plan |\n|:--|--:|\n| «Zorvath» | gold |\n",
    "markdown of pairs": "| Field | Value |\n|---|---|\n| Surname | «Zorvath» |\n| Passport | «X4829173» |\n",
    "box drawing": "┌──┬───────┐\n│id│surname│\n├──┼───────┤\n│1 │«Zorvath»│\n└──┴───────┘\n",
    "pandas": "   id first_name last_name  total\n0   1    «Zorvath»     «Quill»    4.5\n",
    "sqlite columns": "id  last_name  plan\n--  ---------  ----\n1   «Zorvath»    gold\n",
    "json": '{"lastName":"«Zorvath»","phone":«6018842917»,"zip":"«02139»","plan":"gold"}',
    "json lists": '{"phones": ["«6018842»", "«6018843»"], "tags": ["Zorn"]}',
    "json cut short": 'an": "gold",\n  "family_name": "«Zorv»',
    "json nested name": '{"name": {"first": "«Zorvath»", "last": "«Quill»"}, "email": "«zq@fernpost.test»"}',
    "json address": '{"address": {"line1": "«4 Quill Yard»", "city": "«Radom»", "postal_code": "«26-600»"}}',
    "json rows": '{"columns": ["id", "surname"], "data": [[1, "«Zorvath»"], [2, "«Ylsa»"]]}',
    "json rows in camel case": '{"columns": ["id", "lastName"], "data": [[1, "«Zorvath»"]]}',
    "json rows with a column in capitals": '{"columns": ["id", "DOB"], "data": [[1, "«1984-03-17»"]]}',
    "json in json in json": r'{"a": "{\"b\": \"{\\\"surname\\\": \\\"«Zorvath»\\\"}\"}"}',
    "csv in json": r'{"stdout": "id,surname\n1,«Zorvath»\n2,«Ylsa»\n"}',
    "yaml": "people:\n  - surname: «Zorvath»  # seen\n    phones:\n      - «601 884 291»\n",
    "yaml block": "home_address: |\n  «4 Quill Yard»\n  «Radom»\nplan: gold\n",
    "yaml flow": "- {surname: «Zorvath», plan: gold}\n",
    "toml": "[owner]\nlast_name = '«Zorvath»'\ndob = «1984-03-17»\n",
    "ini": "[owner]\nfull name = «Zorvath Quill»\nfax=«6018842»\n",
    "env": 'export OWNER_FULL_NAME="«Zorvath Quill»"\nSUPPORT_PHONE=«6018842917»\nAPP_NAME=Zorn\n',
    "logfmt": 'level=info last_name=«Zorvath» full_name="«Ylsa Brenn»" plan=gold\n',
    "query": "GET /find?surname=«Zorvath»&full_name=«Ylsa%20Brenn»&given_name=«Anso+Brin»&page=2 HTTP/1.1",
    "xml": '<p:Person dob="«1984-03-17»"><p:Surname>«Zorvath»</p:Surname><plan>gold</plan></p:Person>',
    "xml with named fields": '<row><field name="surname"><![CDATA[«Zorvath»]]></field></row>',
    "html table": "<tr><th>Id</th><th>Surname</th></tr><tr><td>1</td><td><b>«Zorvath»</b></td></tr>",
    "html input": '<input name="last_name" value="«Zorvath»">',
    "insert": "INSERT INTO `p` (`surname`, `at`) VALUES\n('«O''Brenn»', now()),\n('«Ylsa»', NULL);",
    "insert after create": "CREATE TABLE p (surname char(9));\nINSERT INTO p VALUES ('«Zorvath»');",
    "update": "UPDATE people SET surname = '«Zorvath»' WHERE phone='«6018842»';",
    "copy": "COPY public.p (id, surname) FROM stdin;\n1\t«Zorvath»\n2\t«Ylsa»\n\\.\n",
    "python repr": "Person(surname='«Zorvath»', dob=datetime.date(«1984, 3, 17»), plan='gold')",
    "java repr": "Person{surname=«Zorvath», fullName=«Ylsa Brenn», plan=gold}",
    "ruby and php": "{:surname=>\"«Zorvath»\"} ['last_name' => '«Ylsa»']",
    "headers": "X-Customer-Phone: «6018842»\nFrom: «Zorvath Quill» <«zq@fernpost.test»>\n",
    "vcard": "BEGIN:VCARD\nN:«Quill»;«Zorvath»;;;\nFN:«Zorvath Quill»\nTEL;TYPE=CELL:«6018842»\nEND:VCARD\n",
    "form on one line": "Surname: «Zorvath» Phone: «6018842» Plan: gold",
    "form in markdown": "- **Last name:** «Zorvath»\n- **Plan**: gold\n",
    "typed json": '{"surname":{"S":"«Quill»"},"zip":{"integerValue":"«97401»"},"plan":{"S":"Zorn"}}',
    "named and typed json": '[{"key":"user.surname","value":{"stringValue":"«Quill»"}}]',
    "json with a system": '{"system":"phone","use":"home","value":"«6018842917»"}',
    "json point": '{"type":"Point","coordinates":[«-0.148293»,«51.482917»]}',
    "html input with a type": '<input name="last_name" id="f2" value="«Zorvath»"><input value="Zorn">',
    "strings in turn": '["first_name", "«Ylsa»", "last_name", "«Quill»", "plan", "gold"]',
    "strings that are all headings": '["First Name", "Zorn"] + ["last_name", "plan", "DESC"]',
    "redis": "HGETALL p\nlast_name\n«Zorvath»\nphone\n«6018842917»\nplan\ngold",
    "redis with numbers": '1) "last_name"\n2) "«Zorvath»"\n3) "plan"\n4) "gold"',
    "setter": 'p.setLastName("«Zorvath»"); p.setName("Zorn"); props.put("db.password", "«tulips77»");',
    "browser test": "page.getByLabel('Last name').fill('«Zorvath»')",
    "comparisons": """p.last_name == "«Quill»"; expect(p.lastName).toBe('«Ylsa»'); surname LIKE '%«Anso»%'""",
    "assertion": 'assertEquals("«Zorvath»", p.getLastName());',
    "edn": '{:last-name "«Zorvath»" :plan "Zorn"}',
    "php dump": '  ["last_name"]=>\n  string(7) "«Zorvath»"\n  [surname] => «Quill»\n',
    "php serialised": 'a:1:{s:9:"last_name";s:7:"«Zorvath»";}',
    "form data": 'Content-Disposition: form-data; name="last_name"\n\n«Zorvath»\n--x--',
    "yaml value first": "- value: «Zorvath»\n  name: SURNAME\n- value: Zorn\n  name: PLAN\n",
    "yaml value below": "last_name:\n  value: «Zorvath»\n",
    "frame as a dict": "{'last_name': {0: '«Zorvath»', 1: '«Ylsa»'}, 'plan': {0: 'Zorn'}}",
    "frame of short cells": "  first_name last_name plan\n0       «Ylsa»     «Quill» gold\n",
    "polars": "│ surname ┆ plan │\n╞═════════╪══════╡\n│ «Zorvath» ┆ gold │\n",
    "bound values": "[SQL: INSERT INTO p (surname, plan) VALUES (?, ?)]\n[parameters: ('«Quill»', 'Zorn')]",
    "broken constraint": "DETAIL:  Key (last_name, plan)=(«Zorvath», Zorn) already exists.",
    "abbreviated columns": "LAST_NM,CUST_PH,ACCT_NBR,PLAN\n«ZORVATH»,«6018842917»,«00482917364»,ZORN\n",
    "a word beside a surname": "id,given,surname\n1,«Rain»,«Quill»\n",
    "json parent": '{"passport": {"number": "«K4091726»", "pages": 32}, "order": {"number": "K4091727"}}',
    "json parent of a list": '{"phones": [{"type": "a", "value": "«6018842»"}, {"value": "«6018843»"}]}',
    "yaml parent": "passport:\n  country: NZ\n  number: «K4091726»\norder:\n  number: K4091727\n",
    "xml parent": "<passport><number>«K4091726»</number></passport><number>K4091727</number>",
    "php parent": "'passport' => ['number' => '«K4091726»'], 'order' => ['number' => 'K4091727']",
    "repr parent": "Passport(number='«K4091726»') Order(number='K4091727')",
    "xml parent with a type": '<Phone type="home"><Number>«6018842»</Number></Phone>',
    "ini parent": "[passport]\nnumber = «K4091726»\n[order]\nnumber = K4091727\n",
    "number beside its type": '{"type": "MOBILE", "number": "«6018842917»"}',
    "value on the next line": 'surname:\n  «Zorvath»\nlastName =\n  "«Quill»";\n',
    "column after a banner": "Output:\nssn\n«830890687»\n«526370488»\nexit 0\n",
    "series": "0    «830890687»\n1    «526370488»\nName: ssn, dtype: str\n",
    "transposed frame": "id     10  11\nphone  «6018842»  «6018843»\ntotal  6018844  6018845\n",
    "transposed names": "first_name  «Zorvath»  «Ylsa»\nlast_name   «Quill»    «Brenn»\nplan  gold  free\n",
    "wrapped frame": "   id    phone  \\\n0   1  «6018842»\n",
    "insert after quoted create": """CREATE TABLE "p" ("ssn" text);\nINSERT INTO p VALUES('«830890687»');""",
    "head and tail": "id,phone,ssn\n1,«6018842»,«830890687»\n--\n==\n9 lines\n9,«6018843»,«526370488»\n",
    "hl7": "MSH|^~|LAB||ADT^A01\nNK1|1||SIS|«4 QUILL YARD^^DAYTON»|«6018842917»\n",
    "hl7 in json": r'{"message": "MSH|^~|LAB\rNK1|1|«Quill»^«Zora»", "n": 1}',
    "x12": "ST*837*0021~N3*«4 QUILL YARD»~DMG*D8*«19790527»*F~",
    "translations": "password=Iphasiwedi\nsurname=Isibongo\nemail=Imeyili\nphone=Ucingo\n",
    "words for numbers": "surname: «Zorvath»\nphone: Brak\nfax: Nincs\ntel: «6018842»\ndob: «1984-03-17»\n",
    "mail header": "To: =?iso-8859-1?Q?«Z=F6rvath_Quill»?= <«zq@fernpost.test»>",
    "mail body": f"{'so ' * 20}write to «ines.va»=\n«rga@fernpost.test»\nSurname: «Z=C3=B6rvath»",
    "settings after a mail": "Content-Transfer-Encoding: quoted-printable\nEMPTY=\nPASS=«D0nkey»",
    "tuple without a header": "[(7, '«Zorvath Quill»', '«zquill@fernpost.test»', 'gold')]",
}
GUTTERS = {
    "none": "{line}",
    "read": "{number:>6}\t{line}",
    "unpadded read": "{number}\t{line}",
    "arrow": "{number:>4}→{line}",
    "colon": "{number}: {line}",
    "grep": "data/people.csv:{number}:{line}",
    "grep without numbers": "data/people.txt:{line}",
    "crlf": "{line}\r",
}


@pytest.mark.parametrize("gutter", GUTTERS)
@pytest.mark.parametrize("name", FORMATS)
def test_a_label_gives_its_value_away_in_any_format_and_behind_any_gutter(name, gutter):
    lines = FORMATS[name].splitlines()
    example = "\n".join(GUTTERS[gutter].format(number=n, line=line) for n, line in enumerate(lines, 1))
    assert as_detected(example) == example


def test_a_table_is_read_inside_a_diff():
    example = "--- a/p.csv\n+++ b/p.csv\n@@ -1,2 +1,2 @@\n surname,plan\n-«Zorvath»,gold\n+«Ylsa»,gold\n"
    assert as_detected(example) == example


def test_a_field_says_whether_it_is_quoted_and_whether_it_is_a_cell():
    document = Document('a: "x"\nb: y\nid,surname\n1,z\n')
    found = [(f.label, document.text[f.start : f.end], f.quoted, f.cell) for f in document.fields]
    assert found == [
        ("a", "x", True, False),
        ("b", "y", False, False),
        ("id", "1", False, True),
        ("surname", "z", False, True),
    ]


PIECES = [
    *"\"'\\\n\t,;|:=<>[](){} -\r\0",
    "name",
    "surname",
    "1",
    "</",
    "\\n",
    "%40",
    "INTO t VALUES",
    "@@ \n",
    "é",
    "password",
    "|\n ",
    "<<E\n",
    '"""',
    "PID|",
]


@given(strategies.lists(strategies.sampled_from(PIECES), max_size=40).map("".join))
def test_fields_are_in_order_within_the_text_and_never_empty(text):
    document = Document(text)
    assert all(0 <= field.start < field.end <= len(document.text) for field in document.fields)
    assert document.fields == sorted(document.fields, key=lambda field: field.start)
