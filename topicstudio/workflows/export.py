"""A run to a report or to tables. A failed or cancelled export leaves what was there."""

from dataclasses import replace
from pathlib import Path

from topicstudio.files import check_writable, replacing, replacing_in
from topicstudio.messages import InputError, _
from topicstudio.project.run import Run
from topicstudio.project.study import Study
from topicstudio.project.view import View
from topicstudio.report.build import build_report
from topicstudio.report.csv_format import write_csv
from topicstudio.report.tables import data_tables
from topicstudio.steps import Stage, Steps
from topicstudio.workflows.analyse import clustering_of


def export(study: Study, run: Run, target: Path, with_text: bool = True, clusters: int | None = None) -> Steps[Path]:
    """The target's suffix chooses the format, and the current language is the report's."""

    def view() -> View:
        return replace(study.view(run), clustering=clustering_of(study, run, clusters))

    yield Stage(_("Clustering"))
    if target.suffix.lower() in (".html", ".htm"):
        from topicstudio.report.html_format import render_html

        check_writable(target)
        report = yield from build_report(study.name, view(), with_text)
        with replacing(target) as draft:
            draft.write_text(render_html(report), encoding="utf-8")
    elif not target.suffix or target.is_dir():
        tables = data_tables(view(), with_text)
        with replacing_in(target) as drafts:
            for done, (name, table) in enumerate(tables.items()):
                yield Stage(_("Writing tables"), done, len(tables))
                write_csv(table, drafts / f"{name}.csv")
    else:
        raise InputError(
            _(
                "Cannot export a {suffix} file. Name an .html file for the report, or a folder for CSV tables.",
                suffix=target.suffix,
            )
        )
    return target
