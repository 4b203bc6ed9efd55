"""Whole numbers from 1 to 999 in words, as they are written when no noun follows."""

from collections.abc import Callable, Mapping


def spell(number: int, language: str) -> str:
    return _SPELLERS[language](*divmod(number, 100))


def _word(words: str, position: int) -> str:
    return words.split()[position - 1] if position else ""


def _joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))


def _english(hundreds: int, rest: int) -> str:
    small = (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen"
    )
    tens = _word("ten twenty thirty forty fifty sixty seventy eighty ninety", rest // 10)
    low = _word(small, rest) if rest < 20 else _joined("-", tens, _word(small, rest % 10))
    return _joined(" and ", f"{_word(small, hundreds)} hundred" if hundreds else "", low)


def _spanish(hundreds: int, rest: int) -> str:
    small = (
        "uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince "
        "dieciséis diecisiete dieciocho diecinueve veinte veintiuno veintidós veintitrés "
        "veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve"
    )
    tens = _word(
        "diez veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa", rest // 10
    )
    high = (
        "ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos "
        "ochocientos novecientos"
    )
    low = _word(small, rest) if rest < 30 else _joined(" y ", tens, _word(small, rest % 10))
    return "cien" if (hundreds, rest) == (1, 0) else _joined(" ", _word(high, hundreds), low)


def _french(hundreds: int, rest: int) -> str:
    small = (
        "un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize "
        "dix-sept dix-huit dix-neuf"
    )
    # From 60 on, French counts in twenties.
    base = 0 if rest < 20 else rest - rest % (10 if rest < 60 else 20)
    tens = _word("dix vingt trente quarante cinquante soixante - quatre-vingt", base // 10)
    link = " et " if rest - base in (1, 11) and base != 80 else "-"
    low = _joined(link, tens, _word(small, rest - base)) + ("s" if rest == 80 else "")
    if hundreds < 2:
        return _joined(" ", "cent" if hundreds else "", low)
    return f"{_word(small, hundreds)} cent" + (f" {low}" if low else "s")


def _german(hundreds: int, rest: int) -> str:
    small = (
        "ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn "
        "sechzehn siebzehn achtzehn neunzehn"
    )
    tens = _word("zehn zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig", rest // 10)
    low = _word(small, rest) if rest < 20 else _joined("und", _word(small, rest % 10), tens)
    high = f"{_word(small, hundreds)}hundert" if hundreds else ""
    return high + low + ("s" if rest == 1 else "")


def _italian(hundreds: int, rest: int) -> str:
    small = (
        "uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici "
        "quindici sedici diciassette diciotto diciannove"
    )
    tens = _word(
        "dieci venti trenta quaranta cinquanta sessanta settanta ottanta novanta", rest // 10
    )
    low = _word(small, rest if rest < 20 else rest % 10)
    if rest >= 20:
        low = (tens[:-1] if rest % 10 in (1, 8) else tens) + low
    high = (_word(small, hundreds) if hundreds > 1 else "") + ("cento" if hundreds else "")
    word = (high[:-1] if low.startswith("ott") else high) + low
    return word[:-1] + "é" if word.endswith("tre") and word != "tre" else word


_SPELLERS: Mapping[str, Callable[[int, int], str]] = {
    "en": _english,
    "es": _spanish,
    "fr": _french,
    "de": _german,
    "it": _italian,
}
