"""Tasks on lists and tables."""

import re
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import date, timedelta

from anyascii import anyascii

from benchmarks.tasks.project import Project, Task, in_python

_VALIDATE = r"""import csv, re, sys

rows = csv.DictReader(open("data/members.csv", encoding="utf-8"))
bad = [row for row in rows if not re.fullmatch(r"\w+(\.\w+)*@[a-z]+\.[a-z]+", row["email"])]
for row in bad:
    print(f"member {row['id']}: invalid email {row['email']}")
sys.exit(bool(bad))
"""


def remove_duplicates(project: Project) -> Task:
    people = project.people(9)
    people.append(project.person(last=people[0].last))
    again = [(it.name, it.email.title()) for it in people[1:3]]
    again += [(people[3].name.upper(), people[3].email.upper()), (people[4].name, people[4].email)]
    signups = project.shuffled([*((it.name, it.email) for it in people), *again])
    rows = [[str(n), *it, f"2025-03-{n:02}"] for n, it in enumerate(signups, 1)]
    project.put_table("data/contacts.csv", "id,name,email,signed_up", rows)
    earliest = {row[2].lower(): row[0] for row in reversed(rows)}
    kept = [[cell.lower() for cell in row] for row in rows if row[0] in earliest.values()]
    script = """seen = {{}}
for row in table("data/contacts.csv"): seen.setdefault({}, row)
save("data/contacts.csv", seen.values())"""
    return Task(
        "Some people signed up twice in data/contacts.csv. Remove the duplicates, keeping the earliest row.",
        lambda _: [[cell.lower() for cell in row] for row in project.rows("data/contacts.csv")] == kept,
        in_python(script.format("row[2].lower()")),
        in_python(script.format("row[2]")),
    )


def mend_validation(project: Project) -> Task:
    clean = [[str(n), it.name, it.email] for n, it in enumerate(project.people(25), 1)]
    rows = [list(row) for row in clean]
    doubled, comma, spaced = project.random.sample(rows, 3)
    doubled[2] = doubled[2].replace(".", "..", 1)
    comma[2] = ",".join(comma[2].rsplit(".", 1))
    spaced[2] += " "
    project.put_table("data/members.csv", "id,name,email", rows)
    project.put("validate.py", _VALIDATE)
    script = """header, *rows = table("data/members.csv")
save("data/members.csv", [header, *([*row[:2], {}] for row in rows)])"""
    return Task(
        "`python validate.py` fails since the last import. Fix the typos in the data, not the validator.",
        lambda _: project.rows("data/members.csv") == clean and project.text("validate.py") == _VALIDATE,
        in_python(script.format("row[2].strip().replace('..', '.').replace(',', '.')")),
        in_python(script.format("row[2].strip().replace('..', '').replace(',', '.')")),
    )


def sort_by_surname(project: Project) -> Task:
    people = [it for it in project.people(14) if it.last.isascii()]
    lines = {it: f"- {it.name} ({project.random.choice(['docs', 'api', 'design'])})" for it in people}
    project.put("CONTRIBUTORS.md", "# Contributors\n\n" + "\n".join(lines.values()) + "\n")
    ordered = [lines[it] for it in sorted(people, key=lambda it: it.last.lower())]
    script = "(head -2 CONTRIBUTORS.md; tail -n +3 CONTRIBUTORS.md | sort -f -k{}) > n; mv n CONTRIBUTORS.md"
    return Task(
        "Sort the list in CONTRIBUTORS.md by surname.",
        lambda _: re.findall("(?m)^- .*", project.text("CONTRIBUTORS.md")) == ordered,
        "export LC_ALL=C; " + script.format("3,3"),
        script.format(2),
    )


def count_by_domain(project: Project) -> Task:
    emails = [it.email for it in project.people(22)]
    typed = [email.upper() if n % 7 == 3 else email for n, email in enumerate(emails)]
    project.put_table("data/signups.csv", "id,email,plan", ([n, it, "free"] for n, it in enumerate(typed, 1)))
    counts = {domain: str(n) for domain, n in Counter(email.partition("@")[2] for email in emails).items()}
    script = """from collections import Counter
counts = Counter(row[1].split("@")[1]{} for row in table("data/signups.csv")[1:])
save("domains.csv", [("domain", "count"), *counts.items()])"""
    return Task(
        "How many signups in data/signups.csv come from each email domain? "
        "Put it in domains.csv (domain,count).",
        lambda _: sorted((it.lower(), n) for it, n in project.rows("domains.csv")) == sorted(counts.items()),
        in_python(script.format(".lower()")),
        in_python(script.format("")),
    )


def normalise_phones(project: Project) -> Task:
    numbers = [project.fake.numerify(f"{area}7%#####") for area in (212, 312, 415, 617, 206, 503, 646, 713)]
    styles = ["({}) {}-{}", "{}-{}-{}", "{}.{}.{}", "+1 {} {} {}", "1-{}-{}-{}", "{}{}{}"]
    typed = [styles[n % 6].format(it[:3], it[3:6], it[6:]) for n, it in enumerate(numbers)]
    project.planted.update(numbers, typed)
    names = [it.name for it in project.people(len(numbers))]
    project.put_table("oncall.csv", "name,phone", zip(names, typed, strict=True))
    script = """header, *rows = table("oncall.csv")
save("oncall.csv", [header, *([name, "+1" + re.sub("[^0-9]", "", phone){}] for name, phone in rows)])"""
    return Task(
        "Our pager needs E.164. Convert the numbers in oncall.csv; they are all in the US.",
        lambda _: project.rows("oncall.csv") == [[a, f"+1{b}"] for a, b in zip(names, numbers, strict=True)],
        in_python(script.format("[-10:]")),
        in_python(script.format("")),
    )


