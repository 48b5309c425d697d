"""Does a job's work with other tools, set up as their own experts would.

    python -m benchmarks.everything.peer_programs NAME FILE ...

Each has the same cores, model, layers and sentences as our job, and runs to the end. None writes a
report. ``rules`` is a file of the language's stop words, cue words and light verbs.
"""

import json
import os
import re
import runpy
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.everything.calls import read_lines, read_pairs
from benchmarks.support.peers import add_peers_to_path
from lexrel_dist.imports import hide_module, own_this_process

ENCODER = "sentence-transformers/LaBSE"
MASKED_MODEL = "google-bert/bert-base-uncased"
_TAGGERS = {"en": "en_core_web_sm", "pt": "pt_core_news_md"}
_CORES = len(os.sched_getaffinity(0))
# spaCy's further processes pay for themselves past about so much text.
_CHARACTERS_FOR_PROCESSES = 300_000
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_DEFINING = r"\b(?:(?:is|are|was|were) (?:an?|the)|means|refers to|defined as|known as)\b"
_TERMS_ENCODED = 5000


def encode_terms(*files: str) -> None:
    """Encode each distinct term of some lists, or of some tables of pairs."""
    terms: set[str] = set()
    for file in files:
        if file.endswith(".tsv"):
            terms.update(*read_pairs(file))
        else:
            terms.update(read_lines(file))
    _encode(sorted(terms), layers=6, batch_size=256)


def score_sentences(pairs: str) -> None:
    """Compute the pseudo-likelihood of BHearst's pattern for each pair."""
    add_peers_to_path(with_old_transformers=True)
    from minicons.scorer import MaskedLMScorer

    sentences = [f"{hyponym} or some other {hypernym}" for hyponym, hypernym in read_pairs(pairs)]
    scorer = MaskedLMScorer(MASKED_MODEL, "cpu")
    for batch in _cut_batches(sorted(sentences, key=len), 8):
        scorer.sequence_score(batch)


def fill_cues(pairs: str) -> None:
    """Run the distinct masked sentences of contrast's four cues, with the head on masks alone."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(MASKED_MODEL)
    model = transformers.AutoModelForMaskedLM.from_pretrained(MASKED_MODEL).eval()
    sentences = set()
    for x, y in read_pairs(pairs):
        x_masks, y_masks = (" ".join(["[MASK]"] * len(tokenizer.tokenize(t))) for t in (x, y))
        sentences |= {f"a {x} or any other {y_masks}", f"{y_masks} such as {x}s"}
        sentences |= {f"[MASK] and other {y_masks}", f"{y} or {x_masks}"}
    with torch.inference_mode():
        for _, batch in _pad_batches(tokenizer, sentences, 64):
            is_masked = batch["input_ids"] == tokenizer.mask_token_id
            model.cls(model.bert(**batch).last_hidden_state[is_masked]).log_softmax(1)


def tag_cued_sentences(text: str, rules: str) -> None:
    """Tag the sentences that have the words of a Hearst pattern."""
    _tag_matching(text, _read_rules(rules)["cues"])


def tag_defining_sentences(text: str) -> None:
    """Tag the sentences that may define something."""
    _tag_matching(text, _DEFINING)


def rank_light_verbs(text: str, rules: str) -> None:
    """Tag every line, parse those that have a light verb with a noun, and rank the pairs."""
    _find_light_verbs(read_lines(text), "en", rules)


def rank_terms(text: str) -> None:
    """Tag every line, count the noun phrases, and encode the commonest."""
    from spacy.matcher import Matcher

    pipeline = _load_pipeline("en")
    matcher = Matcher(pipeline.vocab)
    modifiers = {"POS": {"IN": ["ADJ", "NOUN", "PROPN"]}, "OP": "{0,3}"}
    matcher.add("term", [[modifiers, {"POS": {"IN": ["NOUN", "PROPN"]}}]])
    documents = _tag(pipeline, read_lines(text))
    counts = Counter(span.lemma_ for each in documents for span in matcher(each, as_spans=True))
    terms = [term for term, count in counts.most_common(_TERMS_ENCODED) if count > 1]
    _encode(terms, layers=6, batch_size=256)


def align_words(source: str, target: str, rules: str) -> None:
    """Tag both sides, and link by SimAlign's argmax the words of pairs that have a candidate."""
    sources, targets = read_lines(source), read_lines(target)
    lines = _find_light_verbs(sources, "pt", rules)
    Counter(token.lemma_ for each in _tag(_load_pipeline("en"), targets) for token in each)
    _link_words([(sources[line], targets[line]) for line in lines])


