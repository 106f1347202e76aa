"""Open a project for a command that keeps its result there if it can."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from topicstudio.messages import InputError
from topicstudio.project.lock import ProjectLock
from topicstudio.project.project import Project


@contextmanager
def opened_if_possible_for_change(path: Path) -> Iterator[tuple[Project, InputError | None]]:
    """Yield the project, and the reason if it cannot be changed. One that is open in a window can still be read."""
    with ExitStack() as stack:
        obstacle = None
        try:
            stack.enter_context(ProjectLock(path))
        except InputError as error:
            obstacle = error
        project = stack.enter_context(closing(Project.open(path)))
        try:
            if not obstacle:
                project.check_writable()
        except InputError as error:
            obstacle = error
        yield project, obstacle
