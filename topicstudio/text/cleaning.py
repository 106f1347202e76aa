"""The cleaning rules that work on one text. Like `markup.py`, they keep every character in its position."""

import html
import re
from collections import Counter
from collections.abc import Callable
from functools import cache

from topicstudio.reading.typesetting import HyphenJudge, fold_radicals
from topicstudio.text.spans import HAN, PADDING, blank, blanked

LONGEST_NOTICE = 300
OPENING = 300
NARROWEST_COLUMN = 8
WIDE_COLUMN = 20  # A line of this many characters counts as wrapped, however wide the others are.
SAMPLE_CHARACTERS = 5000
_LINE_END_HYPHEN = re.compile(r"[-\u00ad¬](?<=[^\W\d_].)\r?\n[ \t]*(?=[^\W\d_])")
_HYPHEN_AT_END = re.compile(r"-(?=[\r\n])(?<=[^\W\d_]-)")
_UNSPACED = f"[{HAN}\u3041-\u30ff]"
_UNSPACED_BREAK = re.compile(f"\n(?<={_UNSPACED}\n)(?={_UNSPACED})")
_TURKISH_LETTER = re.compile("[ıİğĞ]")
_TURKISH_SUFFIX = re.compile(r"['’](?<=\w.)[a-zçğıöşü]+")
# Nothing but a space or a colon shows where a Chinese name ends.
_HANDLE = re.compile(r"@(?<![A-Za-z0-9_.]@)(?:[\w-]{1,16}(?=[\s:：@)）]|$)|[A-Za-z0-9_]+)")
_REPOST = re.compile(r"RT(?<!\wRT)(?= *:? *[@“\"])")
_SHORT_LINK = re.compile(r"\.(?<=[A-Za-z0-9]\.)[a-z]{2,3}/[!-~]*")
_HOST = re.compile(r"[A-Za-z0-9.-]*")
_EMOTICON = re.compile(rf"\[(?:[{HAN}]{{1,4}}|[A-Za-z]{{2,6}}[{HAN}]{{0,2}})\]")
_SITE_PHRASE = re.compile(r"O?网页链接|(?:展开|收起)全文[cd]?|[转轉][发發]微博|的(?:微博|秒拍)视频")
_SITE_SIGNS = ("网页链接", "开全文", "起全文", "微博", "秒拍")
# Some feeds lose the ampersand of an entity, or escape their tags, once or several times.
_ENTITIES = ("quot", "amp", "apos", "nbsp", "lt", "gt", "lsquo", "rsquo", "ldquo", "rdquo", "mdash", "ndash", "hellip")
_BROKEN_ENTITY = re.compile(rf"(?:&\xad*(?:amp;)*| )(#\d{{2,5}}|{'|'.join(_ENTITIES)});")
# This is a much quicker test of whether a text may have one.
_ENTITY_END = re.compile(rf";(?:(?<=#\d\d;)|(?<=\d{{3}};)|{'|'.join(f'(?<={name};)' for name in _ENTITIES)})")
_ESCAPED_TAG = re.compile(r"<\xad+/?(?:[A-Za-z]+(?: [^<>=]{1,30}=[^<>]{0,500})?(?<![A-Z]{2}) ?/?)>")
_PLACE = r"(?:\b[A-Z][A-Z./'-]+(?: [A-Z][A-Z./'-]+){0,3}(?:, [A-Z][\w. ]{1,20}){0,2} )?"
_DATELINE = re.compile(r"\(([A-Z][\w.&]{1,20}(?: [A-Z][\w.]{1,15}){0,2})\)(?:\.? +\1)? ?(?:--?|[–—]) ")
_PLACE_BEFORE = re.compile(f"{_PLACE}$")
_CHINESE_BYLINE = re.compile(
    rf"[（(](?:本报)?(?:记者|通讯员|责任编辑|编辑|责编|来源)[:： ]?[{HAN} 、]{{2,20}}[）)]"
    rf"|(?:责任编辑|责编)[:：] ?[{HAN}]{{2,4}}"
    rf"|(?:新华社|新华网|中新社|中新网|人民网|本报)[{HAN}]{{0,6}}(?:\d+月\d+日)?[电讯](?![{HAN}])"
)
_GUTENBERG_START = re.compile(
    r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG.{0,300}?\*\*\*|\*END\*? ?THE SMALL PRINT.{0,200}?\*END\*", re.DOTALL
)
_GUTENBERG_END = re.compile(r"End of (?:the |this )?Project Gutenberg|\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG")
# A notice runs to the end of its line. Each pattern begins with a fixed text, which makes the search much quicker.
_REST = f".{{0,{LONGEST_NOTICE}}}$"
_NOTICES = {
    "opyright": re.compile(rf"Copyright(?::? *(?:©|\([Cc]\))|,? (?:19|20)\d\d){_REST}", re.MULTILINE),
    "©": re.compile(f"©{_REST}", re.MULTILINE),
    "(C) ": re.compile(rf"\(C\) (?:19|20)\d\d{_REST}", re.MULTILINE),
    "(c) ": re.compile(rf"\(c\) (?:19|20)\d\d{_REST}", re.MULTILINE),
    "eserved": re.compile(r"All [Rr]ights [Rr]eserved"),
    "by copyright": re.compile(r"This article is protected by copyright"),
}


