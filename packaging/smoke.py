"""Do the main jobs with a built app's command line, on any system: python packaging/smoke.py PROGRAM"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import arro3.core
import arro3.io
import pandas

sys.path.append(str(Path(__file__).resolve().parent.parent))
from tests import tiny_encoder

REPORTS = ("报告.html", "报告.docx", "报告.pdf", "报告.xlsx", "settings.json")


def use_command_line(run: Callable[..., object], folder: Path) -> None:
    """`run` calls the program in `folder`, and raises if that fails."""
    run("train", "--chinese-sample", "-o", "中文.topics", "--model", "labeled", "-k", "1", "--lemmas")
    run("sweep", "--sample", "-o", "sample.topics", "-k", "3,5", "--seeds", "2", "--iterations", "10")
    run("effects", "sample.topics", "-o", "effects.csv", "--formula", "s(date) + party")
    encoder = tiny_encoder.build(folder / "编码器")
    (encoder / "model.safetensors").chmod(0o644)  # It is written as private, and the app may run as another user.
    run("train", "--chinese-sample", "-o", "meaning.topics", "--model", "semantic", "--encoder", encoder)
    for name in REPORTS:
        run("export", "中文.topics", "-o", name, "--language", "zh")
    run("replay", "settings.json", "-o", "again.topics")
    run("export", "again.topics", "-o", "tables")
    # Reading its own reports brings in each reader.
    run("infer", "中文.topics", *REPORTS[:4], "tables/documents.csv", "-o", "new.csv")
    write_other_formats(folder / "other")
    run("train", "other", "-o", "other.topics", "-k", "2")
    run("export", "other.topics", "-o", "other_tables")
    assert (folder / "other_tables" / "documents.csv").read_text(encoding="utf-8").count(",ok,") == 6
    assert all((folder / name).stat().st_size > 500 for name in (*REPORTS, "new.csv", "effects.csv"))


def write_other_formats(folder: Path) -> None:
    """Write six documents, each of which needs another library to be read or cut into words."""
    folder.mkdir()
    table = pandas.DataFrame({"text": ["The river flooded the valley."], "date": ["5. März 2019"]})
    table.to_stata(folder / "a.dta", version=118)
    texts = arro3.core.Array(["Rain fell."], arro3.core.DataType.string())
    arro3.io.write_parquet(arro3.core.Table.from_pydict({"text": texts}), folder / "b.parquet")
    (folder / "c.bib").write_text(r"@article{a, title={Caf\'e prices}, abstract={Coffee costs more.}}")
    (folder / "d.rtf").write_text(r"{\rtf1\ansi The harvest was late.}")
    (folder / "e.txt").write_text("東京の天気はとても良いです。", encoding="utf-8")
    (folder / "f.xml").write_text("<note><p>The bridge is closed for repairs.</p></note>")


def open_window(program: Path, folder: Path) -> None:
    home = folder / "home"
    settings = os.environ | {"QT_QPA_PLATFORM": "offscreen", "TOPICSTUDIO_HOME": str(home)}
    with subprocess.Popen([program, "--sample"], env=settings) as window:
        deadline = time.monotonic() + 120
        while not any(home.glob("*.topics")) and window.poll() is None and time.monotonic() < deadline:
            time.sleep(0.2)
        window.kill()
    assert any(home.glob("*.topics"))
    assert not (home / "errors.log").read_text()


if __name__ == "__main__":
    built = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        use_command_line(lambda *words: subprocess.run([built, *words], cwd=scratch, check=True), Path(scratch))
        open_window(built, Path(scratch))
