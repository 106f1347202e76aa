"""Apply the command line's recipe options to a project's recipe."""

from argparse import Namespace
from typing import Any

from topicstudio.messages import InputError
from topicstudio.text.recipe import Recipe, split_synonyms, split_terms, split_words
from topicstudio.text.stopwords import known_languages
from topicstudio.text.themes import Theme, read_themes
from topicstudio.workflows.load import read_list
from topicstudio.workflows.recipe_files import read_recipe
from topicstudio.workflows.replay.withheld import word_lists

SAME_NAMES = (
    "min_documents",
    "max_share",
    "chunk_words",
    "lemmas",
    "drop_duplicates",
    "drop_quoted_replies",
    "segmented",
)
OPPOSITES = {
    "keep_numbers": "drop_numbers",
    "keep_traditional": "simplify",
    "keep_full_width": "fold_width",
    "keep_mail_headers": "drop_mail_headers",
}


def given_themes(arguments: Namespace) -> tuple[Theme, ...]:
    path = arguments.themes
    if not path:
        return ()
    text = read_list(path)
    try:
        themes = read_themes(text)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    if not themes:
        raise InputError(f"{path.name} has no themes. Write one on each line, as in “Sport: football, tennis”.")
    return themes


def given_lists(arguments: Namespace) -> dict[str, tuple]:
    """Return the word lists that were given, under the names that the recipe has for them."""
    files = {
        "stop_words": (arguments.stop_words, split_words),
        "kept_words": (arguments.keep_words, split_words),
        "dictionary": (arguments.dictionary, split_terms),
        "synonyms": (arguments.synonyms, split_synonyms),
    }
    return {name: split(read_list(path)) for name, (path, split) in files.items() if path}


def revised_recipe(arguments: Namespace, lists: dict[str, tuple], recipe: Recipe) -> Recipe:
    """Return the recipe with the options that were given. A word list is added to the recipe's own."""
    options = {name: value for name, value in vars(arguments).items() if value is not None}
    changes: dict[str, Any] = {name: options[name] for name in SAME_NAMES if name in options}
    changes |= {name: not options[option] for option, name in OPPOSITES.items() if option in options}
    if arguments.parts_of_speech:
        changes["parts_of_speech"] = "" if arguments.parts_of_speech == "all" else arguments.parts_of_speech
    if arguments.stop_lists is not None:
        changes["languages"] = split_words(arguments.stop_lists.lower().replace("none", ""))
        if set(changes["languages"]) - set(known_languages()):
            raise InputError(f"--stop-lists takes none, or some of: {' '.join(known_languages())}.")
    if arguments.reset_recipe:
        recipe = Recipe().changed(segmenters=recipe.splitting.segmenters)  # Those follow from the texts.
    if arguments.recipe:
        recipe = recipe.taking_over(read_recipe(arguments.recipe))
    recipe = recipe.with_rules(arguments.rules_off, are_on=False).with_rules(arguments.rules_on, are_on=True)
    return _with_lists(recipe, lists).changed(**changes)


def _with_lists(recipe: Recipe, given: dict[str, tuple]) -> Recipe:
    """Where a given list contradicts the recipe about a word, the given list wins."""
    lists = word_lists(recipe)
    kept = {word.lower() for word in given.get("kept_words", ())}
    kept -= {word.lower() for word in given.get("stop_words", ())}
    lists["stop_words"] = tuple(word for word in lists["stop_words"] if word.lower() not in kept)
    regrouped = {word.lower() for group in given.get("synonyms", ()) for word in group}
    groups = []
    for group in lists["synonyms"]:
        rest = tuple(word for word in group[1:] if word.lower() not in regrouped)
        if group in given.get("synonyms", ()) or len(rest) == len(group) - 1:
            groups.append(group)
        elif rest:
            groups.append((group[0], *rest))
    lists["synonyms"] = tuple(groups)
    for name, words in given.items():
        known = set(lists[name])
        lists[name] += tuple(word for word in words if word not in known)
    return recipe.changed(**lists)
