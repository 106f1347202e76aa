"""What can be exported. It imports next to nothing, so that `--help` can list it."""

from topicstudio.messages import N_

TOP_WORDS = 10  # A table of topics lists this many words for each.
EXAMPLES = 3  # A table's cell names this many documents or topics.
MOST_ROWS = 50  # A heat map has at most this many rows.
MOST_TABLE_ROWS = 120  # A report prints at most this many rows of estimates in one table.
FORMATS = {
    ".html": N_("Web page"),
    ".docx": N_("Word document"),
    ".pdf": N_("PDF document"),
    ".xlsx": N_("Excel workbook"),
    "": N_("Folder of CSV tables"),
    ".json": N_("Settings, to replay this result"),
}
SECTIONS = {
    "corpus": N_("Corpus"),
    "method": N_("Method"),
    "sweep": N_("Choice of K"),
    "convergence": N_("Convergence"),
    "topics": N_("Topics"),
    "stability": N_("Stability"),
    "trends": N_("Trends"),
    "evolution": N_("Evolution"),
    "groups": N_("Groups compared"),
    "effects": N_("Effects"),
    "clusters": N_("Clusters"),
    "classification": N_("Classification"),
    "passages": N_("Words and passages"),
    "references": N_("References"),
}
