"""Files that hold both sides of a parallel text."""

# The codes of the source language and the target language.
Codes = tuple[str, str]
