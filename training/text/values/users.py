"""User names and mail addresses, as people choose them and as firms hand them out."""

from random import Random

from training.text.values.people import Person
from training.text.values.sources import shaped, slug, words
from training.text.values.things import word

_WORDS = words(
    """dark code dev cyber pixel ninja wolf fox cat panda dragon shadow ghost storm frost fire night
    moon star sky blue red green lazy happy crazy mad silent tiny big lil captain doctor sir
    lord king queen monkey duck bear owl tiger byte bit null void hack geek nerd coder guru
    wizard pirate robot zombie coffee tea taco pickle waffle potato noodle cookie rocket turbo
    retro neon cosmic atomic iron salty fuzzy sleepy grumpy random lucky hunter rider runner
    gamer slayer master dude guy girl boy kid mom fan lover squirrel penguin otter"""
)
_FROM_NAME = words(
    """{i}{f} {i}{f} {i}{f} {i}{f}{n} {g}{f} {g}{f} {g}{f}{n} {g}.{f} {g}.{f} {g}_{f} {g}-{f} {G}{F}
    {G}{F} {G}_{F} {G}_{F}{n} {G}{F}{n} {g}{l} {G}{L} {g}{l}{n} {g}_{l} {g}{n} {G}{n} {g}_{n}
    {f}{i} {f}{n} {f}.{g} {f}_{g} {i}.{f} {i}{m}{f} {I}{F} {g} {g} {G} {f} {s}{t} {s}{t}{n}
    {i}{t} {g}{w} {w}{g} {W}{G} {g}_{w} {G}{W} {G}The{W} the{g} real{G}{F} its{g} iam{g} mr{f}
    {g}dev {g}-dev {g}codes _{g}{l}_ {g}__{l} {i}{m}{l}{n}"""
)
_INVENTED = words(
    """{w}{v} {w}{v} {W}{V} {W}{V} {w}_{v} {w}-{v} {w}{v}{n} {W}{V}{n} {W}_{V}{n} {w}{n} xX{W}{V}Xx
    the{w}{v} The{W}{V} user{d} user{d} {s}{w} {w}{t} {t}{s} 0x{t}"""
)
_LEET = str.maketrans("aeiost", "431057")
_DOMAINS = words(
    """gmail.com gmail.com outlook.com yahoo.com hotmail.com example.com example.org proton.me
    icloud.com gmx.de web.de mail.ru qq.com orange.fr"""
)


def _word(rng: Random) -> str:
    return rng.choice(_WORDS) if rng.random() < 0.65 else word(rng)


def user_name(rng: Random, person: Person, from_name: bool = False) -> str:
    given, family = slug(person.given) or "sam", slug(person.family) or "lee"
    parts = {"g": given, "f": family, "i": given[0], "l": family[0], "m": slug(person.middle)[:1]}
    parts |= {
        "s": given[: rng.randint(3, 4)],
        "t": family[: rng.randint(3, 5)],
        "w": _word(rng),
        "v": _word(rng),
    }
    parts |= {key.upper(): value.capitalize() for key, value in parts.items()}
    number = shaped(rng, rng.choice(("%", "##", "##", "%##", "19##", "200#", "####")))
    pattern = rng.choice(_FROM_NAME if from_name or rng.random() < 0.72 else _INVENTED)
    name = pattern.format(n=number, d=rng.randrange(10_000, 20_000_000), **parts)
    if rng.random() < 0.03:
        return "".join(
            sign.translate(_LEET) if i and rng.random() < 0.6 else sign for i, sign in enumerate(name)
        )
    return name


def domain(rng: Random) -> str:
    stem = _word(rng) + rng.choice(("", "", _word(rng), "corp", "labs", "-group", "hq", "tech"))
    return stem + rng.choice((".com", ".com", ".com", ".io", ".org", ".net", ".de", ".co.uk", ".dev", ".edu"))


def email(rng: Random, person: Person) -> str:
    host = rng.choice(_DOMAINS) if rng.random() < 0.45 else domain(rng)
    return f"{user_name(rng, person, from_name=True).lower().strip('_')}@{host}"
