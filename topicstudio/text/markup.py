"""Hide what is not prose. Every character keeps its position, so that tokens can be traced to the original."""

import html
import re
from collections.abc import Callable, Iterator
from functools import cache

from topicstudio.text.cleaning import CLEANERS
from topicstudio.text.recipe import Splitting
from topicstudio.text.spans import PADDING, Span, blank, blanked

_PLAIN_TAGS = (
    "a|b|i|u|p|s|br|hr|em|h[1-6]|li|ol|ul|dl|dt|dd|td|th|tr|tt|div|pre|sub|sup|big|body|code|font|head|html|main|nav"
    "|span|small|table|tbody|thead|title|center|strong|header|footer|section|article|blockquote"
)
# This matches only what is surely a tag, since <IBM> in a news wire and "a <b and c> d" are text.
_TAG = re.compile(
    rf"""<(?: [a-z][\w:-]*+\s*+/> | /[a-z][\w:-]*\s*> | (?:{_PLAIN_TAGS})\s*>
          | (script|style)\b[^<>]*> (?:(?!<\1\b).)*? </\1\s*> | !--(?:(?!<!--).)*?--> | [!?][a-z][^<>]*>
          | [a-z][\w:-]*+\s+(?:[\w:-]+\s+){{0,3}}[\w:-]+\s*=[^<>]*> )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_ENTITY = re.compile(r"&(?:amp;)?(#?\w{2,8};)", re.ASCII)
_HEADER_BLOCK = re.compile(r"\s*(?:From \S+ .*\n)?(?:[A-Za-z][\w.-]*:.*\n(?:[ \t]+\S.*\n)*){2,}")
_SUBJECT = re.compile(r"^subject:[ \t]*(?:(?:re|fwd?):[ \t]*)*(.*(?:\n[ \t].*)*)", re.MULTILINE)
_MAIL_HEADER = re.compile(r"\n(?:subject|to|date|message-id|newsgroups|received|lines|organization):")
_ATTRIBUTIONS = (" writes:", " wrote:", "In article <")
_QUOTED = re.compile(r"^[ \t]{0,8}[>|].*", re.MULTILINE)
# These are lines of uuencode or base64.
_ATTACHMENT = re.compile(r"\n(?:M[!-`]{60}|[A-Za-z0-9+/]{60,76}={0,2})(?=\r?\n)")


def mask_markup(text: str, splitting: Splitting, cleaned_by: set[str] | None = None) -> str:
    """Blank tags and mail headers, decode HTML entities, and apply the cleaning rules. The length stays as it is.

    The rules that change the text are added to `cleaned_by`.
    """
    if splitting.drop_mail_headers and (headers := _HEADER_BLOCK.match(text)):
        text = blank(text, sorted(_mail_spans(text, f"\n{headers[0]}".replace("İ", "i").lower())))
    if splitting.drop_quoted_replies:
        text = blank(text, [quote.span() for quote in _QUOTED.finditer(text)])
    if splitting.segmented:
        return text
    if "<" in text:
        text = _TAG.sub(blanked, text)
    if "&" in text:
        text = _ENTITY.sub(_spell_entity, text)
    for rule, clean in _cleaners(splitting.rules):
        before, text = text, clean(text)
        if cleaned_by is not None and text != before:
            cleaned_by.add(rule)
    return text


@cache
def _cleaners(rules: tuple[str, ...]) -> list[tuple[str, Callable[[str], str]]]:
    return [(rule, clean) for rule, clean in CLEANERS.items() if rule in rules]


def readable(masked: str) -> str:
    """Return masked text on one line, without the gaps that masking leaves."""
    return re.sub(r"[\s\x00-\x1f]+", " ", masked.replace(PADDING, ""))


def _spell_entity(entity: re.Match[str]) -> str:
    character = html.unescape("&" + entity[1])
    return character.ljust(len(entity[0]), PADDING) if len(character) == 1 else entity[0]


def _mail_spans(text: str, headers: str) -> Iterator[Span]:
    """Yield the parts of a mail to hide: headers other than the subject, lines like "X wrote:", and attachments.

    `headers` holds the opening lines in lower case, with a newline put before them.
    """
    if "\nfrom:" not in headers or not _MAIL_HEADER.search(headers):
        return
    body = len(headers) - 1
    subject = _SUBJECT.search(headers)
    yield from ((0, subject.start(1) - 1), (subject.end(1) - 1, body)) if subject else [(0, body)]
    for mark in _ATTRIBUTIONS:
        end = body
        while (found := text.find(mark, end)) >= 0:
            end = text.find("\n", found) % (len(text) + 1)
            if end - found < 200 and (mark.endswith("<") or not text[found + len(mark) : end].strip()):
                yield text.rfind("\n", max(0, found - 200), found) + 1 or found, end
    for attachment in _ATTACHMENT.finditer(text, body):
        yield attachment.span()
