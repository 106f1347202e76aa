"""The commands and their options. Nothing slow is imported here, so that `--help` answers at once."""

import argparse
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from topicstudio import __version__
from topicstudio.messages import LANGUAGES, InputError
from topicstudio.reading.options import READ_AS, SPLITS
from topicstudio.report.contents import SECTIONS
from topicstudio.text.rules import RULES

OVERWRITE = "replace a file even if it is not an unedited export; never the project or an input"
RUN_ENCODER = "the encoder that the model was trained with, if this computer lacks it"
SWITCHES = {
    "lemmas": "count words as their dictionary forms",
    "drop-duplicates": "set aside documents that repeat an earlier one",
    "drop-quoted-replies": "remove lines that start with > or |",
    "segmented": "the text already has spaces between its words",
    "keep-traditional": "do not fold Traditional Chinese to Simplified",
    "keep-full-width": "do not fold full-width letters",
    "keep-mail-headers": "model the headers of mails too",
    "keep-numbers": "keep numbers and single letters",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    # The subcommands of argparse will not do, because the window takes paths in the place of a command's name.
    parsers = (_train, _sweep, _export, _effects, _evolve, _infer, _replay, _runs, _rescue)
    commands = {each.__name__[1:]: each for each in parsers}
    if argv and argv[0] in commands:
        return commands[argv[0]]().parse_intermixed_args(argv[1:], argparse.Namespace(command=argv[0]))
    return _window().parse_args(argv, argparse.Namespace(command=None))


def _window() -> _Parser:
    parser = _Parser(
        "topicstudio",
        description="Explore the topics in a collection of texts. With no command, opens the window.",
        epilog="commands, each with its own --help:\n"
        "  topicstudio train INPUT... -o P.topics            train a model into a project\n"
        "  topicstudio sweep INPUT... -o P.topics -k 5,10    compare numbers of topics\n"
        "  topicstudio export P.topics -o OUT                write a report or CSV tables\n"
        "  topicstudio effects P.topics -o OUT.csv ...       test who talks about which topic\n"
        "  topicstudio evolve P.topics -o FOLDER             see how topics arise, split, merge and end\n"
        "  topicstudio infer P.topics INPUT... -o OUT.csv    find the topics of new documents\n"
        "  topicstudio replay SETTINGS INPUT... -o P.topics  make a result again\n"
        "  topicstudio runs P.topics                         list, name or delete runs\n"
        "  topicstudio rescue P.topics -o NEW.topics         save what is left of a damaged project",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="a project, or files and folders to read")
    parser.add_argument("--sample", action="store_const", const="en", help="open the State of the Union addresses")
    parser.add_argument(
        "--chinese-sample", dest="sample", action="store_const", const="zh", help="open the Chinese sample"
    )
    parser.add_argument("--version", action="version", version=f"Topic Studio {__version__}")
    return parser


def _train() -> _Parser:
    parser = _Parser("topicstudio train", description="Read texts, train a topic model and save it in a project.")
    meaning = "the number of topics, themes included (default: by the corpus); with classes, for each (default: 5)"
    parser.add_argument("-k", "--topics", type=int, metavar="N", help=meaning)
    return _with_training_options(parser)


def _sweep() -> _Parser:
    parser = _Parser("topicstudio sweep", description="Compare numbers of topics, suggest one, and train it.")
    add = parser.add_argument
    add("-k", "--topics", metavar="5,10,20", help="the numbers to try, or a range such as 2-12 (default: by the size)")
    add("--seeds", type=_positive, default=3, metavar="N", help="runs for each number (default: 3)")
    add("--scheduler", metavar="ADDRESS", help="send the word counts to this Dask cluster, and train there")
    return _with_training_options(parser)


def _with_training_options(parser: _Parser) -> _Parser:
    add = parser.add_argument
    add("inputs", nargs="*", type=Path, metavar="INPUT", help="files, folders or zips; an existing project needs none")
    add(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="P.topics",
        help="a new project, or one with the same documents",
    )
    add("--sample", action="store_const", const="en", help="use the State of the Union addresses as the input")
    add("--chinese-sample", dest="sample", action="store_const", const="zh", help="use the Chinese sample as the input")
    add("--model", help="lda (the default), short (for short texts), semantic (by meaning), lda-vb, plsa or labeled")
    add("--themes", type=Path, metavar="FILE", help="your own themes, one on each line: 'Baggage: bag, luggage'")
    _add_encoder_options(add, "the sentence encoder for semantic (default: the project's, or else an installed one)")
    add("--iterations", type=int, metavar="N", help="exactly this many (default: until converged)")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same result (default: 0)")
    add("--threads", type=_positive, metavar="N", help="never changes the result (default: every core)")
    add("--alpha", type=float, metavar="F", help="LDA's prior for each topic in a document")
    add("--beta", type=float, metavar="F", help="LDA's prior for each word in a topic")
    add("--fixed-priors", action="store_true", help="do not optimise the priors")
    _add_selection_options(parser, "Without these, all documents are trained on, whatever was chosen before.")
    add("--run", type=int, metavar="N", help="the run of topic=N (default: the latest that is not of subtopics)")
    _add_reading_options(parser)
    group = parser.add_argument_group(
        "recipe options",
        "An existing project keeps its value for any option that is not given, and word lists are added to its own. "
        "In a new project, the defaults follow the size of the corpus.",
    )
    add = group.add_argument
    add("--reset-recipe", action="store_true", help="start from the defaults, without the project's word lists")
    add("--recipe", type=Path, metavar="FILE", help="start from a recipe that was saved on the Words page")
    rules: dict[str, Any] = {"type": _rules, "default": (), "metavar": "A,B"}
    add("--rules-off", **rules, help=f"switch off these cleaning rules, or all: {', '.join(RULES)}")
    add("--rules-on", **rules, help="switch on these cleaning rules, or all")
    add("--min-documents", type=int, metavar="N", help="drop words that are in fewer documents")
    add("--max-share", type=float, metavar="F", help="drop words that are in a greater share of the documents")
    _add_word_lists(add)
    add("--stop-lists", metavar="CODES", help="such as en,fr, or none (default: chosen from the text)")
    add("--parts-of-speech", choices=["n", "nv", "na", "nva", "all"], help="keep Chinese nouns, verbs, adjectives")
    for flag, meaning in SWITCHES.items():
        add(f"--{flag}", action=argparse.BooleanOptionalAction, help=meaning)
    add("--chunk-words", type=int, metavar="N", help="split long documents into passages of this many words (0: off)")
    return parser


def _add_encoder_options(add: Callable[..., object], meaning: str) -> None:
    add("--encoder", type=_name, metavar="NAME_OR_FOLDER", help=f"{meaning}; naming one allows its download")
    add("--mirror", default="", metavar="ADDRESS", help="download the encoder from this mirror of the Hugging Face hub")


def _add_selection_options(parser: _Parser, description: str) -> None:
    add = parser.add_argument_group("choosing documents", f"{description} All that are given must hold.").add_argument
    repeated: dict[str, Any] = {"action": "append", "default": []}
    add("--where", **repeated, metavar="CONDITION", help="such as 'party=A|B', 'stars<=2', 'date>=2019' or topic=3")
    add("--search", **repeated, metavar="QUERY", help="such as 'delay OR late NOT weather'")
    add("--selection", **repeated, metavar="NAME", help="a selection that was named in the window")
    add("--column-type", **repeated, metavar="C=TYPE", help="read a column as number, category, date, text or id")


def _rules(text: str) -> tuple[str, ...]:
    rules = tuple(text.lower().replace(",", " ").split())
    if unknown := set(rules) - {*RULES, "all"}:
        raise argparse.ArgumentTypeError(f"there is no rule {min(unknown)}; choose from all, {', '.join(RULES)}")
    return tuple(RULES) if "all" in rules else rules


def _add_word_lists(add: Callable[..., object]) -> None:
    add("--stop-words", type=Path, metavar="FILE", help="words to drop, beside the built-in ones")
    add("--keep-words", type=Path, metavar="FILE", help="words that no filter drops")
    add("--dictionary", type=Path, metavar="FILE", help="terms and phrases that stay whole, one on each line")
    add("--synonyms", type=Path, metavar="FILE", help="groups that count as their first word, one on each line")


def _export() -> _Parser:
    parser = _Parser(
        "topicstudio export",
        description="Write a run as a report, as tables, or as settings to replay. The choices that are kept in the "
        "project apply, and an option replaces one of them for this export only.",
    )
    add = parser.add_argument
    add("project", type=Path, metavar="P.topics")
    add(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="OUT",
        help="OUT.html, .docx, .pdf or .xlsx; OUT.json for the settings; with no suffix, a folder of CSV tables",
    )
    add("--overwrite", action="store_true", help=OVERWRITE)
    add("--run", type=int, metavar="N", help="default: the latest finished run")
    add("--clusters", type=_positive, metavar="N", help="default: as in the window, where it starts at one per label")
    add("--language", choices=LANGUAGES, default="en")
    add("--title", metavar="TEXT", help="of the report; default: the name of the input")
    add("--no-text", action="store_true", help="leave out texts, metadata, your word lists, and rare words")
    add("--sections", type=_sections, metavar="A,B", help=f"some of {', '.join(SECTIONS)}")
    add("--group-by", metavar="C", help="compare the groups of this metadata column too")
    add("--then-by", metavar="C", help="divide each of those groups by this column")
    add("--split-by", metavar="C", help="draw trends with a line for each group of this column")
    add("--adjust-for", metavar="C", help="adjust the trends for a changing mix of this column")
    add("--greyscale", action=argparse.BooleanOptionalAction, help="figures that need no colour")
    _add_selection_options(parser, "These limit the trends, groups and passages.")
    add("--all-documents", action="store_true", help="ignore the selection that is kept in the project")
    return parser


def _effects() -> _Parser:
    parser = _Parser(
        "topicstudio effects",
        description="Regress every topic's share on some columns. The first is the variable of interest, whose "
        "findings are printed. The project keeps the analysis for its reports.",
    )
    add = parser.add_argument
    add("project", type=Path, metavar="P.topics")
    add("-o", "--output", required=True, type=Path, metavar="OUT.csv")
    add(
        "--formula",
        required=True,
        metavar="F",
        help="such as 'treatment + age + party * date'; s(age) is smooth, and C(party, Green) has a reference",
    )
    add("--cluster-by", metavar="C", help="documents with the same value here, such as an author, are not independent")
    add("--as-fitted", action="store_true", help="use the model's own shares, which understate differences")
    add("--check-seeds", action="store_true", help="train with ten other seeds, and see whether each finding holds")
    keeping = parser.add_mutually_exclusive_group().add_argument
    keeping("--no-keep", action="store_true", help="do not keep this analysis in the project")
    keeping("--forget", action="store_true", help="keep this analysis in place of all earlier ones")
    add("--overwrite", action="store_true", help=OVERWRITE)
    add("--run", type=int, metavar="N", help="default: the latest finished run")
    _add_selection_options(parser, "Without these, all of the run's documents count, whatever was chosen before.")
    return parser


def _evolve() -> _Parser:
    parser = _Parser(
        "topicstudio evolve",
        description="Find each stage's own topics, link them from stage to stage, and write the tables. "
        "The project keeps the evolution for its reports.",
    )
    add = parser.add_argument
    add("project", type=Path, metavar="P.topics")
    add("-o", "--output", required=True, type=Path, metavar="FOLDER")
    stages = parser.add_mutually_exclusive_group().add_argument
    stages("--stages", metavar="1978,1992", help="the first year, month or day of each stage after the first")
    stages("--changing-stages", type=_positive, metavar="N", help="cut N stages where the topics change (default: 4)")
    stages("--equal-stages", type=_positive, metavar="N", help="cut N stages with equal numbers of documents")
    meaning = "the number of topics in every stage, or one for each, such as 8,10,12 (default: found automatically)"
    add("-k", "--topics", default="", metavar="N", help=meaning)
    add("--threshold", type=_similarity, metavar="F", help="the least similarity of a link (default: calibrated)")
    add("--figure", choices=["svg", "png", "pdf"], help="save the Sankey diagram too")
    add("--greyscale", action="store_true", help="draw it without colour")
    add("--overwrite", action="store_true", help=OVERWRITE)
    add("--run", type=int, metavar="N", help="default: the latest finished run")
    add("--threads", type=_positive, metavar="N", help="never changes the result (default: every core)")
    _add_selection_options(parser, "Without these, all of the run's documents count, whatever was chosen before.")
    return parser


def _infer() -> _Parser:
    parser = _Parser("topicstudio infer", description="Find the topics of new documents with a trained model.")
    add = parser.add_argument
    add("project", type=Path, metavar="P.topics")
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="files, folders or zip archives")
    add("-o", "--output", required=True, type=Path, metavar="OUT.csv")
    add("--overwrite", action="store_true", help=OVERWRITE)
    add("--run", type=int, metavar="N", help="default: the latest finished run")
    add("--threads", type=_positive, metavar="N", help="never changes the result (default: every core)")
    _add_encoder_options(add, RUN_ENCODER)
    _add_reading_options(parser)
    return parser


