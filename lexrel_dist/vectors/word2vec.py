"""Skip-gram with negative sampling, by gensim."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from tqdm import tqdm

from lexrel_dist.vectors.word_vectors import WordVectors

# gensim ignores whatever follows the first 10,000 words of a text.
_LONGEST_TEXT = 10_000


@dataclass(frozen=True)
class SkipGram:
    """The hyperparameters of word2vec's skip-gram model."""

    dimensions: int
    window: int
    negatives: int
    epochs: int
    seed: int

    def train(
        self, documents: Callable[[], Iterable[list[str]]], counts: Mapping[str, int], threads: int
    ) -> WordVectors:
        """Train a vector for each word of ``counts``.

        ``documents`` is called once for each epoch. A result repeats exactly only with one thread.
        """
        from gensim.models import Word2Vec  # Slow to import.

        model = Word2Vec(
            sg=1,
            vector_size=self.dimensions,
            window=self.window,
            negative=self.negatives,
            min_count=1,
            seed=self.seed,
            workers=threads,
        )
        model.build_vocab_from_freq(counts)
        total = sum(counts.values())
        with tqdm(total=total * self.epochs, unit="word", unit_scale=True, smoothing=0) as progress:
            texts = _Texts(documents, progress.update)
            model.train(texts, total_words=total, epochs=self.epochs)
        if texts.failure:
            raise texts.failure
        return WordVectors(list(counts), model.wv[list(counts)])


@dataclass
class _Texts:
    """The corpus as gensim iterates over it. An error is kept in ``failure``, not raised."""

    documents: Callable[[], Iterable[list[str]]]
    advance: Callable[[int], object]
    failure: Exception | None = None

    def __iter__(self) -> Iterator[list[str]]:
        if self.failure:
            return
        try:
            for words in self.documents():
                for start in range(0, len(words), _LONGEST_TEXT):
                    yield words[start : start + _LONGEST_TEXT]
                self.advance(len(words))
        except Exception as error:  # Raised in gensim's reading thread, it would hang the rest.
            self.failure = error
