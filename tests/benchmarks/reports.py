"""Each format of the report on 20 Newsgroups at K = 50, as a whole command: python -m tests.benchmarks.reports"""

import tempfile
from pathlib import Path

from tests.benchmarks import datasets, inputs
from tests.benchmarks.scale import command

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        source, project = Path(scratch, "news.jsonl"), Path(scratch, "news.topics")
        inputs.write(source, datasets.records("20news"))
        command("train", source, "-o", project, "-k", 50)
        for suffix in (".html", ".docx", ".pdf", ".xlsx", ""):
            target = Path(scratch, f"report{suffix}")
            seconds = sorted(command("export", project, "-o", target)[0] for _ in range(3))[1]
            size = sum(file.stat().st_size for file in (target.iterdir() if not suffix else [target]))
            print(f"{suffix or 'CSV':6}{seconds:5.1f} s{size / 1e6:6.1f} MB", flush=True)
