"""What confidential settings leave out, and how a replay puts it back.

A mark stands where something was left out. Nothing is kept from which it could be guessed, not even a checksum.
"""

import csv
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from topicstudio.messages import InputError, _, ngettext
from topicstudio.models.fit import Settings
from topicstudio.project.edits import Edit
from topicstudio.project.selection import TopicCondition
from topicstudio.reading.documents import Documents
from topicstudio.reading.ledger import WITHHELD
from topicstudio.reading.options import ImportBatch, ReadingOptions, Roles
from topicstudio.text.recipe import Recipe
from topicstudio.text.themes import Theme, theme_phrases
from topicstudio.workflows.replay.renaming import with_positions
from topicstudio.workflows.replay.script import Script, SweepPlan, TrainingInput
from topicstudio.workflows.themes import with_theme_phrases

LIST_OPTIONS = {
    "stop_words": "--stop-words",
    "kept_words": "--keep-words",
    "dictionary": "--dictionary",
    "synonyms": "--synonyms",
}
_MARKS = {name: ((WITHHELD,),) if name == "synonyms" else (WITHHELD,) for name in LIST_OPTIONS}
_FIX_SIZES = {"stop": 1, "phrase": 1, "synonym": 2}  # Each kind of fix has at least this many words.


@dataclass(frozen=True)
class Supplied:
    """What the user gives in place of what was withheld."""

    lists: dict[str, tuple] = field(default_factory=dict)  # The keys are those of LIST_OPTIONS.
    fixes: Sequence[Edit] = ()
    options: ReadingOptions = ReadingOptions()
    themes: tuple[Theme, ...] = ()


def word_lists(recipe: Recipe) -> dict[str, tuple]:
    return {name: getattr(recipe.splitting if name == "dictionary" else recipe, name) for name in LIST_OPTIONS}


def confidential_script(script: Script, documents: Documents) -> Script:
    """Return the script without names and words. A replay is given one set of lists, so a sweep with others goes."""
    script = with_positions(script, documents)
    sweep = script.sweep
    themes = script.settings.themes
    if sweep and _has_words(sweep):
        is_alike = word_lists(sweep.trained_on.recipe) == word_lists(script.trained_on.recipe)
        is_alike = is_alike and sweep.settings.themes == themes
        sweep = replace(sweep, settings=_without_themes(sweep.settings)) if is_alike else None
    return replace(
        script,
        batches=_without_names(script.batches, documents),
        steps=tuple(replace(step, edit=step.edit and step.edit.anonymous()) for step in script.steps),
        settings=_without_themes(script.settings),
        checked_analyses=(),
        sweep=sweep,
        choices=replace(script.choices.without_columns(), themes=()),
        next_input=replace(script.next_input, recipe=Recipe()),
        keeps_run_recipe=True,
        confidential=True,
    ).with_inputs(lambda given: _without_words(given, themes))


def _has_words(sweep: SweepPlan) -> bool:
    return bool(sweep.settings.themes) or any(word_lists(sweep.trained_on.recipe).values())


def _without_themes(settings: Settings) -> Settings:
    return replace(settings, themes=(Theme(WITHHELD, ()),) * len(settings.themes))


def _without_words(given: TrainingInput, themes: Sequence[Theme]) -> TrainingInput:
    """One condition that lists the documents by their ids takes the place of the user's own."""
    lists = word_lists(given.recipe)
    implied = {word for group in given.recipe.synonyms for word in group}
    implied.update(theme_phrases(themes, given.recipe.changed(dictionary=()).splitting))
    if implied.issuperset(lists["dictionary"]):  # Reading the synonyms and the themes puts these into it again.
        lists["dictionary"] = ()
    recipe = given.recipe.changed(**{name: _MARKS[name] if words else () for name, words in lists.items()})
    coverage = given.coverage
    # No run has the number 0, which tells this condition from one on a topic.
    selection = (TopicCondition(0, 0, "", coverage.unselected, negated=True),) if coverage and given.selection else ()
    return replace(given, recipe=recipe, selection=selection)


def _without_names(batches: Sequence[ImportBatch], documents: Documents) -> tuple[ImportBatch, ...]:
    """Return the batches with marks for the names of columns and files in their reading options."""
    chosen = set[Roles]()
    for batch in batches:
        options = batch.options
        names = options.roles_for and [table.name for table in documents.tables]
        chosen |= {options.roles_for.get(name, options.roles) for name in names or [""]}
    are_alike = len(chosen) == 1  # If so, the usual options can name the columns of all tables.
    roles = chosen.pop() if are_alike else Roles()
    marks: dict[str, Any] = {role: WITHHELD for role, name in asdict(roles).items() if name}
    marks["text"] = (WITHHELD,) if roles.text else ()
    return tuple(
        replace(
            batch,
            options=replace(
                batch.options,
                roles=replace(roles, **marks),
                roles_for={} if are_alike else {WITHHELD: Roles()},
                encoding_for=frozenset([WITHHELD] if batch.options.encoding_for else []),
                usual_text=(),
                join_by=WITHHELD if batch.options.join_by else "",
            ),
        )
        for batch in batches
    )


