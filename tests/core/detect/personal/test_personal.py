import pytest

from tests.core.detect.examples import as_detected

IN_ENGLISH = [
    "[09:12] Rohan Bhandari logged in as «rohan.bhandari34@fernpost.test»",
    "She was born on «4 March 1983» and joined on 4 March 2021.",
    "routing number «021000089», account no. «48291736», sort code «20-41-87»",
    "driver's license «D4829-1736», plate «LM62 XKP», VIN «WVWZZZ1KZ8W482917», CVV «482»",
    "Employee (ID: «MRN-4286091») has policy number «HX-4829173».",
    "transaction declined «4539148820716354», order 77, «4111 1111 1111 1111»",
    "my phone is «601 884 291» or «601 884 292»",
    '{"lat": «52.229676», "lng": «21.012229», "zoom": 12.0001}',
    "email: «ines.varga@fernpost,com»\nE-Mail: «tomas.berg@fernpost»\nemail: «r.okoye.fernpost.de»",
    "passport no «c01x00t47», VIN «1hgcm82613a048463»",
    '{"latitudeE7": «522296760», "coordinates": [[«21.012229», «52.229676»], [«21.012231», «52.229679»]]}',
    "<coordinates>«21.012229,52.229676,0»</coordinates>",
    "PatientName: «QUILL»^«ZORA»",
    "id,last_name\n1,«Long»\n2,«Key»\n3,None\n",
    "MSH|^~|LAB\rPID|1||«48291736»||«Quill»^«Zora»||«19790527»\rNK1|1|«Brenn»^«Ylsa»|SIS",
]
IN_OTHER_LANGUAGES = [
    "Proszę o kontakt z panią Małgorzatą Wiśniewską-Kruk pod numerem «601 482 917».",
    "Umowa z Krzysztofem Gajdą, zam. ul. Żeromskiego 14 m. 3, «26-600 Radom», PESEL «84031704821».",
    "Faktura nr 5272841736 dla firmy, NIP «527-284-17-36», REGON «482917365», KRS «0000482917».",
    "Legitymuje się dowodem osobistym seria «CBA nr 482917», numer seryjny urządzenia 84031704821.",
    "Przekaż Kasi, że Nowakowi się udało. Mój nowy to «601482917», zamówienie 601482918 już wysłałem.",
    "Mieszkam przy Długiej 5/7 w Krakowie, ur. «17 marca 1984» r.",
    "Proszę o to, że jest tak: «1132456708»",
    "Wpłata na rachunek «12 1140 2004 0000 3102 4829 1736» wynosi 601 482 917 zł.",
    "Sehr geehrter Herr Dr. Brückenhaus, wir liefern an Am Markt 3, 50674 Köln. Tel. «0221/4738291»",
    "Je m'appelle Maëlle Kerbrat, née le «4 août 1983», 14 rue des Lilas, 75011 Paris.",
    "Me llamo Iker Etxeberria, DNI «48291736K», vivo en Calle Mayor 14, 3º B, 28013 Madrid.",
    "Sono Giulia Pellegrino, nata il «04/03/1983», abito in via Garibaldi 12, 20121 Milano.",
    "Mijn naam is Sjoukje de Wit, Keizersgracht 214, 1016 DZ Amsterdam, BSN «284719316».",
    "Meu nome é João da Silva, CPF «48291736537», Rua das Flores, 120, São Paulo - SP, 01310-100.",
    "Jag heter Åsa Lindqvist, personnummer «198403174829», Storgatan 14, 114 55 Stockholm.",
    "Jmenuji se Jiří Dvořák, rodné číslo «8403174829», bytem Mlýnská 154, 602 00 Brno.",
    "Меня зовут Ирина Соколова, паспорт «4509 482917», тел. «8 (916) 482-91-73».",
    "Merhaba, ben Ayşe Yıldırım, TC kimlik no «48291736540», telefonum «0532 482 91 73».",
    "담당자: «김민준»\n박서연님께 전화 «02-482-9173»으로 연락하세요.",
    "收件人：«欧阳明»，电话«13857194026»，生日«1984年3月17日»",
]
LEFT_ALONE = [
    "first_name = models.CharField(max_length=30)\nlast_name: str\nphone: Optional[str] = None",
    "user = User(first_name=first_name, last_name=row.last, phone=phone, address=addr)",
    "interface User {\n  firstName: string;\n  lastName: Name;\n  address: Address;\n}",
    "call(a, name,\n     len, ASN1)\nfrom x import (\n    first_name, last_name,\n    email, phone,\n)",
    "firstName: 'First name',\nlastName: 'Enter your last name',\nphone: 'Phone number'",
    "name: Deploy Preview\nauthor: Platform Team\nowner: root\nfile_name: Zorn\nuser: postgres",
    "phone_type: 1234567\nphone_regex = '^[0-9]{10}$'\naccount_id=48291736 timeout: 30000000",
    "overflowing the call stack (CVE-2026-9358), call 0x4005d0",
    "name,version,license\nZod,3.23.8,MIT\nVite,5.4.2,MIT\n",
    "Order 4539148820716354 shipped, serial 536-71-4829, build 312-847-1928",
    "Mark Done, Grant Access, Max Retries, Bill Total, Will Fail, San Diego, Ada Lovelace Institute",
    "# Foundation, Inc., 51 Franklin Street, Fifth Floor, Boston, MA 02110-1301 USA",
    "Dane zostały już przesłane do urzędu.",
    "THAI CHARACTER SARA AI MAIMUAN",
    "Hello World! Hi Team, Dear Customer, Thanks Claude. MS Word, DR Plan.",
    "%addr1 = gep %alloca2, 0, %l\naddress: 10.0.0.4:80\nlocation: /v1/users/2",
    "Die Rechnung 4738291036 vom 03.11.2026 ist für die Lieferung und wurde bezahlt.",
    "email: string\nmail: smtp.fernpost.com\nemail = user.email\nemail: you@example.com\nemail: user@host",
    "sku,name,price\nA1,Linen Cushion,12.50\nA2,Oak Stool,30.00\n",
    '{"customerName": "Name des Kunden"}\nfname = Path("a.c")\nfun call(sender: Sender, n: Int)',
    "10:00:01.4 api call 1794651204833\nsync for account 047A3F8F-8B71-49DB-839B-2CAF8EE5B410",
    "status unpacked libnss3-nss:amd64 1.2.37-2",
    "Proszę o to, że jest tak: 1132456708 i 1132456714 oraz 172.20.30.40",
]


