"""Reading small files in groups, so that a run's requests follow its bytes and not its files.

The names of the files decide where groups start, so one more file changes only the groups beside
it. A group that has changed takes the documents of its old files from the groups of the last run,
and opens only the new files. Its result is the same either way.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby, islice
from typing import NamedTuple

import pyarrow as pa

from lexrel_dist.files.locations import Location
from lexrel_dist.store.parts import Stored
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.store.store import Store
from lexrel_dist.text.corpus import reading
from lexrel_dist.text.corpus.places import UNIT_COLUMNS, UNITS, Stretch, tabulate_units
from lexrel_dist.text.corpus.reading import DOCUMENT_COLUMNS, CutIntoParts
from lexrel_dist.text.corpus.stable_runs import cut_into_runs
from lexrel_dist.text.formats import UnitLog, guess_format
from lexrel_dist.text.splits import estimate_text_bytes
from lexrel_dist.text.tagged.sentences import Sentences

# In parts: the largest file that joins a group, the largest group, and what a file counts at least.
_SMALL_FILE, _LARGEST_GROUP, _LIGHTEST_FILE = 1 / 4, 2, 1 / 2048
# A task holds these in memory. Only a wholesale renaming spreads a group's files over more.
_MOST_EARLIER_GROUPS = 8


class _FileContent(NamedTuple):
    """A file's documents with their formats, their units, and what its reader has left out."""

    documents: list[tuple[str, str]]
    units: pa.Table
    dropped: Mapping[str, int]


@dataclass(frozen=True)
class ReadFileGroup(Task):
    """Cuts consecutive small files into parts of raw documents, as if they were one file.

    The table ``files`` says how many of the documents come from each file, and ``units`` has the
    unit of each.

    Attributes:
        members: The stages that would read each file alone. A file is known by that fingerprint.
        earlier: Finished groups that hold some of the files. They save reading, and nothing more.
    """

    name, version = "file_groups", 7
    tables = {"": DOCUMENT_COLUMNS, "files": ["file", "documents", "dropped"], UNITS: UNIT_COLUMNS}
    unit = "bytes"

    members: Sequence[CutIntoParts]
    earlier: Sequence[Stored] = ()

    @cached_property
    def files(self) -> list[str]:
        """The fingerprint of each file."""
        return [member.key.fingerprint for member in self.members]

    def inputs(self) -> Mapping[str, str]:
        return _identify_group(self.files)

    def size(self) -> int:
        return sum(member.size() for member in self.members)

    def run(self, writer: StageWriter) -> None:
        known = dict(each for stored in self.earlier for each in _read_group(stored))
        members = zip(self.files, self.members, strict=True)
        unread = {file: member for file, member in members if file not in known}
        with ThreadPoolExecutor(reading.FILE_READERS) as threads:
            known.update(zip(unread, threads.map(_read_file, unread.values()), strict=True))

        contents = [known[file] for file in self.files]
        documents = (document for content in contents for document in content.documents)
        for part in reading.group_into_parts(documents):
            writer.add(reading.tabulate_documents(part))
        counts = [len(content.documents) for content in contents]
        dropped = [json.dumps(content.dropped) for content in contents]
        writer.add(pa.table({"file": self.files, "documents": counts, "dropped": dropped}), "files")
        writer.add(pa.concat_tables(content.units for content in contents), UNITS)
        for content in contents:
            writer.dropped.update(content.dropped)

    def list_stretches(self, stored: Stored, names: Mapping[Location, str]) -> list[Stretch]:
        """Return where the documents of this stage's result come from."""
        counts = stored.read("files")["documents"].to_pylist()
        files = (names[member.source.file] for member in self.members)
        (units,) = stored.parts_of(UNITS)
        placed = zip(files, counts, accumulate(counts, initial=0), strict=False)
        return [Stretch(file, rows, units=units, skipped=start) for file, rows, start in placed]


