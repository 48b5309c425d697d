"""Skip-gram with negative sampling, by gensim, in steps that can be resumed.

gensim keeps many threads busy only when it reads a file. So each step writes one section of the
corpus to a temporary file, and trains on it with that section's share of the falling learning rate.
"""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexrel_dist.store.parts import Stored, joint_fingerprint
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.text.corpus.encoded import END, Tokens
from lexrel_dist.text.corpus.vocabulary import Corpus
from lexrel_dist.vectors.checkpoints import Checkpoints, SaveCheckpoint
from lexrel_dist.vectors.word_vectors import Matrix, WordVectors

# gensim reads whole lines until it has more than 10,000 tokens, and then drops whatever follows
# the first 10,000 words that it knows. It skips unknown ones. So a filler goes before each word,
# and a line has at most 10,000 tokens: no batch then has too many words.
_FILLER = "_"
_TOKENS_PER_WORD = 2
_LONGEST_TEXT = 5000
# gensim's own defaults.
_FIRST_RATE, _LAST_RATE = 0.025, 0.0001
# gensim indexes the vocabulary anew at each step, which only a far longer section makes up for.
_SECTION_WORDS_PER_ENTRY = 20
# A thread reads up to a batch beyond its share, which must not count for much.
_FEWEST_WORDS_PER_THREAD = 50_000


@dataclass(frozen=True)
class SkipGram:
    """The hyperparameters of word2vec's skip-gram model."""

    dimensions: int
    window: int
    negatives: int
    epochs: int
    seed: int


@dataclass(frozen=True)
class TokenBlock:
    """A piece of an encoded corpus that is read only when it is needed, and its number of words."""

    read: Callable[[], Tokens]
    words: int