def match_lemmas(source: str, target: str, termbase: str) -> list[int]:
    """Tag both sides, and return the lines with a term whose translation's lemma is missing."""
    listed = dict(line.split("\t") for line in read_lines(termbase)[1:])
    sides = [
        [{token.lemma_.lower() for token in each} for each in _tag(_load_pipeline(code), lines)]
        for code, lines in (("pt", read_lines(source)), ("en", read_lines(target)))
    ]
    return [
        line
        for line, (ours, theirs) in enumerate(zip(*sides, strict=True))
        if any(listed[term] not in theirs for term in ours & listed.keys())
    ]


def align_flagged(source: str, target: str, termbase: str) -> None:
    """Flag lines by their lemmas, and link their words, to name what was written instead."""
    pairs = list(zip(read_lines(source), read_lines(target), strict=True))
    _link_words([pairs[line] for line in match_lemmas(source, target, termbase)])


def count_windows(text: str, rules: str) -> None:
    """Count the pairs of words within ten of each other, and compute their PMI."""
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

    words = [word for line in _keep_content_words(read_lines(text), rules) for word in line]
    finder = BigramCollocationFinder.from_words(words, window_size=11)
    finder.score_ngrams(BigramAssocMeasures.pmi)


def train_skip_gram(text: str, rules: str) -> None:
    """Train word2vec with the settings of ``train_word2vec``, and write the vectors."""
    from gensim.models import Word2Vec

    settings = {"window": 10, "negative": 15, "epochs": 15, "min_count": 10}
    lines = _keep_content_words(read_lines(text), rules)
    Word2Vec(lines, sg=1, workers=_CORES, **settings).wv.save_word2vec_format("vectors.txt")


def train_on_lemmas(source: str, target: str) -> None:
    """Tag both sides, and train word2vec on each alone, which is half of bivec's updates."""
    from gensim.models import Word2Vec

    for code, file in (("pt", source), ("en", target)):
        documents = _tag(_load_pipeline(code), read_lines(file))
        Word2Vec([[token.lemma_ for token in each] for each in documents], workers=_CORES)


def extract_articles(dump: str) -> None:
    """Strip a dump's markup, and expand no template."""
    options = ["--quiet", "--no-templates", f"--processes={_CORES}", "-o", "text"]
    sys.argv = ["wikiextractor", *options, dump]
    runpy.run_module("wikiextractor.WikiExtractor", run_name="__main__", alter_sys=True)


def clean_articles(dump: str, rules: str) -> None:
    """Strip a dump's markup, and then clean its words as ``clean_corpus`` does."""
    extract_articles(dump)
    lines = (line for file in Path("text").glob("*/*") for line in read_lines(str(file)))
    _write_content_words([line for line in lines if not line.startswith("<")], rules)


def clean_documents(folder: str, rules: str) -> None:
    """Take the text of each page or paragraph as its library gives it, and clean its words."""
    import docx
    from pypdfium2 import PdfDocument

    texts = []
    for file in Path(folder).glob("*.pdf"):
        texts += [page.get_textpage().get_text_range() for page in PdfDocument(file)]
    for file in Path(folder).glob("*.docx"):
        texts += [each.text for each in docx.Document(str(file)).element.xpath("//w:p")]
    _write_content_words(texts, rules)


def _read_rules(file: str) -> Any:
    return json.loads(Path(file).read_bytes())


def _keep_content_words(lines: Iterable[str], rules: str) -> list[list[str]]:
    """Return each line's words, without the stop words and those that occur under ten times."""
    words = [_WORD.findall(line.lower()) for line in lines]
    counts = Counter(word for line in words for word in line)
    kept = {word for word, count in counts.items() if count >= 10}
    kept.difference_update(_read_rules(rules)["stop_words"])
    return [[word for word in line if word in kept] for line in words]


