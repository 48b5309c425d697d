"""From a split of a file to parts of raw documents, and from a part to its words."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from lexrel_dist.store.stages import Draft, Part, Stored
from lexrel_dist.text.markup import running_text
from lexrel_dist.text.splits import Split
from lexrel_dist.text.words import Documents, split_into_words, text_hash

# The unit of all later work, however the files were split.
PART_CHARACTERS = 8 * 2**20


def cut_into_parts(split: Split, draft: Draft) -> None:
    """Only this step is bound to one core by an archive that cannot be split, so it does little."""
    for documents in _in_parts(split.documents(draft.dropped)):
        texts, kinds = zip(*documents, strict=True)
        draft.add(pa.table({"text": pa.array(texts, pa.large_string()), "format": kinds}))


def tokenise(part: Part, draft: Draft) -> None:
    texts = texts_of(part)
    documents, not_words = split_into_words(texts)
    hashes = np.frombuffer(b"".join(map(text_hash, texts)), np.uint64).reshape(-1, 2)
    index = {"high": hashes[:, 0], "low": hashes[:, 1], "length": documents.lengths}
    draft.add(pa.table(index), "documents")
    draft.add(pa.table({"word": documents.words}), "words", use_dictionary=False)
    draft.add(pa.table({"id": documents.ids}), "ids", use_dictionary=False)
    draft.totals.update(words=len(documents.ids))
    draft.dropped["tokens: not alphabetic"] = not_words
    draft.dropped["documents: no words"] = int((documents.lengths == 0).sum())


def texts_of(part: Part) -> list[str]:
    return [running_text(row["text"], row["format"]) for row in part.read().to_pylist()]


def documents_of(tokenised: Stored) -> Documents:
    """What ``tokenise`` stored."""
    return Documents(
        tokenised.read("words")["word"].combine_chunks(),
        tokenised.read("ids")["id"].to_numpy(),
        tokenised.read("documents")["length"].to_numpy(),
    )


def _in_parts(documents: Iterable[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    part, size = [], 0
    for document in documents:
        part.append(document)
        if (size := size + len(document[0])) >= PART_CHARACTERS:
            yield part
            part, size = [], 0
    if part:
        yield part