class SkipGramTraining:
    """Trains a vector for each word that ``counts`` counts. Only one thread repeats exactly."""

    def __init__(
        self,
        recipe: SkipGram,
        counts: NDArray[np.int64],
        blocks: Sequence[TokenBlock],
        threads: int,
    ) -> None:
        from gensim.models import Word2Vec  # Slow to import.

        self._recipe = recipe
        self._threads = threads
        self._sections = _group_blocks(blocks, _SECTION_WORDS_PER_ENTRY * len(counts))
        self.step = 0
        self.steps = recipe.epochs * len(self._sections)
        # gensim finds a thread's start by bytes and its end by words. These agree only if all words
        # are equally long, so it is given each word's index, padded with zeros.
        width = len(str(len(counts)))
        self._names = [f"{index:0{width}}" for index in range(len(counts))]
        self._spellings = np.array([f"{_FILLER} {name} " for name in self._names], np.bytes_)
        self._model = Word2Vec(
            sg=1,
            vector_size=recipe.dimensions,
            window=recipe.window,
            negative=recipe.negatives,
            min_count=1,
            seed=recipe.seed,
        )
        self._model.build_vocab_from_freq(dict(zip(self._names, counts.tolist(), strict=True)))

    def rounds(self) -> Iterator[int]:
        """Train to the end, and yield the step reached after each section."""
        sizes = [sum(block.words for block in section) for section in self._sections]
        words_before = np.cumsum([0, *sizes * self._recipe.epochs])
        rates = np.interp(words_before, [0, words_before[-1]], [_FIRST_RATE, _LAST_RATE])
        model = self._model
        with tempfile.TemporaryDirectory(prefix="lexrel-word2vec-") as folder:
            file = Path(folder) / "section.txt"
            while self.step < self.steps:
                number = self.step % len(self._sections)
                lines = self._write(self._sections[number], file)
                useful_threads = max(1, sizes[number] // _FEWEST_WORDS_PER_THREAD)
                model.workers = min(self._threads, useful_threads)
                # The draws depend only on the step, so that a resumed run makes the same ones.
                model.random = np.random.RandomState([self._recipe.seed, self.step])
                model.train(
                    corpus_file=str(file),
                    total_words=_TOKENS_PER_WORD * sizes[number],
                    # A thread lowers the rate by the lines that it has read itself.
                    total_examples=max(1, lines // model.workers),
                    epochs=1,
                    start_alpha=float(rates[self.step]),
                    end_alpha=float(rates[self.step + 1]),
                )
                self.step += 1
                yield self.step

    def word_matrix(self) -> Matrix:
        """Return the words' vectors, in the order of the counts."""
        return self._model.wv[self._names]

    def state(self) -> pa.Table:
        """Return a checkpoint: both matrices, flattened into columns."""
        return pa.table({name: matrix.ravel() for name, matrix in self._matrices().items()})

    def restore(self, step: int, state: pa.Table) -> None:
        """Resume from a checkpoint that ``state`` returned at ``step``."""
        self.step = step
        for name, matrix in self._matrices().items():
            matrix[:] = state[name].to_numpy().reshape(matrix.shape)

    def _matrices(self) -> dict[str, Matrix]:
        return {"input": self._model.wv.vectors, "output": self._model.syn1neg}

    def _write(self, section: Sequence[TokenBlock], file: Path) -> int:
        """Write a line for each document, or several for a long one, and return how many."""
        lines = 0
        with file.open("wb") as stream:
            for block in section:
                tokens = block.read()
                last_words = _find_line_ends(tokens)
                spelled = self._spellings[tokens[tokens != END]]
                characters = spelled.view(np.uint8).reshape(-1, spelled.itemsize)
                characters[last_words, -1] = ord("\n")
                stream.write(characters.data)
                lines += len(last_words)
        return lines


def _find_line_ends(tokens: Tokens) -> NDArray[np.int64]:
    """Return the place of each line's last word, counted among the words alone."""
    marks = np.flatnonzero(tokens == END)
    stops = marks - np.arange(len(marks))
    starts = np.append(0, stops[:-1])
    is_long = stops - starts > _LONGEST_TEXT
    cuts = [
        np.arange(start + _LONGEST_TEXT, stop, _LONGEST_TEXT)
        for start, stop in zip(starts[is_long], stops[is_long], strict=True)
    ]
    return np.concatenate([stops, *cuts]) - 1


def _group_blocks(blocks: Sequence[TokenBlock], fewest_words: int) -> list[list[TokenBlock]]:
    """Group the blocks, in order, into sections. All but the last have ``fewest_words`` or more."""
    sections: list[list[TokenBlock]] = []
    words = fewest_words
    for block in blocks:
        if not block.words:
            continue
        if words >= fewest_words:
            sections.append([])
            words = 0
        sections[-1].append(block)
        words += block.words
    return sections


class SaveWord2vec(SaveCheckpoint):
    """Saves word2vec's input and output vectors."""

    name, version = "word2vec_checkpoint", 1
    tables = {"": ["input", "output"]}


@dataclass(frozen=True)
class TrainWord2vec(Task):
    """Trains skip-gram vectors on the cleaned corpus, on the driver and from any checkpoint."""

    name, version = "word2vec", 2
    tables = {"": ["word", "vector"]}
    libraries = ("gensim",)

    recipe: SkipGram
    corpus: Corpus
    threads: int
    checkpoints: Checkpoints

    def parameters(self) -> Mapping[str, Any]:
        return asdict(self.recipe) | {"repeatable": self.threads == 1}

    def inputs(self) -> Mapping[str, str]:
        return {"corpus": joint_fingerprint(self.corpus.blocks)}

    def run(self, writer: StageWriter) -> None:
        vocabulary = self.corpus.vocabulary.read()
        counts = vocabulary["count"].to_numpy()
        blocks = [
            TokenBlock(partial(_read_tokens, each), each.totals["words"])
            for each in self.corpus.blocks
        ]
        training = SkipGramTraining(self.recipe, counts, blocks, self.threads)
        self.checkpoints.train(training, SaveWord2vec, self.key.fingerprint)
        writer.add(WordVectors(vocabulary["word"].to_pylist(), training.word_matrix()).to_table())


def _read_tokens(block: Stored) -> Tokens:
    return block.read()["id"].to_numpy()
