"""The commands that need no display. Each returns its exit status."""

import io
import sys
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from topicstudio.cli.commands.effects import effects
from topicstudio.cli.commands.evolving import evolve
from topicstudio.cli.commands.exporting import export, infer
from topicstudio.cli.commands.managing import rescue, runs
from topicstudio.cli.commands.replaying import replay
from topicstudio.cli.commands.training import sweep, train
from topicstudio.messages import InputError
from topicstudio.project.lock import ProjectLock
from topicstudio.project.storage.blobs import Damaged
from topicstudio.project.storage.file import FileChanged

COMMANDS = {
    command.__name__: command for command in (train, sweep, export, effects, evolve, infer, replay, runs, rescue)
}


def run_command(arguments: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Some consoles cannot show Chinese.
    written = _project_written(arguments)
    try:
        with ProjectLock(written) if written else nullcontext():
            return COMMANDS[arguments.command](arguments)
    except FileChanged:
        raise
    except Damaged as error:
        if arguments.command == "rescue":
            raise
        path = getattr(arguments, "project", written)
        raise InputError(f'{error} To do so, run: topicstudio rescue "{path}" -o NEW.topics') from error


def _project_written(arguments: Namespace) -> Path | None:
    """Return the project that the command must change. One that is only read may be open in a window meanwhile."""
    if arguments.command == "runs":
        return arguments.project if arguments.name or arguments.delete else None
    return None if arguments.command in ("export", "effects", "evolve", "infer") else arguments.output
