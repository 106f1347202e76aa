"""Hide what is not prose. Every character keeps its position, so that tokens can be traced to the original."""

import html
import re
import string
from collections.abc import Iterator

from topicstudio.text.recipe import Splitting

Span = tuple[int, int]

PADDING = "\u00ad"  # a soft hyphen: part of a word when scanned, and dropped from its spelling

_PLAIN_TAGS = (
    "a|b|i|u|p|s|br|hr|em|h[1-6]|li|ol|ul|dl|dt|dd|td|th|tr|tt|div|pre|sub|sup|big|body|code|font|head|html|main|nav"
    "|span|small|table|tbody|thead|title|center|strong|header|footer|section|article|blockquote"
)
# Only what is surely a tag: <IBM> in a news wire and "a <b and c> d" are text.
_TAG = re.compile(
    rf"""<(?: (script|style)\b[^<>]*> (?:(?!<\1\b).)*? </\1\s*> | !--(?:(?!<!--).)*?--> | [!?][a-z][^<>]*>
          | /[a-z][\w:-]*\s*> | (?:{_PLAIN_TAGS})\s*> | [a-z][\w:-]*\s*/>
          | [a-z][\w:-]*\s+(?:[\w:-]+\s+){{0,3}}[\w:-]+\s*=[^<>]*> )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_ENTITY = re.compile(r"&(?:amp;)?(#?\w{2,8};)", re.ASCII)
_ADDRESS_CHARACTERS = r"[\w#-&(-;=?@\[\]~!+]"
# Each pattern starts with a literal, which `re` finds fast; what precedes it is added afterwards.
_ADDRESSES = (
    (re.compile(rf"://{_ADDRESS_CHARACTERS}+", re.ASCII), string.ascii_letters),
    (re.compile(rf"www\.\w{_ADDRESS_CHARACTERS}+", re.ASCII), ""),
    (
        re.compile(rf"\.(?<=\w\.)(?:com|org|net|edu|gov)\b(?:\.\w\w\b)?(?::?/{_ADDRESS_CHARACTERS}*)?", re.ASCII),
        string.ascii_letters + string.digits + ".-",
    ),
    (re.compile(r"@(?<=\w@)[\w-]+(?:\.[\w-]+)+", re.ASCII), string.ascii_letters + string.digits + "._%+-!$"),
)
_HEADER_BLOCK = re.compile(r"\s*(?:From \S+ .*\n)?(?:[A-Za-z][\w.-]*:.*\n(?:[ \t]+\S.*\n)*){2,}")
_HEADER = re.compile(r"^([\w.-]+):[ \t]*((?:(?:re|fwd?):\s*)*)(.*(?:\n[ \t].*)*)", re.MULTILINE | re.IGNORECASE)
_MAIL_HEADERS = {"subject", "to", "date", "message-id", "newsgroups", "received", "lines", "organization"}
_ATTRIBUTIONS = (re.compile(r" wr(?:ites|ote):[ \t]*$", re.MULTILINE), re.compile("In article <"))
_QUOTED = re.compile(r"^[ \t]{0,8}[>|].*", re.MULTILINE)
_ATTACHMENT = re.compile(r"\n(?:M[!-`]{60}|[A-Za-z0-9+/]{60,76}={0,2})(?=\n)")  # uuencode, base64


def mask_markup(text: str, splitting: Splitting) -> str:
    """The text, as long as before, with tags, addresses and mail headers blanked and entities spelled out."""
    if splitting.drop_mail_headers:
        text = blank(text, sorted(_mail_spans(text.replace("\r\n", " \n"))))
    if splitting.drop_quoted_replies:
        text = blank(text, [quote.span() for quote in _QUOTED.finditer(text)])
    if splitting.segmented:
        return text
    if "<" in text:
        text = _TAG.sub(lambda tag: " " * len(tag[0]), text)
    if "&" in text:
        text = _ENTITY.sub(_spell_entity, text)
    return blank(text, sorted(_address_spans(text)))


def readable(masked: str) -> str:
    """Masked text on one line, without the gaps that masking leaves."""
    return re.sub(r"[\s\x00-\x1f]+", " ", masked.replace(PADDING, ""))


def blank(text: str, spans: list[Span]) -> str:
    if not spans:
        return text
    pieces, position = [], 0
    for start, end in spans:
        if end > position:
            pieces += [text[position:start], " " * (end - max(start, position))]
            position = end
    return "".join([*pieces, text[position:]])


def _spell_entity(entity: re.Match[str]) -> str:
    character = html.unescape("&" + entity[1])
    return character.ljust(len(entity[0]), PADDING) if len(character) == 1 else entity[0]


def _address_spans(text: str) -> Iterator[Span]:
    for pattern, leading in _ADDRESSES:
        for address in pattern.finditer(text):
            before = text[max(0, address.start() - 64) : address.start()]
            yield address.start() - len(before) + len(before.rstrip(leading)), address.end()


def _mail_spans(text: str) -> Iterator[Span]:
    """In a mail: all headers but the subject's words, lines like "Ann wrote:", and encoded attachments."""
    block = _HEADER_BLOCK.match(text)
    headers = {header[1].lower(): header for header in _HEADER.finditer(block[0])} if block else {}
    if not block or "from" not in headers or not headers.keys() & _MAIL_HEADERS:
        return
    subject_start, subject_end = headers["subject"].span(3) if "subject" in headers else (0, 0)
    yield from ((0, subject_start), (subject_end, block.end()))
    for mark in (mark for pattern in _ATTRIBUTIONS for mark in pattern.finditer(text, block.end())):
        line_start = text.rfind("\n", max(0, mark.start() - 200), mark.start())
        line_end = text.find("\n", mark.end(), mark.end() + 200)
        yield mark.start() if line_start < 0 else line_start, max(line_end, mark.end())
    yield from (attachment.span() for attachment in _ATTACHMENT.finditer(text, block.end()))
