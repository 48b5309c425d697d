"""Reading a file in one step, as the jobs' stages do."""

from collections import Counter

from lexrel_dist.files.locations import Location
from lexrel_dist.text.cleaning import clean_line
from lexrel_dist.text.splits import Reading, Split


def read_sentences(file, kind="auto", is_aligned=False):
    """Return each line of raw text as a string, and each tagged sentence as tokens."""
    split = Split(Location.parse(str(file)), Reading(kind, is_aligned=is_aligned))
    contents = [content for content, _ in split.documents(Counter())]
    return [clean_line(each) if isinstance(each, str) else each for each in contents]
