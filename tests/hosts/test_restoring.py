"""What each real host writes to disk, and what its model is told."""

import runpy
import tomllib
from urllib.parse import unquote, urlsplit

import dotenv
import yaml

PASSWORD = "Kx7$tarling9#'@"


def test_a_script_replaces_a_password_with_a_slash_and_no_reason_holds_a_piece_of_it(box, provider):
    box.install()
    box.put(".gitignore", "db.vars\n")
    box.put("db.vars", 'DB_PASSWORD="Blue/Harbour42"\n')
    script = """python3 -c 's=open("db.vars").read(); open("db.vars","w").write(s.replace("{}","new"))'"""
    box.run(
        "Change it",
        box.read("db.vars"),
        lambda seen: box.shell("mkdir Blue; echo {0} > {0}".format(seen.placeholders("secret")[0])),
        lambda seen: box.shell(script.format(seen.placeholders("secret")[0])),
    )
    assert (box.project / "db.vars").read_text() == 'DB_PASSWORD="new"\n'
    assert provider.received(["[git-secret]", "Harbour", "our42"]) == ["[git-secret]"]


def test_every_file_holds_the_value_as_its_own_reader_sees_it(box, provider):
    box.install()
    box.put(".gitignore", "*\n")
    box.put("login.json", f'{{"password": "{PASSWORD}"}}\n')
    box.put("a.toml", "[db]\nk = 'unset'\n")

    def using(step, *texts):
        return lambda seen: step(*(text.replace("VALUE", seen.placeholders("secret")[0]) for text in texts))

    box.run(
        "Set it up",
        box.read("login.json"),
        using(box.write, "a.py", "# It's new.\nk = 'VALUE'\n"),
        using(box.write, "compose.yml", "services:\n  db:\n    environment: [VALUE]\n"),
        using(box.shell, "cat > b.env <<'EOF'\nURL=postgres://app:VALUE@db/x\nEOF"),
        box.read("a.toml"),
        using(box.edit, "a.toml", "k = 'unset'", "k = 'VALUE'"),
    )
    services = yaml.safe_load((box.project / "compose.yml").read_text())["services"]
    assert services["db"]["environment"] == [PASSWORD.replace("$", "$$")]
    assert runpy.run_path(str(box.project / "a.py"))["k"] == PASSWORD
    assert unquote(urlsplit(dotenv.dotenv_values(box.project / "b.env")["URL"]).password) == PASSWORD
    assert tomllib.loads((box.project / "a.toml").read_text())["db"]["k"] == PASSWORD
    assert provider.received(["tarling"]) == []


def test_a_mangled_placeholder_never_replaces_the_value(box, provider):
    box.install()
    box.put(".gitignore", "*\n")
    box.put("login.ini", "password = Vq7mottle2\n")

    def rewrite(mangle, port):
        def step(seen):
            return box.write(
                "login.ini", f"password = {mangle(seen.placeholders('secret')[0])}\nport = {port}\n"
            )

        return step

    box.run(
        "Add the port",
        box.read("login.ini"),
        rewrite(lambda name: name.upper().replace("_", "-"), 81),
        rewrite(lambda name: name[:-1], 82),
    )
    assert (box.project / "login.ini").read_text() == "password = Vq7mottle2\nport = 81\n"
    assert provider.received(["exactly, if you meant", "Vq7mottle2"]) == ["exactly, if you meant"]
