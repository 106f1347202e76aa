"""Collect the licences of everything that the app carries."""

import re
import subprocess
import tomllib
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

import lemma_data
from packaging.requirements import Requirement

PREFACE = """Topic Studio carries the software and data below, each under its own terms.

Python is under the Python Software Foundation License: https://docs.python.org/3/license.html

Qt and PySide6 are used under the GNU Lesser General Public License, version 3, which adds to the GNU General Public
License; both are below. They are unchanged, separate library files in this app's folder, and you may replace them.
Their source is at https://download.qt.io/official_releases/.

The font Noto Sans CJK SC is copyright Adobe, and Noto Sans Thai is copyright Google. Both are under the SIL Open Font
License 1.1 (OFL-1.1 below).

The State of the Union addresses are in the public domain, and come from the American Presidency Project.
"""
ICON_FONTS = """QtAwesome carries these fonts, unchanged: Font Awesome 5 and 6, and Elusive Icons (OFL-1.1);
Phosphor (MIT); Material Design Icons and Remix Icon (Apache-2.0); and Microsoft's Codicons (CC-BY-4.0)."""
LEMMA_SOURCES = f"""The app carries these dictionaries of simplemma's, unchanged:
{", ".join(sorted(lemma_data.LANGUAGES))}.
They are separate files that you may replace, and https://github.com/adbar/simplemma has the tools to read and build
them. They are derived from:

- Lemmatization Lists by Michal Měchura (ODbL-1.0)
- Wiktionary, as packaged by the Kaikki project, and the UniMorph project (CC-BY-SA-3.0 and CC-BY-SA-4.0)
- FreeLing's dictionaries: the Spanish Resource Grammar and the French Lefff (LGPLLR), and the German Morphy and the
  Italian Morph-it! (CC-BY-SA-3.0)
- spaCy's lookups data, and Wikidata's lexemes
- The Wikinflection corpus by Eleni Metheniti (CC-BY-4.0)
- PoliMorf and SGJP, for Polish
- Corrections drawn from the Universal Dependencies treebanks, each under its own licence:
  https://universaldependencies.org. Some of these treebanks are for non-commercial use only."""
MSGSPEC_SOURCES = """msgspec includes code from Ryu (copyright 2018 Ulf Adams) and Wuffs (copyright 2020 The Wuffs
Authors), both under Apache-2.0, and from musl (copyright Rich Felker and others) and yyjson, both under the MIT
licence, whose text is given under yyjson."""
PYPROJECT = Path(__file__).parent.parent / "pyproject.toml"
LICENCES = Path(__file__).with_name("licences")
# For each package, the files in LICENCES that apply to it or to its data, and that it does not carry itself.
MISSING_TEXTS = {
    "arro3-core": ["Apache-2.0"],
    "arro3-io": ["Apache-2.0"],
    "firecrawl-anydoc": ["anydoc"],
    "fontmeta": ["MPL-2.0"],
    "mplfonts": ["OFL-1.1"],
    "msgspec": ["Apache-2.0", "yyjson"],
    "pyside6_essentials": ["LGPL-3", "GPL-3"],
    "qtawesome": [
        "Font-Awesome-5",
        "Font-Awesome-6",
        "OFL-1.1",
        "Phosphor",
        "Material-Design-Icons",
        "Apache-2.0",
        "CC-BY-4.0",
    ],
    "rjieba": ["rjieba", "jieba-rs", "jieba"],
    "shiboken6": ["LGPL-3", "GPL-3"],
    "simplemma": ["ODbL-1.0", "CC-BY-4.0", "CC-BY-SA-3.0", "CC-BY-SA-4.0", "LGPLLR", "PoliMorf-SGJP"],
    "stopwordsiso": ["stopwords-iso"],
    "zstandard": ["zstd"],
}
CREDITS = {"msgspec": [MSGSPEC_SOURCES], "qtawesome": [ICON_FONTS], "simplemma": [LEMMA_SOURCES]}
LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)[^/]*(?<!\.py)(?<!\.pyc)$|/licenses/", re.IGNORECASE)


def _needed(requirements: Iterable[str], found: dict[str, Distribution]) -> dict[str, Distribution]:
    """Add the required packages to `found`, with all that they require in turn."""
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            package = distribution(requirement.name)
            if found.setdefault(package.name, package) is package:
                _needed(package.requires or (), found)
    return found


def _section(title: str, texts: Iterable[str]) -> str:
    return "\n\n".join(["", "=" * 80, title, *texts])


def _package_section(package: Distribution) -> str:
    about = package.metadata
    terms = about.get_all("License-Expression") or about.get_all("License") or []
    classes = [each for each in about.get_all("Classifier", []) if each.startswith("License")]
    files = (Path(str(file.locate())) for file in package.files or () if LICENCE_FILE.search(file.as_posix()))
    texts = list(dict.fromkeys(file.read_text(encoding="utf-8", errors="replace") for file in files if file.is_file()))
    name = package.name.lower()
    if name in MISSING_TEXTS:
        texts += [*CREDITS.get(name, []), f"See these texts below: {', '.join(MISSING_TEXTS[name])}."]
    if not texts:
        raise LookupError(f"{package.name} carries no licence text. Add one to {LICENCES.name} and to MISSING_TEXTS.")
    return _section(f"{package.name} {package.version}", [*terms, *classes, *texts])


def of_python_packages(*build_tools: str) -> str:
    """Return the notices for every system. `build_tools` are the packages that put code of their own into the app."""
    dependencies = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]["dependencies"]
    packages = _needed(dependencies, {}) | {name: distribution(name) for name in build_tools}
    sections = [_package_section(packages[name]) for name in sorted(packages, key=str.lower)]
    for name in sorted({name for names in MISSING_TEXTS.values() for name in names}):
        sections.append(_section(name, [(LICENCES / f"{name}.txt").read_text(encoding="utf-8")]))
    return PREFACE + "".join(sections)


def of_debian_libraries(folder: Path) -> Iterator[str]:
    """Yield the notices of the libraries that came from the building computer, and the licences that they cite."""
    patterns = [f"*/{library.name}" for library in folder.glob("lib*.so*") if not library.is_symlink()]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True, check=False).stdout
    files = {Path("/usr/share/doc", line.partition(":")[0], "copyright") for line in owners.splitlines()}
    for file in [*sorted(files), *sorted(Path("/usr/share/common-licenses").glob("*GPL-[23]*"))]:
        if file.is_file():
            title = file.parent.name if file.name == "copyright" else file.name
            yield _section(title, [file.read_text(encoding="utf-8", errors="replace")])
