"""The text layer of a PDF."""

import re
import threading
import unicodedata
from collections import Counter
from typing import Any

from topicstudio.reading.formats.file import File, Prose
from topicstudio.reading.ledger import Reason, Unreadable
from topicstudio.reading.typesetting import HyphenJudge, fold_radicals

EDGE_LINES = 3  # A running head or foot is among this many lines at either end of a page.
LEAST_PAGES = 3
LONGEST_STAMP = 300
MOST_ODD = 0.2  # Real text has fewer signs and unassigned characters than this for each letter.
FEWEST_VOWELS = 0.22  # In the Latin script, at least this share of its letters are vowels.
SAMPLE_CHARACTERS = 20_000
_CJK = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff5e"
_GAP = re.compile(f"(?<=[{_CJK}]) +(?=[{_CJK}\n])")  # Justified Chinese has spaces between characters.
_HYPHEN = re.compile("[\x02\ufffe]\n?")  # PDFium marks a hyphen at the end of a line so.
_STAMP = re.compile(
    r"download|licensed to|scanned|digiti[sz]ed|all use subject|heruntergeladen|téléchargé|下载|扫描", re.IGNORECASE
)
_ALEF_LAM = re.compile("[اأإآ]ل")
_PDFIUM = threading.Lock()  # PDFium is not thread-safe.


def read(file: File) -> list[Prose]:
    pages = _pages(file.data)
    if not any(pages):
        raise Unreadable("scanned")
    running = _running_lines(pages)
    bodies = [_without(page, running) for page in pages]
    if all(not body or (len(body) < LONGEST_STAMP and _is_stamp(body)) for body in bodies):
        if any(map(_STAMP.search, pages)) or max(map(len, pages)) < LONGEST_STAMP // 3:
            raise Unreadable("only_stamp")
        bodies = pages  # The pages are copies of each other.
    elif running:
        file.notes.append(Reason("running_lines", {"count": len(running)}))
    text = "\n\n".join(filter(None, bodies))
    if _is_gibberish(text):
        raise Unreadable("garbled")
    if blank := bodies.count(""):
        file.notes.append(Reason("scanned_pages", {"count": blank}))
    judge = HyphenJudge(text)
    text = _HYPHEN.sub(lambda found: "-" if judge.keeps(*found.span()) else "", text)
    return [Prose(_GAP.sub("", fold_radicals(text)))]


def _pages(data: bytes) -> list[str]:
    import pypdfium2

    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise Unreadable("password") from error
            raise
        with document:  # This closes its pages too, while the lock is held.
            opened = [(page, page.get_textpage()) for page in document]
            pages = [_page_text(layer) for _page, layer in opened]
    return [page.strip().replace("\r\n", "\n").encode(errors="replace").decode() for page in pages]


def _page_text(layer: Any) -> str:
    """PDFium reverses the two letters of Arabic's lam-alef ligature. They are known by having one box."""
    text = layer.get_text_bounded()
    if "ل" not in text:
        return text
    from pypdfium2.raw import FPDFText_GetUnicode

    letters = "".join(chr(FPDFText_GetUnicode(layer, place)) for place in range(layer.count_chars()))
    return _ALEF_LAM.sub(
        lambda found: (
            found[0][::-1] if layer.get_charbox(found.start()) == layer.get_charbox(found.start() + 1) else found[0]
        ),
        letters,
    )


def _pattern(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())


def _running_lines(pages: list[str]) -> set[str]:
    """Return the lines that recur at the same edge of many pages. Left and right pages may have different ones."""
    filled = [page.split("\n") for page in pages if page]
    least = max(LEAST_PAGES, 0.4 * len(filled))
    running: set[str] = set()
    # Only the outermost line that is left is ever a candidate, so that the text's own lines are not.
    for _line in range(EDGE_LINES):
        for end in (0, -1):
            counts = Counter(_pattern(lines[end]) for lines in filled if lines)
            running |= {line for line, count in counts.items() if count >= least and not _is_sentence_end(line, end)}
            for lines in filled:
                if lines and _pattern(lines[end]) in running:
                    lines.pop(end)
    return running


def _is_sentence_end(line: str, end: int) -> bool:
    return end == -1 and line[:1].islower() and line.endswith(".")


def _without(page: str, running: set[str]) -> str:
    lines = page.split("\n")
    for end in (0, -1):
        while lines and _pattern(lines[end]) in running:
            lines.pop(end)
    return "\n".join(lines).strip()


def _is_stamp(page: str) -> bool:
    """Every line that has words speaks of downloading or scanning, or gives an address."""
    return all(_STAMP.search(line) or re.search(r"://|©|^\W*\d*\W*$", line) for line in page.split("\n"))


def _is_gibberish(text: str) -> bool:
    """A font without a table of its characters yields signs in place of letters, or letters without vowels."""
    counts = Counter(unicodedata.normalize("NFD", text[:: len(text) // SAMPLE_CHARACTERS + 1]).lower())
    kinds = Counter[str]()
    for letter, count in counts.items():
        category = unicodedata.category(letter)
        is_odd = category in ("Co", "Cn", "Cc", "So", "Sm") and not (letter.isspace() or letter in "\x02\ufffe+=<>|~")
        kinds[
            "odd" if is_odd else "latin" if "a" <= letter <= "z" else "letter" if category[0] == "L" else "other"
        ] += count
    letters = kinds["latin"] + kinds["letter"]
    vowels = sum(counts[vowel] for vowel in "aeiouy")
    lacks_vowels = kinds["latin"] > max(60, 2 * kinds["letter"]) and vowels < FEWEST_VOWELS * kinds["latin"]
    return lacks_vowels or kinds["odd"] > max(20, MOST_ODD * letters)
