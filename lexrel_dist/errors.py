"""The exceptions that users are meant to read."""

import difflib
from collections.abc import Iterable


class LexrelError(Exception):
    """A problem that the user can mend. The message gives the cause and the remedy."""


class DamagedPartError(LexrelError):
    def __init__(self, file: str) -> None:
        super().__init__(file)
        self.file = file

    def __str__(self) -> str:
        return (
            f"{self.file} is missing or does not match its checksum. Run the command again to "
            "rebuild it. On a cluster, store= must be a place that all nodes share."
        )


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message about a misspelt name, or nothing."""
    close = difflib.get_close_matches(word, list(choices), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""
