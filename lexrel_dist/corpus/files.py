"""Finding the files of a corpus."""

import re
from collections.abc import Sequence

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location

# Hidden files, Spark's markers, and the index that comes with a multistream dump.
_NOT_TEXT = re.compile(r"(^|/)[._]|multistream-index[^/]*$|(^|/)(Thumbs\.db|desktop\.ini)$")
_UNREAD = re.compile(r"\.(7z|docx?|epub|odt|pdf|rar|rtf|tar(\.\w+)?|tgz|xlsx?)$", re.IGNORECASE)


def corpus_files(corpus: str, leaving_out: Sequence[Location] = ()) -> list[Location]:
    """The file, or those of the folder or glob, in order of path.

    ``leaving_out`` are the job's own folders, which may lie inside the corpus.
    """
    given = Location.parse(corpus)
    given.fs.invalidate_cache()
    if given.is_file():
        files = [given]
    else:
        is_folder = given.fs.isdir(given.path)
        roots = [given.path] if is_folder else given.fs.glob(given.path)
        own = tuple(f"{each}/" for each in leaving_out if str(each) != str(given))
        found = (Location(given.fs, path) for root in roots for path in _inside(given, root))
        files = sorted({file for file in found if not str(file).startswith(own)}, key=str)
        if not files:
            problem = "has no files to read" if is_folder else "does not exist"
            raise LexrelError(f"{given} {problem}. Pass a file, a folder or a glob as corpus=.")
    for file in files:
        if unread := _UNREAD.search(file.name):
            raise LexrelError(
                f"{file}: {unread[0]} files are not read. Unpack it or save it as text, or pass a "
                "glob that leaves it out."
            )
    return files


def _inside(given: Location, root: str) -> list[str]:
    below = root.rstrip("/").rpartition("/")[0] if given.fs.isfile(root) else root
    return [path for path in given.fs.find(root) if not _NOT_TEXT.search(path[len(below) :])]
