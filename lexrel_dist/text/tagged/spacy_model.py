"""A spaCy model that tags and parses, loaded once in each process.

In spaCy's small, medium and large models, only ``tok2vec`` reads a word's context. Classifiers then
choose labels from the word's vector, and rules turn the word and its labels into a lemma and tags.
``StandardModel`` therefore applies the rules once to each distinct word with its labels.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache
from importlib import metadata
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from lexrel_dist.errors import LexrelError
from lexrel_dist.extras import INSTALL, name_tagger
from lexrel_dist.imports import hide_module
from lexrel_dist.text.tagged.token_vectors import (
    Floats,
    TokenVectors,
    find_distinct_rows,
    is_standard_tok2vec,
)

_DOCUMENTS_IN_A_BATCH = 64
_TOKENS_IN_A_BATCH = 20_000
_TOKENS_IN_CACHE = 256
_MOST_WORDS_REMEMBERED = 200_000
_CLASSIFIERS = ("tagger", "morphologizer", "trainable_lemmatizer")
_RULES = ("attribute_ruler", "lemmatizer")

_Phrase = list[dict[str, Any]]


class Analysis(NamedTuple):
    """What a model says of a word. ``features`` is its morphology, or "" if it has none."""

    word: str
    lemma: str
    pos: str
    fine_pos: str
    features: str


class SpacyModel:
    """Runs any spaCy pipeline with spaCy's own code. Its parser runs only in ``parse``."""

    def __init__(self, pipeline: Any) -> None:
        self.pipeline = pipeline
        self.vocab = pipeline.vocab

    def analyse(self, documents: Iterable[Any]) -> Iterator[list[Analysis]]:
        """Yield the analyses of each document's tokens."""
        return map(_read_analyses, self.pipeline.pipe(documents, batch_size=_DOCUMENTS_IN_A_BATCH))

    def parse(self, documents: Iterable[Any]) -> Iterator[Any]:
        """Yield the documents with their dependencies."""
        parser = self.pipeline.get_pipe("parser")
        return parser.pipe(self._prepare_for_parser(documents), batch_size=_DOCUMENTS_IN_A_BATCH)

    def _prepare_for_parser(self, documents: Iterable[Any]) -> Iterator[Any]:
        """Yield the documents with the vectors that the parser reads."""
        return self.pipeline.pipe(documents, batch_size=_DOCUMENTS_IN_A_BATCH)


