"""People's text as a stream of forms: words just as they are written, and marks for pauses and sentence ends.

Terms stay whole (C++, AT&T, COVID-19, U.S., new_york), addresses go, and unspaced scripts are cut into words.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import partial

import numpy as np

from advtopics.text.markup import without_markup
from advtopics.text.segments import segments
from advtopics.text.tokens import JOINERS, SOFT_HYPHEN, Memo, Tokens, encode

PAUSE, END = ",", "!"
MARKS = (PAUSE, END)  # forms 0 and 1 of every stream
LONGEST_FORM = 60

# In one pass over UTF-8 bytes, the punctuation that is never inside a term becomes one of the two marks.
_PAUSES, _ENDS = b',;:()[]{}<>"|*=/\\~^`%$', b"!?\n\r"
PUNCTUATION = bytes.maketrans(_PAUSES + _ENDS, b"," * len(_PAUSES) + b"!" * len(_ENDS))

_W = r"[0-9A-Za-z\x80-\U0010ffff]"  # beyond ASCII, only word characters are left by then
FORM = re.compile(
    rf"""
      [\w.+'-]{{0,64}}@[\w.-]+                                                  # an address, which is not kept
    | (?:[a-z0-9-]{{1,63}}\.){{1,5}}(?:com|org|net|edu|gov|co\.uk)(?!{_W})       # nor is a host's name
    | (
        (?:[A-Za-z]\.){{1,5}}[A-Za-z](?!{_W})                                   # U.S
      | (?:[A-Z][A-Za-z]{{1,20}}\.(?:com|NET|Net)|[A-Za-z]{{1,20}}\.js|\.NET)(?!{_W})
      | [A-Za-z]{{1,3}}&[A-Za-z]{{1,2}}(?!{_W})                                 # AT&T
      | (?:[A-Z][A-Za-z]{{0,9}}-\d{{1,3}}|[a-z]{{1,9}}-\d\d?)[A-Za-z]?(?!{_W}|-) # COVID-19
      | (?:[B-HJ-Zb-hj-z]-[A-Za-z]{{2,}}|[Ww]i-[Ff]i)(?!{_W})                    # e-mail
      | [A-Za-z]\#(?!{_W})                                                      # C#
      | \d++(?:\.\d++)++{_W}*+                                                # 2.5, which ends no sentence
      | {_W}++(?:[_']{_W}++)*+(?:\+\+|\+(?!{_W}))?
      | [,!] | \. | --
    )""",
    re.VERBOSE | re.ASCII,
)
ENGLISH_CLITICS = ("'s", "'re", "'ve", "'ll", "'d", "'m")
ELISION = re.compile(
    r"(?:[cdjlmnst]|\w{0,5}qu|[a-z]{1,3}ll|un|quest)'|[CJLMNST]'|D'(?=[a-zà-ÿ])|Qu'|(?:De|Ne|Su|A|Da)ll'"
)


def _character(code: int) -> str:
    """What a character is to the pattern of forms."""
    character = chr(code)
    category = unicodedata.category(character)
    if code < 128 or category[0] in "LMN" or character in JOINERS:
        return "" if 0xFE00 <= code <= 0xFE0F else character  # those only choose an emoji's look
    if character in "。！？…؟।\u2028\u2029":
        return " ! "
    special = {SOFT_HYPHEN: "", "’": "'", "‘": "'", "‐": "-", "‑": "-", "＆": "&", "＋": "+", "＃": "#", "＠": "@"}
    return special.get(character, " " if category[0] in "ZC" else " , ")


CHARACTERS = Memo(_character)


def _without_clitics(form: str) -> str:
    """John's, l'eau and Ankara'nın are John, eau and Ankara. O'Brien and don't stay whole."""
    if form.lower().endswith(ENGLISH_CLITICS):
        return form.rpartition("'")[0]
    if elided := ELISION.match(form):
        return form[elided.end() :]
    name, _, ending = form.partition("'")
    takes_ending = len(name) > 1 and not name[0].islower() and ending.islower() and ending != "t"
    return name if takes_ending and name.isalnum() and name < "\u0370" else form


def chunk_forms(languages: Collection[str], chunk: bytes) -> list[str]:
    """The forms of a stretch of text between spaces."""
    if chunk.isalpha() and len(chunk) <= LONGEST_FORM:
        return [chunk.decode()]
    text = chunk.decode()
    if not text.isascii():
        # Symbols go first, since NFKC would spell some of them out as letters.
        text = unicodedata.normalize("NFKC", text.translate(CHARACTERS)).translate(CHARACTERS)
        text = " ".join(segments(text, languages))
    forms = []
    for form in FORM.findall(text):
        if form == ".":
            forms.append(END)
        elif form in ("", "--") or len(form) > LONGEST_FORM:
            forms.append(PAUSE)
        elif form[1:2] == "." == form[-2] and form[0].isalpha():
            forms.append(form + ".")
        else:
            forms.append(_without_clitics(form) if "'" in form else form)
    return forms


def _marked(text: str) -> bytes:
    marked = (without_markup(text) + " ! ").encode("utf-8", "replace").translate(PUNCTUATION)
    return marked.replace(b",", b" , ").replace(b"!", b" ! ").replace(b". ", b" ! ")


def read_forms(texts: Iterable[str], languages: Collection[str] = ()) -> Tokens:
    """Every text ends in the mark of a sentence's end, so none is empty, and no two words of two texts are adjacent."""
    return encode(map(_marked, texts), partial(chunk_forms, languages), first_words=MARKS)


def follows_an_end(forms: Tokens) -> np.ndarray:
    """Whether each token opens a sentence."""
    return np.roll(forms.ids == MARKS.index(END), 1)