def _write_content_words(lines: Iterable[str], rules: str) -> None:
    Path("cleaned.txt").write_text("\n".join(map(" ".join, _keep_content_words(lines, rules))))


def _load_pipeline(code: str) -> Any:
    with hide_module("torch"):  # As in an environment that has spaCy alone.
        import spacy

    return spacy.load(_TAGGERS[code], exclude=["ner", "senter"], disable=["parser"])


def _tag(pipeline: Any, texts: Sequence[str]) -> Iterator[Any]:
    processes = _CORES if sum(map(len, texts)) > _CHARACTERS_FOR_PROCESSES else 1
    return iter(pipeline.pipe(texts, batch_size=128, n_process=processes))


def _tag_matching(text: str, cues: str) -> None:
    sentences = (each for line in read_lines(text) for each in _SENTENCE_END.split(line))
    search = re.compile(cues).search
    list(_tag(_load_pipeline("en"), [each for each in sentences if search(each.lower())]))


def _find_light_verbs(lines: Sequence[str], code: str, rules: str) -> list[int]:
    """Rank the candidates, and return the lines of the first 30 uses of each that repeats."""
    from nltk.metrics import BigramAssocMeasures

    pipeline, is_light = _load_pipeline(code), re.compile(_read_rules(rules)["light"]).fullmatch
    lemmas: Counter[str] = Counter()
    uses: dict[tuple[str, str], list[int]] = {}
    matched = {}
    for line, document in enumerate(_tag(pipeline, lines)):
        lemmas.update(token.lemma_ for token in document)
        for verb in (each for each in document if each.pos_ == "VERB" and is_light(each.lemma_)):
            nouns = [each for each in document[verb.i + 1 : verb.i + 4] if each.pos_ == "NOUN"]
            if nouns:
                uses.setdefault((verb.lemma_, nouns[0].lemma_), []).append(line)
                matched[line] = document
    list(pipeline.get_pipe("parser").pipe(matched.values()))
    kept = {pair: its_lines for pair, its_lines in uses.items() if len(its_lines) > 1}
    for (verb, noun), its_lines in kept.items():
        BigramAssocMeasures.student_t(len(its_lines), (lemmas[verb], lemmas[noun]), lemmas.total())
    return sorted({line for its_lines in kept.values() for line in its_lines[:30]})


def _link_words(pairs: Sequence[tuple[str, str]]) -> None:
    """Link the pieces that are each other's closest, as SimAlign's argmax does."""
    vectors = _encode([text for pair in pairs for text in pair], layers=5, batch_size=32)
    for source, target in pairs:
        cosines = vectors[source] @ vectors[target].T
        (cosines == cosines.amax(0)).logical_and(cosines == cosines.amax(1, keepdim=True))


def _encode(texts: Sequence[str], layers: int, batch_size: int) -> dict[str, Any]:
    """Return the vectors of each text's pieces, from the first layers of the encoder in fp32."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(ENCODER)
    options: dict[str, Any] = {"num_hidden_layers": layers, "add_pooling_layer": False}
    model = transformers.AutoModel.from_pretrained(ENCODER, **options).eval()
    vectors = {}
    with torch.inference_mode():
        for some, batch in _pad_batches(tokenizer, texts, batch_size):
            states = model(**batch).last_hidden_state
            for text, state, mask in zip(some, states, batch["attention_mask"], strict=True):
                vectors[text] = state[mask.bool()]
    return vectors


def _pad_batches(tokenizer: Any, texts: Iterable[str], size: int) -> Iterator[tuple[Any, Any]]:
    """Yield some distinct texts of about one length, and their padded ids."""
    distinct = sorted(set(texts))
    encoded = tokenizer(distinct, truncation=True)["input_ids"] if distinct else []
    ids = dict(zip(distinct, encoded, strict=True))
    for some in _cut_batches(sorted(distinct, key=lambda text: len(ids[text])), size):
        yield some, tokenizer.pad({"input_ids": [ids[each] for each in some]}, return_tensors="pt")


def _cut_batches(texts: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (texts[start : start + size] for start in range(0, len(texts), size))


if __name__ == "__main__":
    own_this_process()
    add_peers_to_path()
    globals()[sys.argv[1]](*sys.argv[2:])