class StandardModel(SpacyModel):
    """Gives the same results for a pipeline of spaCy's standard shape, in much less time.

    Only a lemma's capital may differ, since spaCy's Spanish lowers it at the start of a document.
    ``Tagger`` lowers those lemmas wherever they stand.
    """

    def __init__(self, pipeline: Any) -> None:
        from thinc.api import NumpyOps

        super().__init__(pipeline)
        tok2vec = pipeline.get_pipe("tok2vec").model
        for node in tok2vec.walk():
            node.ops = NumpyOps(use_blis=False)  # NumPy's products are faster than those of BLIS.
        self._token_vectors = TokenVectors(tok2vec)
        names = pipeline.pipe_names[1:]
        self._components = [pipeline.get_pipe(name) for name in names]
        self._classifiers = [
            pipeline.get_pipe(name)
            for name in names
            if pipeline.get_pipe_meta(name).factory in _CLASSIFIERS
        ]
        self._word_components, phrases = _split_rules(self._components, self.vocab)
        self._phrases = _Phrases(phrases, self.vocab)
        _index_lemmas_by_set(self._components)
        self._remembered: dict[tuple[int, ...], Analysis] = {}
        # The products are too small to share, and the engines give each core its own process.
        self._blas = ThreadpoolController().select(user_api="blas")

    def analyse(self, documents: Iterable[Any]) -> Iterator[list[Analysis]]:
        """Yield the analysis of each document's tokens."""
        for batch in _cut_batches(documents):
            with self._blas.limit(limits=1):
                labels = self._classify(self._compute_vectors(batch))
            orths = np.concatenate([document.to_array("ORTH") for document in batch])
            analyses = iter(self._analyse_words(np.column_stack([orths, labels])))
            for document, its_labels in zip(batch, _split_rows(labels, batch), strict=True):
                word_by_word = list(islice(analyses, len(document)))
                if self._phrases.may_be_in(document):
                    yield self._annotate(document, its_labels, self._components)
                else:
                    yield word_by_word

    def _prepare_for_parser(self, documents: Iterable[Any]) -> Iterator[Any]:
        for batch in _cut_batches(documents):
            with self._blas.limit(limits=1):
                vectors = self._compute_vectors(batch)
            for document, its_vectors in zip(batch, _split_rows(vectors, batch), strict=True):
                document.tensor = its_vectors
                yield document

    def _compute_vectors(self, batch: Sequence[Any]) -> Floats:
        return self._token_vectors(batch) if any(batch) else np.empty((0, 0), np.float32)

    def _classify(self, vectors: Floats) -> NDArray[np.uint64]:
        """Return a row for each token, with the number of the label that each classifier chose."""
        labels = np.empty((len(vectors), len(self._classifiers)), np.uint64)
        for column, classifier in enumerate(self._classifiers):
            output = classifier.model.get_ref("softmax")
            weights, bias = output.get_param("W").T.copy(), output.get_param("b")
            for start in range(0, len(vectors), _TOKENS_IN_CACHE):
                rows = slice(start, start + _TOKENS_IN_CACHE)
                scores = vectors[rows] @ weights
                scores += bias
                labels[rows, column] = scores.argmax(axis=1)
        return labels

    def _analyse_words(self, words: NDArray[np.uint64]) -> list[Analysis]:
        """Analyse rows that hold a word's id and its labels, and remember the distinct ones."""
        from spacy.tokens import Doc

        if len(self._remembered) > _MOST_WORDS_REMEMBERED:
            self._remembered = {}
        remembered = self._remembered
        firsts, inverse = find_distinct_rows(words)
        keys = list(map(tuple, words[firsts].tolist()))
        new_keys = [key for key in keys if key not in remembered]
        if new_keys:
            document = Doc(self.vocab, [key[0] for key in new_keys])
            labels = np.array([key[1:] for key in new_keys])
            analyses = self._annotate(document, labels, self._word_components)
            remembered.update(zip(new_keys, analyses, strict=True))
        distinct = [remembered[key] for key in keys]
        return list(map(distinct.__getitem__, inverse.tolist()))

    def _annotate(
        self, document: Any, labels: NDArray[Any], components: Sequence[Any]
    ) -> list[Analysis]:
        """Run the components on the document. The classifiers only write their given labels."""
        labels_of = dict(zip(self._classifiers, labels.T.tolist(), strict=True))
        for component in components:
            if component not in labels_of:
                component(document)
            elif hasattr(component, "trees"):
                trees = _choose_edit_trees(component, document, labels_of[component])
                component.set_annotations([document], [trees])
            else:
                component.set_annotations([document], [labels_of[component]])
        return _read_analyses(document)


@cache
def load_model(name: str) -> SpacyModel:
    """Load a spaCy model once in each process, without the components that we never run."""
    # Thinc imports PyTorch if it can, for a second, but only spaCy's plug-ins have a use for it.
    with nullcontext() if metadata.entry_points(group="spacy_factories") else hide_module("torch"):
        import spacy

    try:
        pipeline = spacy.load(name, exclude=["ner", "senter"], disable=["parser"])
    except OSError as error:
        raise explain_missing_model(name) from error
    except ImportError as error:  # As for Japanese, whose tokenizer is a package of its own.
        raise LexrelError(f"The spaCy model {name} needs another package. {error}") from error
    # spaCy stops remembering how it splits words after 10,000 of them.
    tokenizer: Any = pipeline.tokenizer
    tokenizer.max_cache_size = _MOST_WORDS_REMEMBERED
    return StandardModel(pipeline) if _is_standard(pipeline) else SpacyModel(pipeline)


def explain_missing_model(name: str) -> LexrelError:
    """Return the error for a model that is not installed."""
    code = name.partition("_")[0]
    wanted = code if name_tagger(code) == name else name
    return LexrelError(
        f"The spaCy model {name} is not installed. Run 'lexrel install {wanted}' on every node. "
        f"Outside this environment, that is '{INSTALL} {wanted}'."
    )


def _is_standard(pipeline: Any) -> bool:
    """Tell whether a standard ``tok2vec`` is followed only by its classifiers and by rules."""
    if pipeline.pipe_names[:1] != ["tok2vec"]:
        return False
    tok2vec, *others = map(pipeline.get_pipe_config, pipeline.pipe_names)
    return is_standard_tok2vec(tok2vec["model"]) and all(
        config["factory"] in _RULES or _is_standard_classifier(config) for config in others
    )