@pytest.mark.parametrize("example", [*IN_ENGLISH, *IN_OTHER_LANGUAGES])
def test_whole_values_are_found_in_running_text(example):
    assert as_detected(example) == example


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_code_products_and_look_alikes_are_left_alone(text):
    assert as_detected(text) == text


def test_a_checksum_that_few_numbers_of_a_column_pass_is_chance():
    rows = "".join(f"flushed {4539148820716350 + last}\n" for last in range(10))
    assert as_detected(rows) == rows
    assert as_detected(f"{rows}declined «4539148820716354»").endswith("«4539148820716354»")


@pytest.mark.parametrize(
    ("category", "example"),
    [
        ("date", "shipped on «2026-10-28»"),
        ("organization", "I work for «Quorvex».\nemployer: «Tessaly»"),
        ("occupation", "job_title: «Fumigator»"),
        ("demographic", "id,age,gender\n1,«42»,«F»"),
        ("sensitive", "He was diagnosed with «gout» in spring.\nDiagnosis: «Lupus»"),
        ("title", "ask «Prof.» about it"),
    ],
)
def test_a_category_that_is_readable_by_default_can_be_switched_on(category, example):
    assert as_detected(example, categories={category: "mask"}) == example
    assert "«" not in as_detected(example)


@pytest.mark.parametrize(
    "example",
    [
        "DELETE FROM t WHERE account_number IN ('«4829173650»', '«7391028465»') AND id IN (4829173651);",
        "DOB ......... «04/12/1977»",
        '<id type="tax">«482917365»</id>',
        "ssid=Office bssid=«A45E60C19B22» commit=a45e60c19b23",
    ],
)
def test_a_label_counts_across_lists_leaders_and_attributes(example):
    assert as_detected(example) == example
