"""Writing files so that a failure leaves what was there before."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from topicstudio.messages import InputError, _


@contextmanager
def _drafts(target: Path, inside: Path) -> Iterator[Path]:
    """A temporary folder on the target's disk, from which a file can be moved in one step."""
    try:
        with tempfile.TemporaryDirectory(prefix=".topicstudio-", dir=inside) as folder:
            yield Path(folder)
    except OSError as error:
        message = _("Cannot write {path}: {cause}. Choose another place.", path=target, cause=error.strerror)
        raise InputError(message) from error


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