def completed(script: Script, supplied: Supplied) -> Script:
    """Return the script with what it withheld put back, or raise an error that names the options to add."""
    if not script.confidential:
        if supplied != Supplied():
            raise InputError(_("These settings are complete. Leave out the word lists, themes, columns and fixes."))
        return script
    restorer = _Restorer(supplied)
    batches = tuple(replace(batch, options=restorer.options(batch.options)) for batch in script.batches)
    trained_on = restorer.training_input(script.trained_on)
    settings = restorer.settings(script.settings)
    sweep = script.sweep
    if sweep and _has_words(sweep):
        given = restorer.training_input(sweep.trained_on)
        sweep = replace(sweep, trained_on=given, settings=restorer.settings(sweep.settings))
    edits = restorer.edits([step.edit for step in script.steps])
    steps = tuple(replace(step, edit=edit) for step, edit in zip(script.steps, edits, strict=True))
    restorer.check_complete()
    return replace(script, batches=batches, trained_on=trained_on, settings=settings, sweep=sweep, steps=steps)


class _Restorer:
    """It fills the marks with what was supplied, and gathers the options that are still needed."""

    def __init__(self, supplied: Supplied) -> None:
        self._supplied = supplied
        self._lacking: list[str] = []

    def training_input(self, given: TrainingInput) -> TrainingInput:
        lists = self._supplied.lists
        for name, words in word_lists(given.recipe).items():
            if words and name not in lists:
                self._lacking.append(f"{LIST_OPTIONS[name]} FILE")
        return replace(given, recipe=with_theme_phrases(given.recipe.changed(**lists), self._supplied.themes))

    def settings(self, settings: Settings) -> Settings:
        count = len(settings.themes)
        if count == len(self._supplied.themes):
            return replace(settings, themes=self._supplied.themes)
        if not count:
            raise InputError(_("These settings have no themes. Leave out --themes."))
        self._lacking.append(ngettext("--themes FILE with {n} theme", "--themes FILE with {n} themes", count))
        return settings

    def options(self, options: ReadingOptions) -> ReadingOptions:
        given = self._supplied.options
        names = {role: getattr(given.roles, role) for role, mark in asdict(options.roles).items() if mark}
        if not given.roles_for:
            self._lacking += [f"--{role}-column C" for role, name in names.items() if not name]
            self._lacking += ["--column-of FILE ROLE C"] if options.roles_for else []
        if options.join_by and not given.join_by:
            self._lacking.append("--join-by C")
        if options.encoding_for and not given.encoding_for:
            self._lacking.append("--encoded-file FILE")
        return replace(
            options,
            roles=replace(options.roles, **names),
            roles_for=given.roles_for,
            join_by=options.join_by and given.join_by,
            encoding_for=given.encoding_for if options.encoding_for else frozenset(),
        )

    def edits(self, edits: Sequence[Edit | None]) -> list[Edit | None]:
        kinds = [edit.kind for edit in edits if edit and edit.words]
        if kinds == [fix.kind for fix in self._supplied.fixes]:
            fixes = iter(self._supplied.fixes)
            return [next(fixes) if edit and edit.words else edit for edit in edits]
        if not kinds:
            raise InputError(_("These settings lack no fix. Leave out --fixes."))
        lines = "; ".join(f"{kind}: {', '.join([WITHHELD] * _FIX_SIZES[kind])}" for kind in kinds)
        self._lacking.append(
            ngettext(
                "--fixes FILE with {n} line ({lines})", "--fixes FILE with {n} lines ({lines})", len(kinds), lines=lines
            )
        )
        return list(edits)

    def check_complete(self) -> None:
        if self._lacking:
            message = _(
                "These settings are confidential, so they lack some of what the result was made with. Add {options}.",
                options=", ".join(dict.fromkeys(self._lacking)),
            )
            raise InputError(message)


def read_fixes(text: str, file_name: str) -> list[Edit]:
    """Return the fixes in lines such as "stop: smith, jones", "synonym: car, auto" and "phrase: sea level"."""
    fixes = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        kind, _colon, rest = (part.strip() for part in line.partition(":"))
        cells = [rest] if kind == "phrase" else next(csv.reader([rest], skipinitialspace=True))
        words = tuple(filter(None, map(str.strip, cells)))
        if kind not in _FIX_SIZES or len(words) < _FIX_SIZES[kind]:
            message = _(
                "Line {line} of {name} is not a fix. Write “stop: a, b”, “synonym: a, b” or “phrase: a b”.",
                line=number,
                name=file_name,
            )
            raise InputError(message)
        fixes.append(Edit(kind, words))
    return fixes