def _replay() -> _Parser:
    parser = _Parser("topicstudio replay", description="Make an exported result again from its settings and its input.")
    add = parser.add_argument
    add("settings", type=Path, metavar="SETTINGS", help="a .json file from `topicstudio export`")
    add("inputs", nargs="*", type=Path, metavar="INPUT", help="the same files in the same order; none for a sample")
    add("-o", "--output", required=True, type=Path, metavar="P.topics", help="a new project")
    add("--anyway", action="store_true", help="accept changed input, without the names, merges and splits of topics")
    add("--threads", type=_positive, metavar="N", help="never changes the result (default: every core)")
    _add_encoder_options(add, RUN_ENCODER)
    add = parser.add_argument_group("what confidential settings lack (replay says which are needed)").add_argument
    _add_word_lists(add)
    add("--themes", type=Path, metavar="FILE", help="the same themes in the same order")
    add("--fixes", type=Path, metavar="FILE", help="one on each line: 'stop: a, b', 'synonym: a, b' or 'phrase: a b'")
    _add_columns(add)
    add(
        "--column-of",
        action="append",
        default=[],
        nargs=3,
        metavar=("FILE", "ROLE", "C"),
        help="a column that was chosen for one table alone; ROLE is text, label, date, id or title",
    )
    add("--encoded-file", action="append", default=[], metavar="FILE", help="a file whose encoding was named")
    add("--join-by", default="", metavar="C", help="the column by which rows were joined")
    return parser