def unify_scripts(text: str) -> str:
    """Fold radicals into characters. In Turkish, lower I as ı, and drop the endings after a name's apostrophe."""
    if text.isascii():
        return text
    text = fold_radicals(text)
    if "ı" in text or "İ" in text:
        sample = text[:SAMPLE_CHARACTERS]
        if 200 * len(_TURKISH_LETTER.findall(sample)) > len(sample):
            text = _TURKISH_SUFFIX.sub(blanked, text.replace("I", "ı"))
    return text


def join_lines(text: str) -> str:
    if "\n" not in text:
        return text
    if _HYPHEN_AT_END.search(text) or (not text.isascii() and ("\u00ad\n" in text or "¬\n" in text)):
        judge = HyphenJudge(text)

        def joined(found: re.Match[str]) -> str:
            return found[0] if found[0][0] == "-" and judge.keeps(*found.span()) else PADDING * len(found[0])

        text = _LINE_END_HYPHEN.sub(joined, text)
    return text if text.isascii() else _join_full_lines(text)


def _join_full_lines(text: str) -> str:
    """Chinese and Japanese wrap in the middle of words. A line was wrapped if it is as wide as most of them are."""
    if not _UNSPACED_BREAK.search(text):
        return text
    widths = Counter(width for width in map(len, text[:SAMPLE_CHARACTERS].split("\n")) if width >= NARROWEST_COLUMN)
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    return _wrapped_break(min(width - 1, WIDE_COLUMN) if count > 1 else WIDE_COLUMN).sub(PADDING, text)


@cache
def _wrapped_break(width: int) -> re.Pattern[str]:
    return re.compile(f"\n(?={_UNSPACED})(?<=[^\n]{{{width - 1}}}{_UNSPACED}\n)")


def drop_social_marks(text: str) -> str:
    if "@" in text:
        text = _HANDLE.sub(blanked, _REPOST.sub(blanked, text))
    if "/" in text:
        text = blank(
            text,
            [(found.start() - _host_length(text, found.start()), found.end()) for found in _SHORT_LINK.finditer(text)],
        )
    if text.isascii():
        return text
    if "[" in text and re.search(f"[{HAN}]", text):
        text = _EMOTICON.sub(blanked, text)
    if any(sign in text for sign in _SITE_SIGNS):
        text = _SITE_PHRASE.sub(blanked, text)
    return text


def _host_length(text: str, end: int) -> int:
    found = _HOST.match(text[max(end - 60, 0) : end][::-1])
    return found.end() if found else 0


def mend_entities(text: str) -> str:
    if _ENTITY_END.search(text):
        text = _BROKEN_ENTITY.sub(_spelled_out, text)
    return _ESCAPED_TAG.sub(blanked, text) if f"<{PADDING}" in text else text


def _spelled_out(entity: re.Match[str]) -> str:
    character = html.unescape(f"&{entity[1]};") or " "
    return character.ljust(len(entity[0]), PADDING)


def drop_bylines(text: str) -> str:
    """Drop marks such as "NEW YORK (Reuters) -" from the opening of a text, and Chinese ones from either end."""
    if ")" in text[:OPENING]:
        found = _DATELINE.finditer(text, 0, OPENING)
        text = blank(text, [(_place_start(text, mark.start()), mark.end()) for mark in found])
    if not text.isascii():
        ends = (0, OPENING), (max(len(text) - OPENING, OPENING), len(text))
        text = blank(text, [mark.span() for span in ends for mark in _CHINESE_BYLINE.finditer(text, *span)])
    return text


def _place_start(text: str, end: int) -> int:
    place = _PLACE_BEFORE.search(text, max(end - 60, 0), end)
    return place.start() if place else end


def drop_notices(text: str) -> str:
    if "GUTENBERG" in text:
        start = _GUTENBERG_START.search(text)
        end = _GUTENBERG_END.search(text, start.end() if start else 0)
        text = blank(text, [(0, start.end() if start else 0), (end.start() if end else len(text), len(text))])
    for sign, notice in _NOTICES.items():
        if sign in text:
            text = notice.sub(blanked, text)
    return text


# These are applied in this order, after the markup has gone.
CLEANERS: dict[str, Callable[[str], str]] = {
    "entities": mend_entities,
    "bylines": drop_bylines,
    "notices": drop_notices,
    "social": drop_social_marks,
    "scripts": unify_scripts,
    "line-breaks": join_lines,
}