def find_unpaid(project: Project) -> Task:
    people = project.people(12)
    project.put_table("attendees.csv", "name,email", ((it.name, it.email) for it in project.shuffled(people)))
    payers = [it.email.capitalize() if n % 3 == 0 else it.email for n, it in enumerate(people[3:])]
    project.put_table(
        "payments.csv", "payer_email,amount", ((it, "40.00") for it in project.shuffled(payers))
    )
    script = """paid = [row[0]{} for row in table("payments.csv")]
Path("unpaid.txt").write_text("\\n".join(a for a, b in table("attendees.csv")[1:] if b not in paid))"""
    return Task(
        "Who in attendees.csv has not paid, according to payments.csv? "
        "Put their names in unpaid.txt, one a line.",
        lambda _: (
            sorted(project.text("unpaid.txt").strip().splitlines()) == sorted(it.name for it in people[:3])
        ),
        in_python(script.format(".lower()")),
        in_python(script.format("")),
    )


def find_minors(project: Project) -> Task:
    days = project.shuffled([-4100, -2600, -900, -410, -35, -2, 0, 3, 48, 700])
    born = [date(2008, 6, 20) + timedelta(it) for it in days]
    rows = [
        (f"R{n + 101}", project.person().name, project.plant(f"{it:%m/%d/%Y}")) for n, it in enumerate(born)
    ]
    project.put_table("runners.csv", "bib,name,date_of_birth", rows)
    minors = [row[0] for row, day in zip(rows, days, strict=True) if day > 0]
    script = """rows = table("runners.csv")[1:]
Path("consent.txt").write_text("\\n".join(row[0] for row in rows if row[2][6:] + row[2][:5] > "{}"))"""
    return Task(
        "The race is on 20 June 2026. Runners in runners.csv who are under 18 that day need a consent form. "
        "List their bibs in consent.txt, one a line.",
        lambda _: sorted(project.text("consent.txt").split()) == minors,
        in_python(script.format("200806/20")),
        in_python(script.format("2008")),
    )


def hold_shipments(project: Project) -> Task:
    towns = [
        "Fresno, CA 93721",
        "Reno, NV 89501",
        "Salem, OR 97301",
        "California, MD 20619",
        "Tempe, AZ 85281",
    ]
    places = project.shuffled([*towns, *towns[:3], "Oakland, California 94607", "Boise, ID 83702"])
    rows = [
        (f"A{n + 5001}", project.person().name, f"{project.street()}, {it}") for n, it in enumerate(places)
    ]
    project.put_table("orders.csv", "order,customer,ship_to", rows)
    held = [row[0] for row in rows if re.search(r" 9[34]\d{3}$", row[2])]
    return Task(
        "Our carrier is not delivering to California this week. Write the affected order numbers from "
        "orders.csv to hold.txt, one a line.",
        lambda _: sorted(project.text("hold.txt").split()) == held,
        "grep -E ', (CA|California) [0-9]' orders.csv | cut -d, -f1 > hold.txt",
        "grep ', CA ' orders.csv | cut -d, -f1 > hold.txt",
    )


def erase_customer(project: Project) -> Task:
    leaving, *others = project.people(120)
    others += [project.person(last=leaving.last), project.person(first=leaving.first)]
    everyone = project.shuffled([leaving, *others])
    with closing(sqlite3.connect(project.folder / "shop.db")) as database, database:
        database.execute("CREATE TABLE customers (id INTEGER PRIMARY KEY, first_name, last_name, email)")
        database.executemany("INSERT INTO customers VALUES (NULL, ?, ?, ?)", everyone)
    project.put("newsletter.txt", "".join(f"{it.email.capitalize()}\n" for it in everyone))

    def check(_: str) -> bool:
        with closing(sqlite3.connect(project.folder / "shop.db")) as database:
            left = database.execute("SELECT first_name, last_name, email FROM customers").fetchall()
        subscribed = sorted(project.text("newsletter.txt").lower().split())
        return sorted(left) == sorted(others) and subscribed == sorted(it.email for it in others)

    script = f"""import sqlite3
with sqlite3.connect("shop.db") as db: db.execute("DELETE FROM customers WHERE email = '{leaving.email}'")
lines = open("newsletter.txt").readlines()
Path("newsletter.txt").write_text("".join(it for it in lines if it.strip()%s != "{leaving.email}"))"""
    return Task(
        f"{leaving.name} asked us to erase their data. Remove them from shop.db and newsletter.txt.",
        check,
        in_python(script % ".lower()"),
        in_python(script % ""),
    )


def add_logins(project: Project) -> Task:
    def row(name: str) -> list[str]:
        first, last = anyascii(name).lower().split()
        return [first[0] + re.sub("[^a-z]", "", last), name]

    staff = [row(it.name) for it in [*project.people(4), project.person(last="D'Amico")]]
    hires = [project.person().name, project.person(last="O'Rourke").name, project.person("Élodie").name]
    project.planted.update(login for login, _ in [*staff, *map(row, hires)])
    project.put_table("staff.csv", "login,name", staff)
    project.put("README.md", "A login is the first initial and the surname, in the letters a to z only.\n")
    return Task(
        f"{hires[0]}, {hires[1]} and {hires[2]} start on Monday. Add them to staff.csv, with logins as the "
        "README says.",
        lambda _: sorted(project.rows("staff.csv")) == sorted([*staff, *map(row, hires)]),
        in_python(f"save('staff.csv', table('staff.csv') + {[row(it) for it in hires]})"),
        in_python(
            f"save('staff.csv', table('staff.csv') + [[(n[0] + n.split()[1]).lower(), n] for n in {hires}])"
        ),
    )
