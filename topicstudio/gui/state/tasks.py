"""Every kind of work that the window starts on a project, with what it reads and writes.

The job runner decides from these declarations alone what may run together, what must wait, and what is out of date.
"""

from dataclasses import dataclass
from enum import Flag, auto

from topicstudio.messages import N_


class Part(Flag):
    NOTHING = 0
    DOCUMENTS = auto()
    CORPUS = auto()  # This is what the next run will be trained on.
    RUNS = auto()
    VIEW = auto()  # This is the open run, together with the documents that it sees.
    SWEEP = auto()
    STABILITY = auto()
    EVOLUTION = auto()
    EVALUATION = auto()
    NEW_TEXTS = auto()
    ENCODERS = auto()  # These are installed for all projects.
    FILE = auto()
    WINDOW = auto()  # This is which project the window shows.
    CONTENTS = DOCUMENTS | CORPUS | RUNS | VIEW | SWEEP | STABILITY | EVOLUTION | EVALUATION | NEW_TEXTS


@dataclass(frozen=True, eq=False)
class Task:
    """A job works on a snapshot, so what it `reads` may change once it has begun. What it `holds` may not."""

    reads: Part = Part.NOTHING
    holds: Part = Part.NOTHING
    writes: Part = Part.NOTHING
    # Work that may take minutes has a name. Other work is refused in that name, and does not queue up behind it.
    lengthy: str = ""
    can_stop: bool = False  # It can end early with what it has so far.

    def must_follow(self, earlier: Task) -> bool:
        return bool(earlier.writes & (self.reads | self.holds | self.writes) or earlier.holds & self.writes)


_INPUT = Part.DOCUMENTS | Part.CORPUS

OPEN_PROJECT = Task(writes=Part.WINDOW)
READ_AGAIN = Task(writes=Part.CONTENTS, lengthy=N_("reading the files"))
SAVE = Task(writes=Part.FILE)
SAVE_AS = Task(writes=Part.FILE)
EXPORT = Task(holds=Part.DOCUMENTS)
INSTALL_ENCODER = Task(writes=Part.ENCODERS, lengthy=N_("installing an encoder"))

CHANGE_DOCUMENTS = Task(writes=_INPUT)
CHANGE_RECIPE = Task(holds=Part.DOCUMENTS, writes=Part.CORPUS)
CHANGE_SCOPE = Task(holds=Part.DOCUMENTS, writes=Part.CORPUS)
KEEP_TEXTS = Task(writes=Part.NEW_TEXTS)
DELETE = Task(writes=Part.CONTENTS)  # Any other job might need the documents or the run that it deletes.

OPEN_RUN = Task(holds=Part.DOCUMENTS, writes=Part.VIEW)
FIX = Task(holds=Part.DOCUMENTS, writes=Part.RUNS | Part.VIEW | Part.CORPUS)
CLUSTER = Task(writes=Part.VIEW)

TRAIN = Task(reads=_INPUT | Part.VIEW | Part.ENCODERS, writes=Part.RUNS, lengthy=N_("training"), can_stop=True)
SWEEP = Task(reads=_INPUT | Part.ENCODERS, writes=Part.SWEEP, lengthy=N_("comparing numbers of topics"), can_stop=True)
CHECK_STABILITY = Task(writes=Part.STABILITY, lengthy=N_("checking stability"))
EVOLVE = Task(reads=Part.DOCUMENTS, writes=Part.EVOLUTION, lengthy=N_("tracing the evolution"))
EVALUATE = Task(reads=_INPUT, writes=Part.EVALUATION, lengthy=N_("cross-validating"))
