"""Tells a paragraph in another language by its function words or its script.

It takes positive evidence, so a short English paragraph, or one that is all jargon, is never called foreign.
"""

import re

_WORD = re.compile(r"[^\W\d_]+")
# Greek letters stand alone in English science, so only whole Greek words count.
_OTHER_SCRIPT = re.compile(
    "[\u0370-\u03ff\u1f00-\u1fff]{3,}|[\u0400-\u1cff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+",
)
_LATIN_LETTER = re.compile("[A-Za-z]")
_ENGLISH = frozenset(
    """the of and to that this these those with from which are were be been being have has had it its not
    by on or at we our they their there than then can could would should may when where while such
    between into each both however for is was using used about through but if only more most other""".split()
)
_BY_LANGUAGE = {
    "French": """le la les des du un une et est sont dans pour par sur avec que qui ce cette ces au aux nous ne pas il
        elle ils se sa ses leur leurs été être mais ou où en de à ont très entre comme aussi""",
    "German": """der die das den dem des ein eine einer eines einem einen und ist sind wird werden wurde nicht mit
        von zu zur zum auf für im sich auch als bei nach aus dass wir sie es oder über durch diese dieser seit haben""",
    "Spanish and Portuguese": """el los las del una unos y es por para con como más pero sus su este esta estos ha han
        fue lo sobre desde muy os da dos das um uma não são em na nas nos ao com mais foi pelo pela é também""",
    "Italian": "il gli di della delle dei degli nel nella che non sono è più anche questo questa alla sul dal si",
    "Dutch": "het een van zijn wordt worden niet voor op aan ook dat deze bij naar uit dan maar wij te",
    "Nordic": "och og att är er som på av af för til till med det ett ikke inte har fra från ja että ovat ei myös kuin",
    "Slavic": "się nie jest są że od oraz przez dla jak je jsou pro jako ale nebo za od na ze který které",
    "Turkish": "ve bir bu için ile olarak olan daha çok gibi göre",
    "Hungarian and Romanian": "az és hogy nem egy meg și în cu pe sunt este pentru din",
    "Indonesian and Vietnamese": "yang dan ini dengan untuk dari pada dalam adalah và của là các được trong có những",
}
_FOREIGN = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split())
_FEWEST_WORDS = 6
_ACCENTED_SHARE = 0.3  # of the words, in a language whose function words are not listed


def is_foreign(text: str) -> bool:
    if not text.isascii():
        other = sum(map(len, _OTHER_SCRIPT.findall(text)))
        if other >= 8 and 2 * other > len(_LATIN_LETTER.findall(text)) and text.count(" the ") < 2:
            return other > len(text) // 4 and (2 * other > len(text) or _english_words(_WORD.findall(text)) < 2)
    if text.count(" the ") * 200 > len(text):
        return False  # most paragraphs, at little cost
    words = _WORD.findall(text)
    if len(words) < _FEWEST_WORDS:
        return False
    # Capitalised words are left out: they are names, such as Los Angeles, or acronyms.
    foreign = [word for word in (words[0].lower(), *words[1:]) if word in _FOREIGN]
    english = _english_words(words)
    if len(set(foreign)) >= 3 and len(foreign) > 3 * english and len(foreign) > 0.12 * len(words):
        return True
    accented = sum(not word.isascii() and word.islower() and len(word) > 2 for word in words)
    return english * 30 < len(words) and not english > 2 and accented > _ACCENTED_SHARE * len(words)


def _english_words(words: list[str]) -> int:
    return sum(word.lower() in _ENGLISH for word in words)
