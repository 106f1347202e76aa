"""Open zip and tar archives and compressed files, within limits on what they unpack to."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from topicstudio.reading.decoding import decode
from topicstudio.reading.ledger import Unreadable

MAX_GIGABYTES = 2
MAX_UNPACKED_GIGABYTES = 4
MAX_UNPACKED_FILES = 1_000_000
TRUSTED_BYTES = 2**28  # Beyond this size, a compressed file is measured before it is held in memory.
ARCHIVE = re.compile(r"\.(?:zip|tgz|tar|(?:tar\.)?(?:gz|xz|bz2))$", re.IGNORECASE)
_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"\xfd7zXZ": lzma, b"BZh": bz2}
_ERRORS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    NotImplementedError,
    EOFError,
    ValueError,
    OSError,
)


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    load: Callable[[], bytes]  # It raises Unreadable if it fails.


def is_archive(name: str) -> bool:
    return bool(ARCHIVE.search(name))


def too_large() -> Unreadable:
    return Unreadable("unpacks_too_large", gigabytes=MAX_UNPACKED_GIGABYTES, files=MAX_UNPACKED_FILES)


def _check_limits(sizes: list[int]) -> None:
    if len(sizes) > MAX_UNPACKED_FILES or sum(sizes) > MAX_UNPACKED_GIGABYTES * 10**9:
        raise too_large()


def open_zip(data: bytes, suffix: str) -> zipfile.ZipFile:
    """Open an archive, or a file such as a .docx that is one. A member never unpacks to more than it declares."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ERRORS as error:
        raise Unreadable("damaged", suffix=suffix) from error
    _check_limits([member.file_size for member in archive.infolist()])
    return archive


def zip_members(data: bytes) -> list[Member]:
    archive = open_zip(data, ".zip")
    members = [member for member in archive.infolist() if not member.is_dir()]

    def read(member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & 1:
            raise Unreadable("password")
        return _guarded(partial(archive.read, member), member.file_size, ".zip")

    pairs = zip(_member_names(members), members, strict=True)
    return [Member(name, member.file_size, partial(read, member)) for name, member in pairs]


def tar_members(data: bytes, suffix: str) -> list[Member]:
    """Links and devices are passed over, and nothing is ever written to the disk."""
    data = decompressed(data, suffix, MAX_UNPACKED_GIGABYTES, too_large())
    try:
        archive = tarfile.TarFile(fileobj=io.BytesIO(data), encoding="utf-8")
        members = list(islice(filter(tarfile.TarInfo.isfile, archive), MAX_UNPACKED_FILES + 1))
    except _ERRORS as error:
        raise Unreadable("damaged", suffix=suffix) from error
    _check_limits([member.size for member in members])

    def read(member: tarfile.TarInfo) -> bytes:
        content = archive.extractfile(member)
        return _guarded(content.read, member.size, suffix) if content else b""

    return [Member(member.name, member.size, partial(read, member)) for member in members]


def decompressed(data: bytes, suffix: str, gigabytes: float = 0, refusal: Unreadable | None = None) -> bytes:
    """Data that is not compressed is returned as it is, since browsers often unpack a file and keep its name."""
    module = next((module for start, module in _DECOMPRESSORS.items() if data.startswith(start)), None)
    if not module:
        return data
    limit = int((gigabytes or MAX_GIGABYTES) * 10**9)
    try:
        with module.open(io.BytesIO(data)) as stream:
            content = stream.read(min(TRUSTED_BYTES, limit))
            if not stream.read(1):
                return content
            # These formats declare no size that could be trusted. Seeking unpacks the rest without keeping it.
            if stream.seek(limit + 1) > limit:
                raise refusal or Unreadable("too_large", gigabytes=MAX_GIGABYTES)
        return module.decompress(data)
    except _ERRORS as error:
        raise Unreadable("damaged", suffix=suffix) from error


def _guarded(read: Callable[[], bytes], size: int, suffix: str) -> bytes:
    if size > MAX_GIGABYTES * 10**9:
        raise Unreadable("too_large", gigabytes=MAX_GIGABYTES)
    try:
        return read()
    except _ERRORS as error:
        raise Unreadable("damaged", suffix=suffix) from error


def _member_names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in the local encoding and does not say which; `zipfile` then takes them for cp437."""
    unmarked = [member.filename for member in members if not member.flag_bits & 0x800]
    names: dict[str, str] = {}
    with suppress(Unreadable, ValueError):
        names = dict(zip(unmarked, decode("\n".join(unmarked).encode("cp437")).text.split("\n"), strict=True))
    return [names.get(member.filename, member.filename) for member in members]
