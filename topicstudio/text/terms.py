"""Keep terms such as IL-6, X-ray, R&D, C++ and U.S. whole, by making their signs count as letters."""

import numba
import numpy as np

HYPHEN, AMPERSAND, DOT, PLUS, HASH, FILLER, PADDING = map(ord, "-&.+#a\u00ad")
# These prefixes are no words by themselves, and often turn a word into its opposite. Each is packed into one number.
_PREFIXES = "non anti co pre post re ex semi multi pro sub inter un de bi neo"
PREFIXES = tuple(int.from_bytes(each.encode()) for each in _PREFIXES.split())
LONGEST_PART = 7
_jit = numba.njit(nogil=True, cache=True)


@_jit
def _is_upper(code: int) -> bool:
    return 65 <= code <= 90


@_jit
def _is_letter(code: int) -> bool:
    return 97 <= code | 32 <= 122


@_jit
def _is_digit(code: int) -> bool:
    return 48 <= code <= 57


@_jit
def _is_in_word(code: int) -> bool:
    """Letters with accents count, and so does the apostrophe, since the s of "Ann's-" is no single letter."""
    return _is_letter(code) or _is_digit(code) or 0xC0 <= code < 0x2000 or code == 39 or code == 0x2019


@_jit
def _part(codes: np.ndarray, position: int, step: int) -> tuple[int, int, int]:
    """Read a word from a position, forwards or backwards. Return its length, its capitals and its packed letters."""
    length = capitals = packed = 0
    while position >= 0 and length <= LONGEST_PART and _is_in_word(codes[position]):
        capitals += _is_upper(codes[position])
        packed |= ((codes[position] | 32) & 127) << (8 * length)
        length += 1
        position += step
    return length, capitals, packed


@_jit
def join_terms(codes: np.ndarray) -> None:
    """Put a letter in place of each sign that belongs to a term. `codes` must end in six spaces."""
    joined = -9  # This is the position of the last sign that was joined.
    for mark in range(1, len(codes) - 6):
        sign = codes[np.uint64(mark)]
        if not HASH <= sign <= DOT or not _is_letter(codes[mark - 1]):
            continue
        after = mark + 1
        while sign == AMPERSAND and codes[after] == PADDING:  # It was written as an entity.
            after += 1
        following = codes[after]
        if sign == DOT:
            is_initial = _is_upper(codes[mark - 1]) and (joined == mark - 2 or _part(codes, mark - 1, -1)[0] == 1)
            goes_on = _is_upper(following) and not _is_in_word(codes[after + 1])
            belongs = is_initial and (goes_on or (joined == mark - 2 and not _is_in_word(following)))
            joined = mark if belongs else joined
        elif sign == HYPHEN:
            length, capitals, packed = _part(codes, mark - 1, -1)
            belongs = _is_digit(following) or (
                _is_letter(following)
                and (length == 1 or packed in PREFIXES or (capitals > 1 and 1 < _part(codes, after, 1)[1] <= 3))
            )
        elif sign == AMPERSAND:
            left = _part(codes, mark - 1, -1)
            right = _part(codes, after, 1)
            belongs = left[0] == left[1] <= 3 and 0 < right[1] <= 2 and right[0] <= right[1] + 2
        else:
            is_name = (sign == HASH or (sign == PLUS and following == PLUS)) and _part(codes, mark - 1, -1)[0] == 1
            belongs = is_name and not _is_letter(codes[after + (sign == PLUS)])
            if belongs and sign == PLUS:
                codes[after] = FILLER
        if belongs:
            codes[mark] = FILLER
