"""Write files atomically, so that a failure leaves what was there before."""

import errno
import os
import platform
import secrets
import shutil
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from topicstudio.messages import InputError, _

DRAFT = f".topicstudio-{zlib.crc32(os.fsencode(platform.node())):08x}-"


def data_folder() -> Path:
    """Return the folder for the app's own data. It is not in Documents, which is often copied to a cloud."""
    from platformdirs import user_data_path

    return Path(os.environ.get("TOPICSTUDIO_HOME") or user_data_path("Topic Studio", appauthor=False)).absolute()


@contextmanager
def _drafts(target: Path, inside: Path) -> Iterator[Path]:
    """Yield a temporary folder on the target's disk, from which a file can be moved in one step."""
    folder = inside / f"{DRAFT}{os.getpid()}-{secrets.token_hex(4)}"
    try:
        _clear_abandoned(inside)
        # On Windows a file takes its access rights from the folder in which it is made, and keeps them when it is
        # moved. A private folder there, such as `tempfile` makes, would leave the result readable by its owner alone.
        folder.mkdir(0o777 if platform.system() == "Windows" else 0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        message = _("Cannot write {path}: {cause}. Choose another place.", path=target, cause=error.strerror)
        raise InputError(message) from error


def _clear_abandoned(folder: Path) -> None:
    """Delete the drafts of this computer's killed processes. They may be large, and hold the user's texts."""
    for draft in folder.glob(f"{DRAFT}*-*"):
        import psutil

        owner = draft.name.removeprefix(DRAFT).partition("-")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(draft, ignore_errors=True)


def _check_replaceable(target: Path) -> None:
    """Refuse a folder or a read-only file, since moving a file into place would bypass its protection."""
    if target.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def _keep_permissions(target: Path, draft: Path) -> None:
    """Give the draft the group and the mode of the file that it will replace."""
    if not target.exists():
        return
    with suppress(OSError):  # Some file systems have neither, and only a member may give a file to a group.
        if draft.stat().st_gid != target.stat().st_gid:
            shutil.chown(draft, group=target.stat().st_gid)
    with suppress(OSError):
        shutil.copymode(target, draft)


def check_writable(target: Path) -> None:
    """Raise now if `target` cannot be written, so that no work is wasted."""
    with _drafts(target, target.parent):
        _check_replaceable(target)


def check_folder(target: Path) -> None:
    """Raise now if `target` is no folder that can be written to, and cannot become one."""
    with _drafts(target, target if os.path.isdir(target) else target.parent):  # noqa: PTH112
        if target.exists() and not target.is_dir():
            raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write, which takes the place of `target` once the block has succeeded."""
    with _drafts(target, target.parent) as folder:
        _check_replaceable(target)
        yield folder / target.name
        with (folder / target.name).open("rb+") as written:
            os.fsync(written.fileno())  # Otherwise a power cut could leave an empty file in place of the old one.
        _keep_permissions(target, folder / target.name)
        (folder / target.name).replace(target)


@contextmanager
def replacing_in(target: Path, outdated: Collection[str] = ()) -> Iterator[Path]:
    """Yield a folder to write files to, which move into the folder `target` once the block has succeeded.

    The files of `target` that `outdated` names by then are deleted. Either all of this happens, or none of it.
    """
    with _drafts(target, target if os.path.isdir(target) else target.parent) as folder:  # noqa: PTH112
        new = folder / "new"
        old = folder / "old"
        new.mkdir()
        old.mkdir()
        yield new
        names = sorted(draft.name for draft in new.iterdir())
        target.mkdir(exist_ok=True)
        for name in (*names, *outdated):
            _check_replaceable(target / name)
        for name in names:
            _keep_permissions(target / name, new / name)
        replaced = [(target / name, old / name) for name in (*names, *outdated) if (target / name).exists()]
        _move_all([*replaced, *((new / name, target / name) for name in names)])


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Move files, and move them back if one cannot be moved, as when Excel has it open on Windows."""
    with ExitStack() as undo:
        for source, destination in moves:
            source.replace(destination)
            undo.callback(destination.replace, source)
        undo.pop_all()
