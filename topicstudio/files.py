"""Writing files so that a failure leaves what was there before."""

import errno
import os
import platform
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from topicstudio.messages import InputError, _

DRAFT = f".topicstudio-{zlib.crc32(os.fsencode(platform.node())):08x}-"


@contextmanager
def _drafts(target: Path, inside: Path) -> Iterator[Path]:
    """A temporary folder on the target's disk, from which a file can be moved in one step."""
    try:
        _clear_abandoned(inside)
        with tempfile.TemporaryDirectory(prefix=f"{DRAFT}{os.getpid()}-", dir=inside) as folder:
            yield Path(folder)
    except OSError as error:
        message = _("Cannot write {path}: {cause}. Choose another place.", path=target, cause=error.strerror)
        raise InputError(message) from error


def _clear_abandoned(folder: Path) -> None:
    """Drafts that a killed process of this computer has left. They may be large, and hold the user's texts."""
    for draft in folder.glob(f"{DRAFT}*-*"):
        import psutil

        owner = draft.name.removeprefix(DRAFT).partition("-")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(draft, ignore_errors=True)


def _check_replaceable(target: Path) -> None:
    """Moving a file into place would get round the protection of the one that is there."""
    if target.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def check_writable(target: Path) -> None:
    """Fail before the work, not after it."""
    with _drafts(target, target.parent):
        _check_replaceable(target)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write, which takes the place of `target` once the block has succeeded."""
    with _drafts(target, target.parent) as folder:
        _check_replaceable(target)
        yield folder / target.name
        with (folder / target.name).open("rb+") as written:
            os.fsync(written.fileno())  # or a power cut could leave an empty file in the old one's place
        (folder / target.name).replace(target)


@contextmanager
def replacing_in(target: Path) -> Iterator[Path]:
    """A folder to write files to, which move into the folder `target` once the block has succeeded."""
    with _drafts(target, target if os.path.isdir(target) else target.parent) as folder:  # noqa: PTH112
        yield folder
        target.mkdir(exist_ok=True)
        for draft in folder.iterdir():
            _check_replaceable(target / draft.name)
        for draft in list(folder.iterdir()):
            draft.replace(target / draft.name)
