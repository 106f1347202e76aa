"""The command `evolve`."""

from argparse import Namespace
from dataclasses import replace

from topicstudio.analysis.findings.evolution.stages import USUAL_STAGES, read_starts
from topicstudio.cli.commands.opening import opened_if_possible_for_change
from topicstudio.cli.console import follow, say
from topicstudio.cli.document_options import given_run, given_selection, with_given_types
from topicstudio.files import check_folder
from topicstudio.messages import InputError
from topicstudio.presentation.evolution_charts import evolution_sankey
from topicstudio.presentation.evolution_story import Story
from topicstudio.presentation.wording import evolution as wording
from topicstudio.project import evolution, queries
from topicstudio.project.kept_evolution import Plan, code_of
from topicstudio.project.view import View
from topicstudio.workflows.evolution import find_evolution, with_evolution, write_evolution
from topicstudio.workflows.export import export_figure, guard_for


def evolve(arguments: Namespace) -> int:
    folder = arguments.output
    check_folder(folder)
    with opened_if_possible_for_change(arguments.project) as (project, obstacle):
        guard = guard_for(project, arguments.overwrite)
        figure = arguments.figure and folder / f"evolution.{arguments.figure}"
        if figure:
            guard.check(figure)
        study = replace(project.study, documents=with_given_types(arguments, project.study.documents))
        run = given_run(arguments, study)
        view = (
            study.opened(run)
            .with_choices(selection=given_selection(arguments, study.documents, study, lambda: run))
            .view
        )
        plan = _given_plan(arguments, view, len(study.provenance.removals))
        kept = follow(find_evolution(run, plan, arguments.threads))
        if arguments.threshold:
            kept = replace(kept, annotations=replace(kept.annotations, threshold=arguments.threshold))
        story = Story(view, kept)
        say(*follow(write_evolution(story, folder, guard)).notes)
        if figure:
            follow(export_figure(evolution_sankey(story), figure, arguments.greyscale, guard))
        if obstacle:
            say(f"The evolution was not kept for the project's reports. {obstacle}")
        else:
            project.commit(lambda latest: with_evolution(latest, run.id, kept))
    for node in story.nodes:
        topic = kept.topic(node)
        events = wording.describe_events(story.links, node)
        print(f"{code_of(node):>5} {topic.share:6.1%}  {events:<26}{' '.join(topic.top_words(8))}")
    say(
        f"Links have a similarity of at least {kept.threshold:.2f} (calibrated: {kept.found.threshold:.2f}).",
        wording.describe_tally(story.links),
        wording.describe_chance(kept),
    )
    return 0


def _given_plan(arguments: Namespace, view: View, removals: int) -> Plan:
    if view.selection and not queries.studied(view).any():
        raise InputError(f"No document of run {view.trained.id} meets the conditions. Loosen them.")
    if arguments.stages is not None:
        starts = read_starts(arguments.stages)
    else:
        count = arguments.equal_stages or arguments.changing_stages or USUAL_STAGES
        starts = evolution.proposed_starts(view, count, not arguments.equal_stages)
    plan = evolution.plan_for(view, starts, evolution.read_counts(arguments.topics), removals)
    stages = evolution.planned_stages(view, plan)
    say(wording.describe_sizes(stages, evolution.left_out(view, stages)))
    return plan