def _is_standard_classifier(config: Any) -> bool:
    return (
        config["factory"] in _CLASSIFIERS
        and config["model"]["@architectures"] == "spacy.Tagger.v2"
        and config["model"]["tok2vec"]["@architectures"] == "spacy.Tok2VecListener.v1"
        and config.get("top_k", 1) == 1
    )


def _split_rules(components: Sequence[Any], vocab: Any) -> tuple[list[Any], list[_Phrase]]:
    """Return the components without their rules for phrases, and those phrases.

    Such a rule gives "'s" the lemma "us" after "let".
    """
    from spacy.pipeline import AttributeRuler

    for_words = list(components)
    phrases: list[_Phrase] = []
    for at, component in enumerate(components):
        if not isinstance(component, AttributeRuler):
            continue
        for_words[at] = AttributeRuler(vocab)
        rules: list[dict[str, Any]] = component.patterns
        for rule in rules:
            if all(len(pattern) == 1 for pattern in rule["patterns"]):
                for_words[at].add(**rule)
            else:
                phrases += rule["patterns"]
    # Nothing is parsed before it is tagged, so a phrase that names a dependency never matches.
    return for_words, [phrase for phrase in phrases if not _list_required(phrase, "DEP")]


class _Phrases:
    """Tells where a rule that reads several words might apply, from the words alone."""

    def __init__(self, phrases: Sequence[_Phrase], vocab: Any) -> None:
        from spacy.matcher import Matcher

        required = (_list_required(phrase, "LOWER") for phrase in phrases)
        self._required = [set(map(vocab.strings.add, words)) for words in required]
        self._matcher = Matcher(vocab)
        for phrase in phrases:
            # A negated token must match less, and not more, for its want of tags.
            tokens = [{} if token.get("OP") == "!" else token for token in phrase]
            bare = [{k: v for k, v in token.items() if k in ("LOWER", "OP")} for token in tokens]
            self._matcher.add("phrase", [bare])

    def may_be_in(self, document: Any) -> bool:
        words = set(document.to_array("LOWER").tolist()) if self._required else set()
        return any(map(words.issuperset, self._required)) and bool(self._matcher(document))


def _index_lemmas_by_set(components: Sequence[Any]) -> None:
    """Spare a lemmatiser of rules its search through a list of 50,000 lemmas for each word."""
    for lookups in (each.lookups for each in components if hasattr(each, "lookups")):
        index = lookups.get_table("lemma_index", {})
        for tag, lemmas in list(index.items()):
            index[tag] = frozenset(lemmas)


def _list_required(pattern: _Phrase, attribute: str) -> list[str]:
    """Return the values of an attribute that any match of the pattern must contain."""
    values = [token.get(attribute) for token in pattern if "OP" not in token]
    return [value for value in values if value and isinstance(value, str)]


def _choose_edit_trees(lemmatizer: Any, document: Any, labels: list[int]) -> list[int]:
    """Return the edit tree that each label stands for, or -1 where it does not fit the word."""
    tree_of_label = lemmatizer.labels
    trees = [tree_of_label[label] for label in labels]
    return [
        -1 if lemmatizer.trees.apply(tree, token.text) is None else tree
        for tree, token in zip(trees, document, strict=True)
    ]


def _read_analyses(document: Any) -> list[Analysis]:
    strings = document.vocab.strings
    analyses = []
    for ids in document.to_array(["ORTH", "LEMMA", "POS", "TAG", "MORPH"]).tolist():
        word, lemma, pos, fine_pos, features = map(strings.__getitem__, ids)
        analyses.append(Analysis(word, lemma, pos, fine_pos, features.strip("_")))
    return analyses


def _cut_batches(documents: Iterable[Any]) -> Iterator[list[Any]]:
    """Yield the documents in order, in batches of about the same number of tokens."""
    batch = []
    token_count = 0
    for document in documents:
        batch.append(document)
        token_count += len(document)
        if token_count >= _TOKENS_IN_A_BATCH:
            yield batch
            batch = []
            token_count = 0
    if batch:
        yield batch


def _split_rows(rows: NDArray[Any], documents: Sequence[Any]) -> list[NDArray[Any]]:
    """Cut an array that has a row for each token into an array for each document."""
    return np.split(rows, np.cumsum([len(document) for document in documents[:-1]], dtype=int))