def plan_groups(by_file: Sequence[Sequence[CutIntoParts]], folder: str) -> list[Task]:
    """Return the stages that read the files in order, with runs of small files as groups."""
    stages: list[Task] = []
    for are_small, run in groupby(by_file, _is_small):
        members = [stage for of_file in run for stage in of_file]
        if are_small:
            groups = _cut_into_groups(members, folder)
            stages += [ReadFileGroup(group) if len(group) > 1 else group[0] for group in groups]
        else:
            stages += members
    return stages


def _is_small(of_file: Sequence[CutIntoParts]) -> bool:
    """Tell whether a file joins a group. One whose web server states no size may be large."""
    source = of_file[0].source
    has_a_size = source.size > 0 or source.file.is_local or source.file.listed is not None
    is_short = _text_bytes(of_file[0]) <= _SMALL_FILE * reading.PART_CHARACTERS
    is_text = not guess_format(source.file.name).is_binary
    return len(of_file) == 1 and has_a_size and is_short and is_text


def _text_bytes(member: CutIntoParts) -> int:
    return estimate_text_bytes(member.source.file, member.source.size)


def _cut_into_groups(members: Sequence[CutIntoParts], folder: str) -> list[Sequence[CutIntoParts]]:
    """Cut by the hashes of the names, since small files often have equal sizes."""
    lightest = int(_LIGHTEST_FILE * reading.PART_CHARACTERS)
    sizes = [max(_text_bytes(member), lightest) for member in members]
    hashes = [_hash_name(member, folder) for member in members]
    return cut_into_runs(members, sizes, _LARGEST_GROUP * reading.PART_CHARACTERS, hashes)


def _hash_name(member: CutIntoParts, folder: str) -> int:
    """Leave out the corpus's own folder, so that a corpus that has moved keeps its groups."""
    name = str(member.source.file).removeprefix(folder)
    return int.from_bytes(hashlib.blake2b(os.fsencode(name), digest_size=4).digest())


def list_groups(stages: Sequence[Task]) -> dict[str, list[str]]:
    """Return the files of each group by its fingerprint, which is what a run notes."""
    return {each.key.fingerprint: each.files for each in stages if isinstance(each, ReadFileGroup)}


def offer_earlier_groups(
    stages: Sequence[Task], noted: Mapping[str, list[str]], store: Store
) -> list[Task]:
    """Give each new group those of the last run that share files with it."""
    old_group_of = {file: name for name, files in noted.items() for file in files}

    def with_earlier(stage: Task) -> Task:
        if not isinstance(stage, ReadFileGroup) or stage.key.fingerprint in noted:
            return stage
        shared = Counter(old_group_of[file] for file in stage.files if file in old_group_of)
        names = [name for name, _ in shared.most_common(_MOST_EARLIER_GROUPS)]
        keys = [replace(stage.key, inputs=_identify_group(noted[name])) for name in names]
        return replace(stage, earlier=list(filter(None, map(store.peek, keys))))

    return list(map(with_earlier, stages))


def _identify_group(files: Sequence[str]) -> dict[str, str]:
    return {"files": hashlib.sha256(" ".join(files).encode()).hexdigest()}


def _read_file(member: CutIntoParts) -> _FileContent:
    dropped: Counter[str] = Counter()
    log = UnitLog()
    documents = list(member.split.documents(dropped, log))
    member.source.require_unchanged()
    units = tabulate_units(log.units or range(1, len(documents) + 1))
    if documents and not isinstance(documents[0][0], str):
        sentences = Sentences.of([sentence for sentence, _ in documents])  # type: ignore[misc]
        return _FileContent(reading.as_plain_documents(sentences), units, dropped)
    return _FileContent(documents, units, dropped)  # type: ignore[arg-type]


def _read_group(stored: Stored) -> Iterator[tuple[str, _FileContent]]:
    """Yield each file of a finished group with its content."""
    documents = (
        each for part in stored.parts_of("") for each in reading.read_saved_documents(part)
    )
    units = stored.read(UNITS)
    for row in stored.read("files").to_pylist():
        own, units = units[: row["documents"]], units[row["documents"] :]
        texts = list(islice(documents, row["documents"]))
        yield row["file"], _FileContent(texts, own, json.loads(row["dropped"]))
