"""Parts of a table, and source code after it, in the real hosts."""

import pytest

from pii.installer.verify.script import say

COLUMNS = ("phone", "dob", "ssn", "password")
WORDS = ("marzipan", "cobalt", "velvet", "harbour", "juniper", "saffron")
ROWS = [
    (f"21238{at}3636", f"195{at}-07-17", f"45311{at}076", word, f"plan{at}") for at, word in enumerate(WORDS)
]
CODE = 'package org.petclinic;\n\nclass Elif {\n  int most = 2147483647;\n  String name = "Lang";\n}\n'


@pytest.mark.parametrize(
    "setup",
    [
        *("claude-code", "claude-code --no-gateway", "codex", "codex direct-tools", "codex --no-gateway"),
        *("opencode", "opencode chat", "opencode gemini", "pi"),
    ],
)
def test_views_hide_personal_columns_and_known_words_spoil_no_code(sandbox, provider, setup):
    host, *rest = setup.split()
    box = sandbox(host, *(word for word in rest if word[0] != "-"))
    lines = [f"{','.join(COLUMNS)},plan", *map(",".join, ROWS)]
    box.put("data/people.csv", "\n".join(lines) + "\n")
    box.put("names.csv", "first_name,phone\nElif,2147483647\nLang,6467021958\n")
    box.put("compose.yml", "POSTGRES_PASSWORD: petclinic\n")
    box.put("src/petclinic/Old.java", CODE)
    box.put("client", f"echo '{ROWS[5][2]}|{ROWS[5][3]}'\n")
    box.commit()
    box.install(*(word for word in rest if word[0] == "-"))

    box.run(
        "Look at the data.",
        box.shell("tail -n 2 data/people.csv | head -n 1"),
        box.shell("(cd data && sed -n 2,3p people.csv | cut -d, -f1,4,5)"),
        box.shell("grep -rn plan2 data"),
        box.shell("awk -F, 'NR == 5 {print $3, $2, $5}' data/people.csv; exit 1"),
        box.shell("sh client 'select ssn, password from people'"),
        box.shell("cat names.csv"),
        box.shell("cat compose.yml"),
        box.shell("cat src/petclinic/Old.java"),
        box.write("src/petclinic/New.java", CODE),
        say("Done."),
    )

    assert provider.received(value for row in ROWS for value in row[:4]) == []
    assert provider.received(row[4] for row in ROWS) == [row[4] for row in ROWS[:5]]
    assert not provider.received(["6467021958", "PASSWORD: petclinic"])
    assert all(map(provider.turns[-2].holds, CODE.split("\n")))
    assert (box.project / "src/petclinic/New.java").read_text() == CODE
