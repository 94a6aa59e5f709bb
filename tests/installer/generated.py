"""Settings files as people and programs write them."""

import json

from hypothesis import strategies as st

from tests.installer.machine import THEIR_HOOK

_WORDS = st.text(st.sampled_from('ab ,]}[{/*#="\\é🙂\u2028'), max_size=6)
_SCALARS = st.one_of(_WORDS.map(json.dumps), st.sampled_from(["1.50", "1e+5", "-0", "true", "null", '"é"']))
_GAPS = ["", "", " ", "\n", "\n  ", "\n\t", "\n\n    "]
_COMMENTS = ["/* a, ] */", ' // "b" } \n', "\n  // c\n  ", "/* d\n*/ "]
_URLS = st.sampled_from(['"https://llm.example.com/v1"', '"http:\\/\\/127.0.0.1:9"', '""', "null"])


@st.composite
def json_files(draw, comments):
    gap = st.sampled_from(_GAPS + _COMMENTS * comments)

    def container(brackets, members):
        members = draw(st.permutations(members))
        last_comma = "," + draw(gap) if comments and members and draw(st.booleans()) else ""
        inner = ",".join(draw(gap) + member + draw(gap) for member in members) or draw(gap)
        return brackets[0] + inner + last_comma + brackets[1]

    def table(**members):
        kept = [name for name in members if draw(st.booleans())]
        return container("{}", [f'"{name}"{draw(gap)}:{draw(gap)}{members[name]()}' for name in kept])

    def listing(item):
        return lambda: container("[]", [item] * draw(st.integers(0, 2)))

    def scalar():
        return draw(_SCALARS)

    hooks = listing(json.dumps(THEIR_HOOK))
    root = table(
        model=scalar,
        enabled_providers=listing('"anthropic"'),
        env=lambda: table(EDITOR=scalar, ANTHROPIC_BASE_URL=lambda: draw(_URLS)),
        hooks=lambda: table(SessionStart=hooks, PreToolUse=hooks, Notification=hooks),
    )
    return _encoded(draw, draw(gap) + draw(st.sampled_from([root] * 9 + [""])) + draw(gap))


_TOP = [
    'model = "gpt"  # the usual',
    "  openai_base_url='https://llm.example.com/v1'\t# ours",
    'notes = """\n[not.a.table]\nopenai_base_url = "no"\n# kept\n"""',
    'notify = [\n  ["a"], # one\n  "]",\n]',
    "tui.theme = 'dark'",
    '"a = b" = 2027-01-01',
]
_PROVIDERS = [
    ('[model_providers.own]\nname = "Own"\nbase_url = "https://own.example.com/v1" # there', ""),
    (
        "[ model_providers . 'own' ] # mine\nsupports_websockets = true\n\n[model_providers.own.query]",
        "",
    ),
    ("[model_providers.own.http_headers]\nX = '}'", ""),
    ('[model_providers]\nown = { n = 1, base_url = "https://own.example.com", x = { y = "}" } }', ""),
    ("", 'model_providers.own.base_url = "https://own.example.com"'),
    ("", "model_providers = {own={name='Own'}}"),
]
_HOOKS = [
    ('[hooks.state."other:stop:0:0"]\ntrusted_hash = "sha256:0"', ""),
    ("[hooks.state]", ""),
    ('[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"', ""),
    ("", "hooks = { state = {} }"),
    ("", "hooks.state.other.enabled = true"),
]
_TABLES = ["[a.one]\nx = 1", "[b]", "[a.two]\ny = 2", "[[list]]\nz = 1", "[[list]]\nz = 2"]


@st.composite
def toml_files(draw):
    top = draw(st.lists(st.sampled_from(_TOP), unique=True))
    tables = draw(st.lists(st.sampled_from(_TABLES), unique=True))
    for choices, selector in ((_PROVIDERS, ['model_provider = "own"']), (_HOOKS, [])):
        if draw(st.booleans()):
            table, dotted = draw(st.sampled_from(choices))
            top, tables = [*top, dotted, *selector], [*tables, table]
    gap = st.sampled_from(["\n", "\n", "\n\n", "\n# a note [x]\n", "\n \n\n"])
    parts = [*draw(st.permutations(top)), *draw(st.permutations(tables))]
    text = draw(st.sampled_from(["", "#:schema x\n", "\n"])) + "".join(part + draw(gap) for part in parts)
    return _encoded(draw, text.removesuffix("\n" * draw(st.booleans())))


def _encoded(draw, text):
    text = text.replace("\n", draw(st.sampled_from(["\n", "\n", "\r\n"])))
    return text.encode(draw(st.sampled_from(["utf-8", "utf-8", "utf-8-sig"])))
