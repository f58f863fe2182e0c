"""Taking out of a text what is not language: tags, entities, links and TeX's commands."""

import html
import re

# Some feeds lose an entity's ampersand, or put a space in its place.
NUMERIC_ENTITY = re.compile(r"#\d{2,4};")
BARE_ENTITY = re.compile(r" ?(?<![&\w])(#\d{2,4});|(?<![&\w])(quot|amp|lt|gt|nbsp);")
ENTITY = re.compile(r"&#?\w{2,12};")
HIDDEN = re.compile(
    r"<(script|style)\b[^<>]*>[^<]*(?:<(?!/?\1)[^<]*)*</\1\s*>|<!--(?:[^-<]|-(?!->)|<(?!!--))*+-->", re.I
)
BLOCK_TAG = re.compile(r"</?(?:p|br|div|li|tr|td|h[1-6]|blockquote|hr)\b[^<>]*>", re.IGNORECASE)
# Words between < and > are a tag only if they are a name alone or have an attribute, so "a <b and c> d" stays.
TAG = re.compile(r"</?[A-Za-z][\w:-]*(?:\s*/?|\s[^<>=]*=[^<>]*)>|<[!?][A-Za-z][^<>]*>")
FORUM_TAG = re.compile(r"\[/?(?:b|i|u|url|img|quote|code|color|size|font|list)(?:=[^\[\]]*)?\]", re.IGNORECASE)
LINK = re.compile(r"(?:https?|ftp)://[!-~]*|www\.[!-~]+", re.IGNORECASE)
PATH = re.compile(r"\.(?:com|org|net|edu|gov|io|ly|co|be|me|gl|uk|de|fr)/[!-~]*")
TEX = re.compile(r"\$[^$\s\d][^$\n\\]{0,80}\\[^$\n]{1,200}\$|\$\\[^$\n]{1,200}\$|\\[a-zA-Z]+(?=\{)")
MARKDOWN_TARGET = re.compile(r"\]\([^()\s]*[./#][^()\s]*\)")
# Before a small letter, an escape may be part of a path or of TeX, unless the text has a sure one elsewhere.
SURE_ESCAPE = re.compile(r"\\[nt](?![a-z])|[.!?,]\\n")
ESCAPE = re.compile(r"\\[nrt]")


def without_markup(text: str) -> str:
    """Each pattern runs only on a text that has its mark, which most texts lack."""
    if ";" in text:
        if _has_bare_entity(text):
            text = BARE_ENTITY.sub(r"&\1\2;", text)
        for _ in range(2):  # feeds often escape twice
            text = ENTITY.sub(lambda found: html.unescape(found[0]), text)
    if "<" in text:
        text = TAG.sub(" ", BLOCK_TAG.sub("\n", HIDDEN.sub(" ", text)))
    if "[/" in text:
        text = FORUM_TAG.sub(" ", text)
    if "](" in text:
        text = MARKDOWN_TARGET.sub("] ", text)
    if "://" in text or "www." in text or "WWW." in text:
        text = LINK.sub(" , ", text)
    if "/" in text:
        text = PATH.sub("@link ", text)  # what stands before it then reads as an address
    if "\\" in text:
        text = TEX.sub(" ", text)
        if SURE_ESCAPE.search(text):
            text = ESCAPE.sub("\n", text)
    return text


def _has_bare_entity(text: str) -> bool:
    return any(name in text for name in ("quot;", "amp;", "lt;", "gt;", "nbsp;")) or bool(NUMERIC_ENTITY.search(text))
