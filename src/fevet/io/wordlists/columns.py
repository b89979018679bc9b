"""The names that LingPy, EDICTOR and CLDF give to a wordlist's columns, the best first."""

LANGUAGE = (
    *("DOCULECT", "LANGUAGE", "TAXON", "TAXA", "DOCULECTS", "LANGUAGES", "LANGUAGE_ID"),
    *("LANGUAGE_NAME", "VARIETY", "DIALECT", "LECT"),
)
CONCEPT = ("CONCEPT", "GLOSS", "CONCEPTS", "MEANING", "PARAMETER_ID")
TOKENS = ("TOKENS", "SEGMENTS", "IPATOKENS", "TOKENIZED_COUNTERPART", "SEGMENTED")
IPA = (
    *("IPA", "TRANSCRIPTION", "FORM", "COUNTERPART", "ORTHOGRAPHY"),
    *("WORD", "WORDS", "ENTRY", "PHONEMIC", "PHONETIC", "LEXEME", "REFLEX", "VALUE"),
)
NOTE_COLUMNS = ("NOTE", "NOTES", "COMMENT", "COMMENTS")
DOUBT_COLUMNS = ("DOUBT", "DOUBTFUL")
ALIGNMENT, QUINTILES = "ALIGNMENT", "QUINTILES"
#: In a wordlist that a project wrote: which export a row comes from, and which row it was.
PROJECT_ROW = "PROJECT_ROW"
COGNATES = (
    *("COGIDS", "PARTIALIDS", "PARTIAL_IDS", "PARTIALID", "PARTIAL_COGNACY"),
    *("COGID", "COGNATESET_ID", "COGNACY", "COGNATES", "COGNATE", "COGNATE_SET", "COGNATESET"),
    *("COGNATE_ID", "COG_ID", "COGNATE_CLASS", "COGNATE_SETS", "PARTIAL_COGNATE_SETS"),
    *("PCOGSETS", "PCOGSET", "PCS", "CROSSIDS", "ROOTS", "ETYMONID"),
)


def is_header(keys: list[str]) -> bool:
    words = (*TOKENS, *IPA, ALIGNMENT)
    return any(key in LANGUAGE for key in keys) and any(key in words for key in keys)


def original(key: str) -> str:
    """The column that keeps a column's IDs where fevet had to replace them with numbers."""
    return f"{key}_IN_SOURCE"