def _runs() -> _Parser:
    description = "List a project's runs, after naming or deleting some. A star marks the one that export uses."
    parser = _Parser("topicstudio runs", description=description)
    add = parser.add_argument
    add("project", type=Path, metavar="P.topics")
    add("--name", action="append", default=[], nargs=2, metavar=("N", "NAME"), help="give run N a name")
    add("--delete", action="append", default=[], metavar="N", help="delete run N for good; its fixes stay")
    return parser


def _rescue() -> _Parser:
    parser = _Parser("topicstudio rescue", description="Save what can be read of a damaged project as a new one.")
    parser.add_argument("project", type=Path, metavar="P.topics", help="it stays as it is")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="NEW.topics")
    return parser


def _sections(text: str) -> list[str]:
    names = text.lower().replace(",", " ").split()
    if not names or set(names) - set(SECTIONS):
        raise argparse.ArgumentTypeError(f"takes some of {','.join(SECTIONS)}")
    return names


def _add_columns(add: Callable[..., object]) -> None:
    add("--text-column", action="append", default=[], metavar="C", help="repeat it to join several columns")
    for role in ("label", "date", "id", "title"):
        add(f"--{role}-column", metavar="C")


def _add_reading_options(parser: _Parser) -> None:
    add = parser.add_argument_group("reading options").add_argument
    _add_columns(add)
    add("--encoding", metavar="E", help="such as gb18030 (default: detected for each file)")
    add("--split", choices=SPLITS, default="file", help="what one document of a text file is")
    add("--read-as", choices=READ_AS, default="", help="take files for plain text, or a table with or without a header")
    add("--join-by", default="", metavar="C", help="make one document of the rows that share a value in this column")
    add("--date-order", choices=["day", "month", "year"], help="which comes first in 01/02/03, if that is unclear")
    add("--earliest-year", type=int, metavar="YEAR", help="two-digit years lie in the hundred years from this one")
    add("--point-one", choices=["january", "october"], help="the month of a date such as 2019.1")


def _name(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("needs a name or a folder")
    return text.strip()


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text}")
    return int(text)


def _similarity(text: str) -> float:
    with suppress(ValueError):
        if 0 < (value := float(text)) <= 1:
            return value
    raise argparse.ArgumentTypeError(f"must be a number above 0 and at most 1, not {text}")
