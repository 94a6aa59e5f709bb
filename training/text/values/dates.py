"""Dates as they are written in many languages."""

from datetime import date, timedelta
from random import Random

_MONTHS = {
    "en": "January February March April May June July August September October November December",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
    "da": "januar februar marts april maj juni juli august september oktober november december",
    "sv": "januari februari mars april maj juni juli augusti september oktober november december",
    "pl": "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada"
    " grudnia",
    "cs": "ledna února března dubna května června července srpna září října listopadu prosince",
    "hr": "siječnja veljače ožujka travnja svibnja lipnja srpnja kolovoza rujna listopada studenoga prosinca",
    "ru": "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "uk": "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня",
    "tr": "Ocak Şubat Mart Nisan Mayıs Haziran Temmuz Ağustos Eylül Ekim Kasım Aralık",
    "id": "Januari Februari Maret April Mei Juni Juli Agustus September Oktober November Desember",
    "ar": "يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر",
    "hi": "जनवरी फ़रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर अक्टूबर नवंबर दिसंबर",
}
_WORDED = {
    "en": "{M} {d}, {y}|{M} {d}, {y}|{d} {M} {y}|{b} {d}, {y}|{d} {b} {y}|{M} {th}|{th} of {M} {y}"
    "|{M} {th}, {y}"
    "|{b} {d}|{dd}-{b}-{y}|{m}/{d}/{y}|{mm}/{dd}/{y}|{m}/{d}/{yy}",
    **dict.fromkeys(("de", "da", "cs", "hr"), "{d}. {M} {y}|{d}. {M}"),
    **dict.fromkeys(("es", "pt"), "{d} de {M} de {y}|{d} de {M}"),
    **dict.fromkeys(("zh", "ja"), "{y}年{m}月{d}日|{m}月{d}日|{y}/{mm}/{dd}"),
    "ko": "{y}년 {m}월 {d}일|{m}월 {d}일|{y}.{mm}.{dd}",
    "vi": "{d} tháng {m} năm {y}",
    "hu": "{y}. {mm}. {dd}.",
}
_NUMERIC = (
    "{y}-{mm}-{dd}",
    "{y}-{mm}-{dd}",
    "{dd}/{mm}/{y}",
    "{dd}.{mm}.{y}",
    "{d}.{m}.{y}",
    "{dd}-{mm}-{y}",
)


def day(rng: Random) -> date:
    return date(2027, 12, 31) - timedelta(rng.randrange(rng.choice((2_000, 10_000, 30_000))))


def written_date(rng: Random, language: str) -> str:
    when = day(rng)
    worded = _WORDED.get(language, "{d} {M} {y}|{d} {M}" if language in _MONTHS else "")
    form = rng.choice(worded.split("|") if worded and rng.random() < 0.62 else _NUMERIC)
    month = _MONTHS.get(language, _MONTHS["en"]).split()[when.month - 1]
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(when.day % 20 if when.day < 30 else when.day - 30, "th")
    padded = {"dd": f"{when:%d}", "mm": f"{when:%m}", "yy": f"{when:%y}", "th": f"{when.day}{suffix}"}
    return form.format(d=when.day, m=when.month, y=when.year, M=month, b=month[:3], **padded)
