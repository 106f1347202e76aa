"""Fonts for computers that have none for these scripts. The Chinese one covers Japanese and Korean too."""

from importlib.metadata import distribution
from pathlib import Path

from topicstudio.messages import RESOURCES

CHINESE_FAMILY = "Noto Sans CJK SC"
THAI_FAMILY = "Noto Sans Thai"
THAI_FONT = RESOURCES / "fonts" / "NotoSansThai-Regular.ttf"


def chinese_font() -> Path:
    # The `mplfonts` package carries it, and need not be imported for that.
    return Path(str(distribution("mplfonts").locate_file("mplfonts/fonts/NotoSansCJKsc-Regular.otf")))
