"""One line for each run, which tells it apart from the project's other runs."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

from topicstudio.messages import N_, _, listed, ngettext
from topicstudio.models.fit import Settings
from topicstudio.models.registry import MODELS
from topicstudio.presentation.wording.selections import describe_selection
from topicstudio.project.run import RunEntry
from topicstudio.project.study import Study
from topicstudio.text.recipe import Recipe

LISTED_ITEMS = 3
MOST_LISTED_ITEMS = 10
# These name the fields of `Settings`, `Recipe` and `Splitting`. A field that is not here is shown by its own name.
SETTING_NAMES = {
    "iterations": N_("iterations"),
    "alpha": "α",
    "beta": "β",
    "optimise_priors": N_("optimised priors"),
    "min_documents": N_("fewest documents for a word"),
    "max_share": N_("largest share for a word"),
    "chunk_words": N_("passage length"),
    "stop_words": N_("stop words"),
    "kept_words": N_("kept words"),
    "languages": N_("stop lists"),
    "synonyms": N_("synonyms"),
    "lemmas": N_("lemmas"),
    "parts_of_speech": N_("parts of speech"),
    "drop_numbers": N_("numbers dropped"),
    "drop_duplicates": N_("duplicates set aside"),
    "dictionary": N_("dictionary"),
    "segmented": N_("already segmented"),
    "simplify": N_("folded to Simplified"),
    "fold_width": N_("full-width letters folded"),
    "drop_mail_headers": N_("e-mail headers removed"),
    "drop_quoted_replies": N_("quoted replies removed"),
}


def describe_runs(study: Study, with_titles: bool = True) -> dict[int, str]:
    """Return a line for each listed run, by its id, that has whatever differs among the runs."""
    entries = study.listed_runs
    # A fix is told apart by its parent and by what it changed, so the settings that it inherited are not repeated.
    compared = [entry for entry in entries if not entry.edit or study.runs[entry.parent or entry.id].is_deleted]
    details = _differences(study, compared)
    return {entry.id: _line(entry, details.get(entry.id, []), with_titles) for entry in entries}


def describe_run(entry: RunEntry) -> str:
    """Describe a run by itself, where there are no others to compare it with."""
    return _line(entry, [] if entry.edit else [_seed(entry), _selection(entry), _theme_count(entry)])


def _line(entry: RunEntry, details: Sequence[str], with_title: bool = True) -> str:
    model = MODELS[entry.settings.model]
    topics = entry.settings.topics
    parts = [_(model.name), f"K = {_('{topics} for each class', topics=topics) if model.needs_labels else topics}"]
    parts += filter(None, details)
    if entry.parent:
        parts.append(_("from run {parent}", parent=entry.parent))
    if entry.edit:
        parts.append(str(entry.edit))
    summary = _(", ").join(parts)
    if not with_title:
        line = summary
    elif entry.name:
        line = _("{name} (run {run}): {summary}", name=entry.name, run=entry.id, summary=summary)
    else:
        line = _("Run {run}: {summary}", run=entry.id, summary=summary)
    if entry.undone:
        return _("{name} (undone)", name=line)
    return _("{name} (stopped)", name=line) if entry.ending == "stopped" else line


def _differences(study: Study, entries: Sequence[RunEntry]) -> dict[int, list[str]]:
    def text_columns(entry: RunEntry) -> str:
        names = (name for table in study.documents.tables for name in table.text_columns(entry.origin.text_columns))
        return _("text from {columns}", columns=listed(dict.fromkeys(names)))

    details: dict[int, list[str]] = {entry.id: [] for entry in entries}
    aspects: list[Callable[[RunEntry], str]] = [_seed, _exclusions, text_columns, _label_columns]
    for entry in entries:
        details[entry.id].append(_selection(entry))  # A run of only some documents always says so.
    for aspect in aspects:
        phrases = [aspect(entry) for entry in entries]
        if len(set(phrases)) > 1:
            for entry, phrase in zip(entries, phrases, strict=True):
                details[entry.id].append(phrase)
    for differing in (_differing_themes, _differing_encoders, _differing_settings):
        for entry, phrases in zip(entries, differing(entries), strict=True):
            details[entry.id] += phrases
    # Runs of other documents may still read alike, for example after files were added.
    fingerprints: dict[tuple, set[str]] = {}
    keys = {entry.id: (entry.settings, *details[entry.id]) for entry in entries}
    for entry in entries:
        fingerprints.setdefault(keys[entry.id], set()).add(entry.origin.fingerprint)
    for entry in entries:
        if len(fingerprints[keys[entry.id]]) > 1:
            details[entry.id].append(ngettext("{n} document", "{n} documents", entry.origin.documents))
    return details


def _seed(entry: RunEntry) -> str:
    return _("seed {seed}", seed=entry.settings.seed)


def _selection(entry: RunEntry) -> str:
    selection = entry.origin.selection
    return _("trained on {selection}", selection=describe_selection(selection)) if selection else ""


def _exclusions(entry: RunEntry) -> str:
    count = entry.origin.excluded
    return ngettext("{n} document excluded", "{n} documents excluded", count) if count else ""


def _label_columns(entry: RunEntry) -> str:
    names = dict.fromkeys(filter(None, entry.origin.label_columns.values()))
    return _("labels from {columns}", columns=listed(names)) if names else ""


def _theme_count(entry: RunEntry) -> str:
    count = len(entry.settings.themes)
    return ngettext("{n} theme", "{n} themes", count) if count else ""


def _differing_themes(entries: Sequence[RunEntry]) -> list[list[str]]:
    """Return, for each run, the least that tells its themes from the others': their number, names or words."""
    lists = {entry.settings.themes for entry in entries}
    names = {themes: tuple(theme.name for theme in themes) for themes in lists}
    words = {themes: tuple(word for theme in themes for word in theme.words) for themes in lists}
    phrases = []
    for entry in entries:
        own = entry.settings.themes
        rivals = [themes for themes in lists if len(themes) == len(own)]
        namesakes = [themes for themes in rivals if set(names[themes]) == set(names[own])]
        if len(rivals) == 1:
            phrase = _theme_count(entry)
        elif len(namesakes) == 1:
            phrase = _("themes: {names}", names=_shown_list(names[own], [names[each] for each in rivals]))
        else:
            phrase = _("theme words: {words}", words=_shown_list(words[own], [words[each] for each in namesakes]))
        phrases.append([phrase] if phrase else [])
    return phrases


