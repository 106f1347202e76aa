"""What a file can be taken for."""

from topicstudio.messages import N_

# Projects store the keys. Each has a name, and says what its documents are.
KINDS = {
    "table": (N_("Table"), "rows"),
    "counts": (N_("Word counts"), "documents"),
    "lines": (N_("Labelled lines"), "rows"),
    "spss": (N_("SPSS file"), "rows"),
    "stata": (N_("Stata file"), "rows"),
    "parquet": (N_("Parquet file"), "rows"),
    "survey": (N_("Survey export"), "responses"),
    "qualtrics": (N_("Qualtrics export"), "responses"),
    "surveymonkey": (N_("SurveyMonkey export"), "responses"),
    "wenjuanxing": (N_("Wenjuanxing export"), "responses"),
    "ris": (N_("RIS export"), "records"),
    "pubmed": (N_("PubMed export"), "records"),
    "wos": (N_("Web of Science export"), "records"),
    "refworks": (N_("RefWorks export"), "records"),
    "endnote": (N_("EndNote export"), "records"),
    "noteexpress": (N_("NoteExpress export"), "records"),
    "cnki": (N_("CNKI export"), "records"),
    "bibtex": (N_("BibTeX file"), "records"),
    "records": (N_("List of records"), "records"),
    "nexis": (N_("Nexis export"), "articles"),
    "factiva": (N_("Factiva export"), "articles"),
    "feed": (N_("News feed"), "articles"),
    "xml": (N_("XML file"), "documents"),
    "mail": (N_("Mail"), "documents"),
    "subtitles": (N_("Subtitles"), "documents"),
    "transcript": (N_("Transcript"), "documents"),
}
