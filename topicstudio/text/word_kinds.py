"""Kinds of words that the cleaning rules know. The lists are model-written, for English and Chinese."""

import re
from functools import cache

from topicstudio.messages import RESOURCES

NEGATIONS = frozenset(["not", "no", "never", "不", "没", "没有", "不太", "不够", "不能", "不会", "无法", "未"])
_NUMERAL = "[〇零一二两三四五六七八九十百千万亿几数多半]"
_UNITS = "公里|公斤|公顷|千瓦时?|平方米|立方米|美元|小时|分钟|周年|个月|个人|个百分点|星期"
_CLASSIFIERS = "个本条件次项位名家种张只款台部套份块元吨斤米亩年月日天周岁倍届章节篇册瓶箱盒双辆批期类场句段遍号人户"
_MEASURE = re.compile(
    rf"第{_NUMERAL}+(?:{_UNITS}|[{_CLASSIFIERS}])?|{_NUMERAL}+余?(?:{_UNITS}|[{_CLASSIFIERS}])多?"
    rf"|[这那每该此本][{_CLASSIFIERS}书]|{_NUMERAL}+分之{_NUMERAL}+|[多数][{_CLASSIFIERS}]"
    r"|first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th|eleven|twelve|(?:thir|four|fif|six|seven"
    r"|eigh|nine)teen(?:th)?|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|(?:hundred|thousand|[mb]illion)s?|percent|half"
    r"|\d+(?:k|m|bn|km|kg|mg|ml|cm|mm|lbs?|mph|[kmg]b|[mg]hz|hrs?|mins?|hours?|days?|yrs?)"
)


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset((RESOURCES / "wordlists" / f"{name}.txt").read_text(encoding="utf-8").split())


def is_measure(word: str) -> bool:
    """Tell whether a word is an ordinal or an amount, such as "third", "20kg", 第十二条 or 一本."""
    return _MEASURE.fullmatch(word) is not None


def is_short_verdict(word: str) -> bool:
    """Tell whether a word is a single Chinese character that carries a complaint, such as 差 or 贵."""
    return len(word) == 1 and word in word_list("complaints")


def is_general(word: str) -> bool:
    return word in word_list("general")


def is_complaint(word: str) -> bool:
    is_negated = word.partition(" ")[0] in NEGATIONS or word.startswith(("不", "没", "无法"))
    return is_negated or word in word_list("complaints")