def _differing_encoders(entries: Sequence[RunEntry]) -> list[list[str]]:
    """Return each run's encoder if there are several. Its revision is shown only if another has the same name."""
    names = {each: each.rpartition("@")[0].rpartition("/")[2] for entry in entries if (each := entry.settings.encoder)}
    uses = Counter(names.values())
    shown = {each: f"{name}@{each.rpartition('@')[2][:7]}" if uses[name] > 1 else name for each, name in names.items()}
    return [[shown[entry.settings.encoder]] if len(shown) > 1 and entry.settings.encoder else [] for entry in entries]


def _differing_settings(entries: Sequence[RunEntry]) -> list[list[str]]:
    """Return, for each run, the settings on which the runs differ. A setting that has its default is left unsaid."""
    defaults = _flattened(Settings(), Recipe())
    runs = [_flattened(entry.settings, entry.origin.recipe) for entry in entries]
    phrases: list[list[str]] = [[] for _entry in entries]
    for field, default in defaults.items():
        values = [run[field] for run in runs]
        if field in ("model", "topics", "seed", "themes", "encoder") or all(value == values[0] for value in values):
            continue
        name = _(SETTING_NAMES.get(field, field.replace("_", " ")))
        for own, value in zip(phrases, values, strict=True):
            if field == "rules" and value != default:
                own.append(
                    _("rules switched off: {rules}", rules=listed(each for each in default if each not in value))
                )
            elif value != default:
                own.append(_("{setting}: {value}", setting=name, value=_shown(value, values)))
    return phrases


def _flattened(settings: Settings, recipe: Recipe) -> dict[str, Any]:
    parts = (settings, recipe, recipe.splitting)
    return {each.name: getattr(part, each.name) for part in parts for each in fields(part) if each.name != "splitting"}


def _shown(value: Any, values: Sequence[Any]) -> str:
    """Return one run's value of a setting in words. `values` has those of all the runs."""
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, tuple):
        return _shown_list(value, [other or () for other in values])
    return f"{value:g}" if isinstance(value, float) else str(value)


def _shown_list(own: tuple, lists: Sequence[tuple]) -> str:
    """Show the items that the fewest runs have, and as many of them as it takes to tell the lists apart."""
    runs_with = Counter(item for each in lists for item in each)
    items = sorted(own, key=runs_with.__getitem__)
    rivals = [set(other) for other in lists if len(other) == len(own) and set(other) != set(own)]
    count = LISTED_ITEMS
    while count < MOST_LISTED_ITEMS and any(rival.issuperset(items[:count]) for rival in rivals):
        count += 1
    shown = " ".join("/".join(map(str, item)) if isinstance(item, tuple) else str(item) for item in items[:count])
    if len(items) > count:
        return _("{items} and {count:,} more", items=shown, count=len(items) - count)
    return shown or _("(none)")
