"""List the files under the paths that the user gave, in folders and in archives alike."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath

from topicstudio.messages import InputError, _
from topicstudio.reading.archives import ARCHIVE, MAX_GIGABYTES, decompressed, is_archive, tar_members, zip_members
from topicstudio.reading.ledger import Unreadable

USUAL_RATIO = 4  # Text is compressed about this many times.
_SYSTEM_FILE = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|.*\.topics", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    name: str  # It is relative to what was dropped, so that no folder of the user's reaches a report.
    load: Callable[[], bytes]  # Both functions raise Unreadable if they fail.
    load_beside: Callable[[str], bytes]  # It reads another file of the same folder, given its name.
    size: int  # This is in bytes.
    label: str = ""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)


def list_entries(paths: Sequence[Path]) -> list[Entry]:
    """Subfolders become labels, and so do folders and archives that are dropped together."""
    entries = []
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises where it may not look)
            raise InputError(_("There is no file or folder named {path}.", path=printable(path)))
    roots = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))  # noqa: PTH100 (a link keeps its name)
    for root in roots:
        base = root if root.is_dir() and len(roots) == 1 else root.parent
        files = list(_walk(root, set())) if root.is_dir() else [root]
        for path in files:
            entry = Entry(
                printable(path.relative_to(base).as_posix()),
                partial(read_file, path),
                partial(_read_beside, path),
                _size(path),
            )
            entries += _unpacked(entry, alone=path == root and len(roots) == 1) if is_archive(path.name) else [entry]
    # A folder that only wraps the others, as in an unpacked archive, tells no documents apart.
    levels = zip(*(entry.path.parts[:-2] for entry in entries if len(entry.path.parts) > 1), strict=False)
    wrappers = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [
        replace(entry, label="/".join(ARCHIVE.sub("", part) for part in entry.path.parts[wrappers:-1]))
        for entry in entries
    ]


def printable(name: str | Path) -> str:
    """File names need not be valid Unicode, but what is stored must be."""
    return str(name).encode(errors="replace").decode()


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_GIGABYTES * 10**9:
            raise Unreadable("too_large", gigabytes=MAX_GIGABYTES)
        if not (path.is_file() or path.is_dir()):  # Reading a pipe or a device might never end.
            raise Unreadable("binary")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable("unreadable", cause=str(error.strerror)) from error


def _size(path: Path) -> int:
    """Return the file's size, or 0 if it will not be read anyway."""
    with suppress(OSError):
        size = path.stat().st_size
        return size if size <= MAX_GIGABYTES * 10**9 else 0
    return 0


def _read_beside(path: Path, name: str) -> bytes:
    return read_file(path.with_name(name))


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield the files in the same order on every system. A folder that cannot be listed is yielded like a file."""
    seen.add(folder.resolve())
    try:
        names = sorted(
            (path.name for path in folder.iterdir() if not _SYSTEM_FILE.fullmatch(path.name)), key=_natural_order
        )
    except OSError:
        yield folder
        return
    for path in map(folder.joinpath, names):
        if not os.path.isdir(path):  # noqa: PTH112
            yield path
        elif path.resolve() not in seen:
            yield from _walk(path, seen)


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name


def _unpacked(entry: Entry, alone: bool) -> list[Entry]:
    suffix = entry.name[len(ARCHIVE.sub("", entry.name)) :].lower()
    if suffix in (".gz", ".xz", ".bz2"):  # This is one file, which goes by the name that it had before.
        name = entry.name[: -len(suffix)]
        return [
            replace(entry, name=name, load=lambda: decompressed(entry.load(), suffix), size=USUAL_RATIO * entry.size)
        ]
    try:
        members = zip_members(entry.load()) if suffix == ".zip" else tar_members(entry.load(), suffix)
    except Unreadable as error:
        return [replace(entry, load=partial(_refuse, error))]
    paths = [PurePosixPath(printable(member.name).replace("\\", "/").lstrip("/")) for member in members]
    by_path = dict(zip(paths, members, strict=True))

    def load_beside(path: PurePosixPath, name: str) -> bytes:
        member = by_path.get(path.with_name(name))
        return member.load() if member else _refuse(Unreadable("empty"))

    ordered = sorted(zip(paths, members, strict=True), key=lambda pair: list(map(_natural_order, pair[0].parts)))
    found = [
        Entry(str(path) if alone else f"{entry.name}/{path}", member.load, partial(load_beside, path), member.size)
        for path, member in ordered
        if not any(_SYSTEM_FILE.fullmatch(part) for part in path.parts if part != "..")
    ]
    return found or [replace(entry, load=partial(_refuse, Unreadable("empty")))]


def _refuse(error: Unreadable) -> bytes:
    raise error
