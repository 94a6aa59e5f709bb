"""Grammatical cases of Slavic names, by their endings. Right for most names, not for all."""

from training.text.values.sources import is_latin

_CASES = ("gen", "dat", "acc", "ins", "loc")
# An ending, then what replaces it in each case. `-` stands for any consonant; the first match counts.
_ENDINGS = {
    "pl": """ska skiej skiej ską ską skiej; cka ckiej ckiej cką cką ckiej; ki kiego kiemu kiego kim kim;
        ia ii ii ię ią ii; ka ki ce kę ką ce; ga gi dze gę gą dze; la li li lę lą li; ta ty cie tę tą cie;
        ra ry rze rę rą rze; ja i i ję ją i; a y ie ę ą ie; ek ka kowi ka kiem ku; k ka kowi ka kiem ku;
        eł ła łowi ła łem le; y ego emu ego ym ym; z za zowi za zem zu; r ra rowi ra rem rze;
        j ja jowi ja jem ju; - a owi a em ie""",
    "cs": """á é é ou ou é; ý ého ému ého ým ém; ka ky ce ku kou ce; ie ie ii ii ií ii; a y ě u ou ě;
        ek ka kovi ka kem kovi; el la lovi la lem lovi; š še šovi še šem šovi; í ího ímu ího ím ím;
        - a ovi a em ovi""",
    "sk": "á ej ej ú ou ej; ý ého ému ého ým om; ia ie ii iu iou ii; a y e u ou e; o a ovi a om ovi; - a"
    " ovi a om ovi",
    "hr": "a e i u om i; o a u a om u; ić ića iću ića ićem iću; - a u a om u",
    "ru": """ова овой овой ову овой овой; ева евой евой еву евой евой; ёва ёвой ёвой ёву ёвой ёвой;
        ая ой ой ую ой ой; кий кого кому кого ким ком; ий ия ию ия ием ии; ия ии ии ию ией ии;
        ов ова ову ова овым ове; ев ева еву ева евым еве; ёв ёва ёву ёва ёвым ёве; ин ина ину ина иным ине;
        ич ича ичу ича ичем иче; ка ки ке ку кой ке; га ги ге гу гой ге; ша ши ше шу шей ше; а ы е у ой е;
        я и е ю ей е; й я ю я ем е; ь я ю я ем е; - а у а ом е""",
    "uk": """ька ької ькій ьку ькою ькій; ий ого ому ого им ому; ія ії ії ію ією ії; а и і у ою і;
        я і і ю ею і; о а ові а ом ові; й я ю я єм ю; ь я ю я ем ю; - а у а ом ові""",
}
_RULES = {language: [rule.split() for rule in rules.split(";")] for language, rules in _ENDINGS.items()}
_VOWELS = "aeiouyáéíóúýаеёиоуыэюяіїє"


def inflected(name: str, language: str, case: str, female: bool) -> str:
    if not case or language not in _RULES or is_latin(name) == (language in ("ru", "uk")):
        return name
    return " ".join(_word(word, language, _CASES.index(case), female) for word in name.split(" "))


def _word(word: str, language: str, case: int, female: bool) -> str:
    if len(word) < 3 or not word[-1].islower() or (female and word[-1] not in "aáая"):
        return word
    for ending, *forms in _RULES[language]:
        if word.endswith(ending):
            return word.removesuffix(ending) + forms[case]
        if ending == "-" and word[-1] not in _VOWELS:
            return word + forms[case]
    return word
