"""The cleaning rules that work on one text. Like `markup.py`, they keep every character in its position."""

import re
from collections import Counter
from collections.abc import Callable

from topicstudio.reading.typesetting import HyphenJudge, fold_radicals
from topicstudio.text.spans import HAN, PADDING, blank, blanked

LONGEST_NOTICE = 300
NARROWEST_COLUMN = 8
_LINE_END_HYPHEN = re.compile(r"[-\u00ad¬](?<=[^\W\d_].)\r?\n[ \t]*(?=[^\W\d_])")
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
_SITE_PHRASE = re.compile(r"O?网页链接|O?網頁鏈接|(?:展开|收起)全文[cd]?|[转轉][发發]微博|的(?:微博|秒拍)视频|查看图片")
_GUTENBERG_START = re.compile(
    r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG.{0,300}?\*\*\*|\*END\*? ?THE SMALL PRINT.{0,200}?\*END\*", re.DOTALL
)
_GUTENBERG_END = re.compile(r"End of (?:the |this )?Project Gutenberg|\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG")
# A notice runs to the end of its line. The first sign is enough by itself, and the words need a year after them.
_COPYRIGHT = re.compile(
    rf"(?:(?:Crown )?Copyright:? *)?(?:©|\([Cc]\)(?= *(?:19|20)\d\d)).{{0,{LONGEST_NOTICE}}}$"
    rf"|Copyright,? (?:19|20)\d\d.{{0,{LONGEST_NOTICE}}}$|(?:This article is protected by copyright\. )?"
    r"All [Rr]ights [Rr]eserved\.?"
    r"|Published by Elsevier [\w. ]{0,20}$",
    re.MULTILINE,
)
_COPYRIGHT_SIGNS = ("©", "opyright", "ights ", "(C) ", "(c) ", "Elsevier")


def unify_scripts(text: str) -> str:
    """Fold radicals into characters. In Turkish, lower I as ı, and drop the endings after a name's apostrophe."""
    if text.isascii():
        return text
    text = fold_radicals(text)
    if "ı" in text or "İ" in text:
        sample = text[:5000]
        if 200 * len(_TURKISH_LETTER.findall(sample)) > len(sample):
            text = _TURKISH_SUFFIX.sub(blanked, text.replace("I", "ı"))
    return text


def join_lines(text: str) -> str:
    if "\n" not in text:
        return text
    if "-\n" in text or "-\r" in text or (not text.isascii() and ("\u00ad\n" in text or "¬\n" in text)):
        judge = HyphenJudge(text)

        def joined(found: re.Match[str]) -> str:
            return found[0] if found[0][0] == "-" and judge.keeps(*found.span()) else PADDING * len(found[0])

        text = _LINE_END_HYPHEN.sub(joined, text)
    return text if text.isascii() else _join_full_lines(text)


def _join_full_lines(text: str) -> str:
    """Chinese and Japanese wrap in the middle of words. A line was wrapped if it is as wide as most of them are."""
    if not _UNSPACED_BREAK.search(text):
        return text
    lines = text.split("\n")
    widths = Counter(len(line) for line in lines if len(line) >= NARROWEST_COLUMN)
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    least = min(width - 1, 20) if count > 1 else 20

    def joined(found: re.Match[str]) -> str:
        return "\n" if found.start() < least or "\n" in text[found.start() - least : found.start()] else PADDING

    return _UNSPACED_BREAK.sub(joined, text)


def drop_social_marks(text: str) -> str:
    if "@" in text:
        text = _HANDLE.sub(blanked, _REPOST.sub(blanked, text))
    if "/" in text:
        text = blank(
            text,
            [(found.start() - _host_length(text, found.start()), found.end()) for found in _SHORT_LINK.finditer(text)],
        )
    if not text.isascii() and re.search(f"[{HAN}]", text):
        text = _SITE_PHRASE.sub(blanked, _EMOTICON.sub(blanked, text))
    return text


def _host_length(text: str, end: int) -> int:
    found = _HOST.match(text[max(end - 60, 0) : end][::-1])
    return found.end() if found else 0


def drop_notices(text: str) -> str:
    if "GUTENBERG" in text:
        start = _GUTENBERG_START.search(text)
        end = _GUTENBERG_END.search(text, start.end() if start else 0)
        text = blank(text, [(0, start.end() if start else 0), (end.start() if end else len(text), len(text))])
    return _COPYRIGHT.sub(blanked, text) if any(sign in text for sign in _COPYRIGHT_SIGNS) else text


# These are applied in this order, after the markup has gone.
CLEANERS: dict[str, Callable[[str], str]] = {
    "notices": drop_notices,
    "social": drop_social_marks,
    "scripts": unify_scripts,
    "line-breaks": join_lines,
}
