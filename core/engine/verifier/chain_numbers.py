"""The verifier's own reading of a chain's numbers and units, written apart from the grammars.

Words are compared without case or accents.
"""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction

from core.common.errors import Span

# The words for 0 to 20, then for the tens from 30 to 100, then for 1,000. A slash parts spellings.
_COUNTING = {
    "en": "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty "
    "thirty forty fifty sixty seventy eighty ninety hundred thousand",
    "es": "cero uno/una/un dos tres cuatro cinco seis siete/sete ocho nueve/nove diez/dieci once "
    "doce trece catorce quince - - - - veinte/veinti "
    "treinta cuarenta cincuenta sesenta setenta ochenta noventa cientos/ciento/cien mil",
    "fr": "zero une/un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze "
    "quinze seize - - - vingts/vingt trente quarante cinquante soixante septante - nonante "
    "cents/cent mille",
    "de": "null eins/eine/ein zwei drei vier funf sechs/sech sieben/sieb acht neun zehn elf zwolf "
    "- - - - - - - zwanzig dreissig vierzig funfzig sechzig siebzig achtzig neunzig "
    "hundert tausend",
    "it": "zero uno/una/un due tre quattro cinque sei sette otto nove dieci undici dodici tredici "
    "quattordici quindici sedici diciassette diciotto diciannove venti/vent trenta/trent "
    "quaranta/quarant cinquanta/cinquant sessanta/sessant settanta/settant ottanta/ottant "
    "novanta/novant cento/cent mille/mila",
}
_VALUES = (*range(21), *range(30, 101, 10), 1000)
_IRREGULAR = {"es": {"quinientos": 500}, "fr": {"quatrevingts": 80, "quatrevingt": 80}}
_JOINERS = {"en": "and", "es": "y", "fr": "et", "de": "und"}
_PIECES = {
    language: {
        spelling: value
        for word, value in zip(words.split(), _VALUES, strict=True)
        for spelling in word.split("/")
        if word != "-"
    }
    | _IRREGULAR.get(language, {})
    | ({_JOINERS[language]: 0} if language in _JOINERS else {})
    for language, words in _COUNTING.items()
}
_PIECE = {
    # An Italian ten or hundred drops its vowel only before "uno" and "otto".
    language: re.compile(
        "|".join(
            f"{piece}(?=un|ott)" if language == "it" and piece.endswith("nt") else piece
            for piece in sorted(pieces, key=len, reverse=True)
        ).replace("cento", "cento(?!tt)")
    )
    for language, pieces in _PIECES.items()
}

_IMPLIED = {
    2: "twice|double|doble|duplica(lo)?|doppelte|verdoppe?le|doppio|raddoppia(lo)?"
    "|even|odd|(im)?pai?r|(un)?gerade|(dis)?pari",  # parity is division by 2
    3: "triple|triplo|triplica(lo)?|(ver)?dreifache",
}
_PARTS = {
    2: "half|halve|mitad|moitie|halfte|halbiere|meta|dimezza(lo)?",
    3: "thirds?|tercios?|tiers|drittel|terz[oi]",
    4: "quarters?|fourths?|cuartos?|quarts?|viertel|quart[oi]",
    5: "fifths?|quintos?|cinquiemes?|funftel|quinti",
    6: "sixths?|sextos?|sixiemes?|sechstel|sest[oi]",
    8: "eighths?|octavos?|huitiemes?|achtel|ottav[oi]",
    10: "tenths?|decimos?|dixiemes?|zehntel|decimi",
}
_METRE = "met(er[sn]?|res|ros|ri)"
_GRAM = "gram(s|os|m|mes|mi)"
_LITRE = "lit(er[sn]?|res|ros|ri)"
_UNITS = {
    "millimeters": f"mm|mill?i{_METRE}",
    "centimeters": f"cm|[cz]enti{_METRE}",
    "meters": f"m|{_METRE}",
    "kilometers": f"km|(k|ch)ilo{_METRE}",
    "grams": f"g|{_GRAM}",
    "kilograms": f"kg|(k|ch)ilo{_GRAM}",
    "milliliters": f"ml|mill?i{_LITRE}",
    "liters": f"l|{_LITRE}",
    "seconds": "second(s|es|i)|segundos|sekunden",
    "minutes": "minut(es|os|en|i)",
    "hours": "hours|horas|heures|stunden|ore",
    "days": "days|dias|jours|tagen?|giorni",
    "weeks": "weeks|semanas|semaines|wochen|settimane",
    "months": "months|meses|mois|monaten?|mesi",
    "years": "years|anos|ans|annees|jahren?|anni",
    "percent": r"%|prozent|(per|por|pour)\s*ci?ento?",
}
_ALSO_ARTICLES = 1
_WORD = re.compile(r"\d+|[^\W\d_]+")


def plain(text: str) -> str:
    return unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()


def value_in(language: str, text: str) -> Fraction | None:
    """Read a whole stretch of text as one number."""
    text = plain(text.replace("−", "-"))
    mark = "." if language == "en" else ","
    if re.fullmatch(rf"-?\d+([{mark}]\d+|/0*[1-9]\d*)?", text):
        return Fraction(text.replace(mark, "."))
    if (count := _spelled(language, text)) is not None:
        return Fraction(count)
    *before, last = re.split(r"[\s-]+", text)
    for value, words in _IMPLIED.items():
        if not before and re.fullmatch(words, last):
            return Fraction(value)
    for parts, words in _PARTS.items():
        if re.fullmatch(words, last):
            taken = value_in(language, " ".join(before)) if before else 1
            return None if taken is None else Fraction(taken, parts)
    return None


def numbers_in(language: str, text: str) -> Iterator[Span]:
    """Find every run of digits, and every word that counts to more than one."""
    for word in _WORD.finditer(text):
        if word[0].isdecimal() or (_spelled(language, plain(word[0])) or 0) > _ALSO_ARTICLES:
            yield Span(*word.span())


def names_unit(text: str, unit: str) -> bool:
    return unit in _UNITS and re.fullmatch(_UNITS[unit], plain(text)) is not None


def _spelled(language: str, text: str) -> int | None:
    """Add the pieces from the left; a hundred or a thousand scales those before it."""
    if not _PIECE[language].match(text):
        return None
    pieces = _PIECE[language].findall(re.sub(r"quatre[\s-]v", "quatrev", text))
    if "".join(pieces) != re.sub(r"[\s-]", "", text):
        return None
    thousands = rest = 0
    for value in map(_PIECES[language].__getitem__, pieces):
        if value == 1000:
            thousands, rest = (rest or 1) * value, 0
        else:
            rest = (rest or 1) * value if value == 100 else rest + value
    return thousands + rest
