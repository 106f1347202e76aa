"""The licences of all that the app carries."""

import re
import subprocess
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

PREFACE = """Topic Studio carries the software and data below, each under its own terms.

Python is under the Python Software Foundation License: https://docs.python.org/3/license.html

Qt and PySide6 are used under the GNU Lesser General Public License, version 3:
https://www.gnu.org/licenses/lgpl-3.0.html. They are unchanged, separate library files in this app's folder, and you
may replace them. Their source is at https://download.qt.io/official_releases/.

The font Noto Sans CJK SC is copyright Adobe, under the SIL Open Font License 1.1: https://openfontlicense.org

The State of the Union addresses are in the public domain, and come from the American Presidency Project.
"""
LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)[^/]*(?<!\.py)(?<!\.pyc)$|/licenses/", re.IGNORECASE)


def _needed(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    package = distribution(name)
    if found.setdefault(package.name, package) is package:
        for requirement in map(Requirement, package.requires or ()):
            if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
                _needed(requirement.name, found)
    return found


def _section(title: str, texts: Iterable[str]) -> str:
    return "\n\n".join(["", "=" * 80, title, *texts])


def of_python_packages() -> str:
    packages = _needed("topicstudio", {}) | {"pyinstaller": distribution("pyinstaller")}
    del packages["topicstudio"]
    sections = []
    for name, package in sorted(packages.items(), key=lambda pair: pair[0].lower()):
        about = package.metadata
        terms = about.get_all("License-Expression") or about.get_all("License") or []
        classes = [each for each in about.get_all("Classifier", []) if each.startswith("License")]
        files = (Path(str(file.locate())) for file in package.files or () if LICENCE_FILE.search(file.as_posix()))
        texts = dict.fromkeys(file.read_text(encoding="utf-8", errors="replace") for file in files if file.is_file())
        sections.append(_section(f"{name} {package.version}", [*terms, *classes, *texts]))
    return PREFACE + "".join(sections)


def of_debian_libraries(folder: Path) -> Iterator[str]:
    """Those that were taken from the computer that built the app, and the licences that they refer to."""
    patterns = [f"*/{library.name}" for library in folder.glob("lib*.so*") if not library.is_symlink()]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True, check=False).stdout
    files = {Path("/usr/share/doc", line.partition(":")[0], "copyright") for line in owners.splitlines()}
    for file in [*sorted(files), *sorted(Path("/usr/share/common-licenses").glob("*GPL-[23]*"))]:
        if file.is_file():
            title = file.parent.name if file.name == "copyright" else file.name
            yield _section(title, [file.read_text(encoding="utf-8", errors="replace")])
