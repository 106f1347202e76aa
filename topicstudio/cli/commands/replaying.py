"""The command `replay`."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from topicstudio.cli.console import follow, print_run, say
from topicstudio.cli.document_options import given_roles
from topicstudio.cli.encoder_options import provide_encoder, refuse_encoder
from topicstudio.cli.recipe_options import given_lists, given_themes
from topicstudio.messages import InputError
from topicstudio.presentation.wording.methods import ROLES
from topicstudio.reading.options import ReadingOptions, Roles
from topicstudio.workflows.load import read_list
from topicstudio.workflows.replay import repeating
from topicstudio.workflows.replay.loading import read_settings
from topicstudio.workflows.replay.withheld import Supplied, completed, read_fixes


def replay(arguments: Namespace) -> int:
    script = completed(read_settings(arguments.settings), _supplied(arguments))
    encoder = script.settings.encoder or (arguments.encoder and script.sweep and script.sweep.settings.encoder)
    if encoder:
        follow(provide_encoder(arguments, encoder))
    else:
        refuse_encoder(arguments, "these settings, which use no encoder")
    work = repeating.replay(script, arguments.inputs, arguments.output, arguments.anyway, arguments.threads)
    result = follow(work, stoppable=False)
    print_run(result.run, arguments.output)
    say(*result.notes)
    if result.is_identical:
        say("The result is identical to the one that these settings describe.")
    elif result.is_same_input and script.settings.encoder:
        raise InputError(
            "The input is the same but the result differs. An encoder may round differently on another kind of "
            "processor. Use the computer and the version that saved the settings."
        )
    elif result.is_same_input:
        raise InputError("The input is the same but the result differs. Use the version that saved the settings.")
    else:
        say("The input has changed, so the result differs. Topics were not named, merged or split.")
    return 0


def _supplied(arguments: Namespace) -> Supplied:
    roles_for: dict[str, Roles] = {}
    for file, role, name in arguments.column_of:
        if role not in ROLES:
            raise InputError(f"--column-of takes a file, a role and a column. The roles are {', '.join(ROLES)}.")
        roles = roles_for.get(file, Roles())
        choice: Any = (*roles.text, name) if role == "text" else name
        roles_for[file] = replace(roles, **{role: choice})
    encoded = frozenset(arguments.encoded_file)
    options = ReadingOptions(given_roles(arguments), roles_for, encoding_for=encoded, join_by=arguments.join_by)
    fixes = read_fixes(read_list(arguments.fixes), arguments.fixes.name) if arguments.fixes else []
    return Supplied(given_lists(arguments), tuple(fixes), options, given_themes(arguments))
