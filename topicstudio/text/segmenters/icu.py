"""Find Japanese, Thai, Lao, Khmer and Burmese words with the dictionaries of ICU."""

from topicstudio.text.segmenters.chinese import stretches


def cut(text: str, _terms: tuple[str, ...]) -> list[str]:
    from icu4py.breakers import WordBreaker

    # ICU chooses its dictionary by the script, whatever the locale.
    return [word for stretch in stretches(text) for word in WordBreaker(stretch, "en")]
