"""The command `effects`."""

from argparse import Namespace
from dataclasses import replace
from functools import partial

from topicstudio.analysis.findings.effects.estimation import Effects
from topicstudio.analysis.findings.effects.question import read_formula
from topicstudio.cli.commands.opening import opened_if_possible_for_change
from topicstudio.cli.console import follow, say
from topicstudio.cli.document_options import given_run, given_selection, with_given_types
from topicstudio.files import check_writable
from topicstudio.messages import InputError
from topicstudio.presentation.wording import effects as wording
from topicstudio.project import effects as answering
from topicstudio.project.choices import Analysis
from topicstudio.project.matching import find_field
from topicstudio.project.run import Run
from topicstudio.project.study import Study
from topicstudio.project.view import View
from topicstudio.workflows.effects import check_across_seeds, keep_analysis, write_effects
from topicstudio.workflows.export import guard_for


def effects(arguments: Namespace) -> int:
    output = arguments.output
    if output.suffix.lower() != ".csv":
        raise InputError(f"Cannot write {output}: name a .csv file.")
    check_writable(output)
    with opened_if_possible_for_change(arguments.project) as (project, obstacle):
        if obstacle and (arguments.check_seeds or arguments.forget):
            raise obstacle
        guard = guard_for(project, arguments.overwrite)
        guard.check(output)
        study = replace(project.study, documents=with_given_types(arguments, project.study.documents))
        run = given_run(arguments, study)
        analysis = _given_analysis(arguments, study, run)
        view = study.opened(run).view
        found = answering.effects(view, analysis)
        _say_how_it_went(view, analysis, found)
        say(*follow(write_effects(run, analysis, found, output, guard)).notes)
        if obstacle and not arguments.no_keep:
            say(f"The analysis was not kept for the project's reports. {obstacle}")
        elif not arguments.no_keep:
            kept = project.commit(partial(_with_analysis, arguments, analysis)).choices.kept_analyses
            say(f"The project keeps this for its reports, as analysis {kept.index(analysis) + 1}.")
        if arguments.check_seeds:
            follow(check_across_seeds(project, run, [found]))
            run = replace(run, entry=project.study.runs[run.id])
    for finding in (findings := wording.findings(run, found)):
        print(wording.describe_difference(run, found, *finding))
    if found.estimated and not findings:
        print(f"No topic shows a clear difference by {found.design.interest.name}.")
    return 0


def _given_analysis(arguments: Namespace, study: Study, run: Run) -> Analysis:
    field = partial(find_field, study.documents)
    cluster_by = field(arguments.cluster_by) if arguments.cluster_by else ""
    question = replace(read_formula(arguments.formula, field), cluster_by=cluster_by, as_fitted=arguments.as_fitted)
    return Analysis(question, given_selection(arguments, study.documents, study, lambda: run))


def _say_how_it_went(view: View, analysis: Analysis, found: Effects) -> None:
    obstacles = wording.describe_obstacles(found.coefficients, found.design.terms)
    if all(found.coefficients.obstacles):
        raise InputError(" ".join(obstacles))
    say(*wording.describe_left_out(view, analysis, found), *wording.describe_cautions(view, found), *obstacles)


def _with_analysis(arguments: Namespace, analysis: Analysis, study: Study) -> Study:
    """The columns' types are kept too, since the analysis would mean something else without them."""
    study = replace(study, documents=with_given_types(arguments, study.documents))
    return keep_analysis(study.with_choices(kept_analyses=()) if arguments.forget else study, analysis)
