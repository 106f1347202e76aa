"""Keep a recipe in a file, for use in another project."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from topicstudio.files import replacing
from topicstudio.messages import InputError, _
from topicstudio.text.recipe import Recipe
from topicstudio.text.rules import RULES
from topicstudio.text.stopwords import known_languages
from topicstudio.workflows.load import read_list

SUFFIX = ".recipe"


@dataclass(frozen=True)
class _RecipeFile:
    recipe: Recipe


def write_recipe(recipe: Recipe, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(_RecipeFile(recipe)), indent=1) + b"\n")


def read_recipe(path: Path) -> Recipe:
    try:
        recipe = msgspec.json.decode(read_list(path), type=_RecipeFile).recipe
    except msgspec.DecodeError as error:
        raise InputError(_("{name} is not a recipe. Save one on the Words page.", name=path.name)) from error
    if {*recipe.splitting.rules, *(recipe.languages or ())} - {*RULES, *known_languages()}:
        raise InputError(_("{name} was saved by a newer Topic Studio. Update to open it.", name=path.name))
    return recipe
