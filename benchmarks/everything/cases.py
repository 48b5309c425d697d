"""What is timed: the input and the peers of each job and of each call of the API.

A case's name is that of its job or call. Any ``key=value`` after a job's name is passed to the job,
and a remark in brackets tells two cases of one job apart. The other keys only name inputs, so the
settings are the defaults. Where no tool does a job, its peer is called a baseline: it does the part
of the work that a library can.
"""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import lexrel_dist
from benchmarks.everything import peer_programs as programs
from benchmarks.everything.inputs import Inputs
from jobs.catalogue import JOBS

# The small and the large size of the inputs that several cases share, and with them a peer's run.
PAIRS = 100, 5_000
MASKED_PAIRS = 20, 150
TERMS = 10, 200
VOCABULARY = 500, 5_000
WORDS = 5_000, 300_000
MANY_WORDS = 5_000, 600_000
SENTENCES = 100, 2_000


@dataclass(frozen=True)
class Peer:
    """A tool, its package, the function of ``peer_programs`` that runs it, and its files."""

    title: str
    package: str
    program: Callable[..., object]
    files: tuple[Path, ...]


@dataclass(frozen=True)
class Trial:
    """A case at one size.

    ``keys`` are a job's keys, or a call's files in order. ``before`` lists jobs, with their keys,
    that are not timed and that leave what the case needs in its folder.
    """

    input: str
    keys: Mapping[str, object]
    peers: Sequence[Peer] = ()
    before: Sequence[tuple[str, Mapping[str, object]]] = ()


# A case gives no trial at a size that it lacks.
Case = Callable[[Inputs], Trial | None]
SomeCase = TypeVar("SomeCase", bound=Case)
CASES: dict[str, Case] = {}


def case(*names: str) -> Callable[[SomeCase], SomeCase]:
    """Register a function as the case of these jobs or calls."""

    def register(function: SomeCase) -> SomeCase:
        CASES.update(dict.fromkeys(names, function))
        return function

    return register


def list_api_calls() -> list[str]:
    """Return the package's public functions, and the public methods of its classes."""
    calls = []
    for name in lexrel_dist.__all__:
        exported = getattr(lexrel_dist, name)
        if inspect.isfunction(exported):
            calls.append(name)
        methods = inspect.getmembers(exported, inspect.isfunction)
        calls += [f"{name}.{method}" for method, _ in methods if not method.startswith("_")]
    return calls


def list_missing_cases() -> list[str]:
    """Return the jobs and the calls that have no case."""
    covered = {name.split()[0] for name in CASES}
    return [name for name in (*JOBS, *list_api_calls()) if name not in covered]


def _describe(*files: Path) -> str:
    """Say what the files hold. ``Inputs`` gives them names such as ``100-pairs.tsv``."""
    sizes = [file.name.partition(".")[0].split("-") for file in files]
    return ", ".join(f"{int(count):,} {unit}" for count, unit in sizes)


def _encode(*files: Path) -> Peer:
    return Peer("Baseline: transformers encodes", "transformers", programs.encode_terms, files)


def _spacy(title: str, program: Callable[..., object], *files: Path) -> Peer:
    return Peer(f"Baseline: {title}", "spacy", program, files)


@case("score_pairs", "Hypernymy.score", "calibrate")
def score_pairs(inputs: Inputs) -> Trial:
    pairs = inputs.pairs(*PAIRS)
    return Trial(_describe(pairs), {"pairs": pairs}, [_encode(pairs)])


@case("score_pairs scorer=bhearst normalise=dataset")
def score_by_bhearst(inputs: Inputs) -> Trial:
    pairs = inputs.pairs(*MASKED_PAIRS)
    peer = Peer("minicons", "minicons", programs.score_sentences, (pairs,))
    return Trial(_describe(pairs), {"pairs": pairs}, [peer])


@case("score_pairs scorer=contrast")
def score_by_contrast(inputs: Inputs) -> Trial:
    pairs = inputs.pairs(*MASKED_PAIRS)
    peer = Peer("Baseline: transformers fills", "transformers", programs.fill_cues, (pairs,))
    return Trial(_describe(pairs), {"pairs": pairs}, [peer])


@case("score_ontopt")
def score_ontopt(inputs: Inputs) -> Trial:
    ontology, vocabulary = inputs.ontology(200, 5_000)
    return Trial(_describe(ontology), {"ontopt": ontology, "vocabulary": vocabulary})


@case("train_scorer")
def train_scorer(inputs: Inputs) -> Trial:
    pairs = inputs.pairs(100, 500)
    return Trial(_describe(pairs), {"pairs": pairs})


@case("compare_scorers analysis=false normalise=dataset")
def compare_scorers(inputs: Inputs) -> Trial:
    """Leave out the analysis and the paper's normaliser, which take minutes whatever the input."""
    pairs = inputs.pairs(8, 30)
    return Trial(_describe(pairs), {"datasets": pairs})


@case("build_dataset")
def build_dataset(inputs: Inputs) -> Trial:
    if inputs.is_large:
        wordnet = inputs.data / "resources/wordnet30.tar.gz"
        return Trial("WordNet 3.0", {"source": "wordnet", "input": wordnet})
    ontology, vocabulary = inputs.ontology(200, 200)
    keys = {"source": "ontopt", "input": ontology, "vocabulary": vocabulary, "language": "pt"}
    return Trial(_describe(ontology), keys)


@case("discover_hypernyms")
def discover_in_open_vocabulary(inputs: Inputs) -> Trial:
    terms = inputs.terms(*TERMS)
    return Trial(_describe(terms), {"terms": terms}, [_encode(terms)])


@case("Hypernymy.discover")
def discover_in_given_vocabulary(inputs: Inputs) -> Trial:
    terms, vocabulary = inputs.terms(*TERMS), inputs.vocabulary(*VOCABULARY)
    keys = {"terms": terms, "vocabulary": vocabulary}
    return Trial(_describe(terms, vocabulary), keys, [_encode(terms, vocabulary)])


@case("discover_hypernyms (vocabulary and counts)")
def discover_with_counts(inputs: Inputs) -> Trial:
    trial = discover_in_given_vocabulary(inputs)
    counts = inputs.hearst_counts(5_000, 400_000)
    keys = {**trial.keys, "counts": counts}
    return Trial(f"{trial.input}, {_describe(counts)}", keys, trial.peers)


@case("build_taxonomy", "Hypernymy.build_taxonomy")
def build_taxonomy(inputs: Inputs) -> Trial:
    terms = inputs.terms(30, 1_000)
    return Trial(_describe(terms), {"terms": terms}, [_encode(terms)])


@case("build_taxonomy (from a corpus)")
def build_taxonomy_from_corpus(inputs: Inputs) -> Trial:
    text = inputs.text(5_000, 100_000)
    return Trial(_describe(text), {"corpus": text})


@case("clean_corpus")
def clean_corpus(inputs: Inputs) -> Trial:
    dump, rules = inputs.dump(), inputs.rules("en")
    peers = [
        Peer("wikiextractor alone", "wikiextractor", programs.extract_articles, (dump,)),
        Peer("wikiextractor, then words", "wikiextractor", programs.clean_articles, (dump, rules)),
    ]
    return Trial(f"A dump of {_describe(dump)}", {"corpus": dump}, peers)


@case("clean_corpus (Word and PDF)")
def clean_documents(inputs: Inputs) -> Trial:
    files = inputs.documents(), inputs.rules("en")
    peer = Peer("Baseline: python-docx and PDFium", "docx", programs.clean_documents, files)
    return Trial(_describe(files[0]), {"corpus": files[0]}, [peer])


@case("count_cooccurrences")
def count_cooccurrences(inputs: Inputs) -> Trial:
    text = inputs.text(*MANY_WORDS)
    peer = Peer("NLTK", "nltk", programs.count_windows, (text, inputs.rules("en")))
    return Trial(_describe(text), {"corpus": text}, [peer])


@case("count_hearst")
def count_hearst(inputs: Inputs) -> Trial:
    text = inputs.text(*MANY_WORDS)
    peer = _spacy("spaCy tags", programs.tag_cued_sentences, text, inputs.rules("en"))
    return Trial(_describe(text), {"corpus": text}, [peer])


@case("find_definitions")
def find_definitions(inputs: Inputs) -> Trial:
    text = inputs.text(*MANY_WORDS)
    peer = _spacy("spaCy tags", programs.tag_defining_sentences, text)
    return Trial(_describe(text), {"corpus": text}, [peer])


@case("train_dive")
def train_dive(inputs: Inputs) -> Trial:
    text = inputs.text(20_000, 100_000)
    return Trial(_describe(text), {"corpus": text})


@case("train_word2vec")
def train_word2vec(inputs: Inputs) -> Trial:
    text = inputs.text(*WORDS)
    peer = Peer("gensim", "gensim", programs.train_skip_gram, (text, inputs.rules("en")))
    return Trial(_describe(text), {"corpus": text}, [peer])


@case("extract_mwe", "Expressions.extract")
def extract_mwe(inputs: Inputs) -> Trial:
    text = inputs.text(*WORDS)
    peer = _spacy("spaCy and NLTK", programs.rank_light_verbs, text, inputs.rules("en"))
    return Trial(_describe(text), {"corpus": text}, [peer])


@case("extract_mwe patterns=terms")
def extract_terms(inputs: Inputs) -> Trial:
    text = inputs.text(*WORDS)
    peer = _spacy("spaCy and transformers", programs.rank_terms, text)
    return Trial(_describe(text), {"corpus": text}, [peer])


@case("translate_mwe", "Expressions.translate")
def translate_mwe(inputs: Inputs) -> Trial:
    source, target = inputs.parallel(*SENTENCES)
    files = source, target, inputs.rules("pt")
    peer = _spacy("spaCy and batched SimAlign", programs.align_words, *files)
    return Trial(_describe(source), {"source": source, "target": target}, [peer])


@case("check_terms language=pt target_language=en", "Expressions.check")
def check_terms(inputs: Inputs) -> Trial:
    (source, target), termbase = inputs.parallel(*SENTENCES), inputs.termbase()
    keys = {"source": source, "target": target, "termbase": termbase}
    peers = [
        _spacy("spaCy's lemmas alone", programs.match_lemmas, *keys.values()),
        _spacy("spaCy and batched SimAlign", programs.align_flagged, *keys.values()),
    ]
    return Trial(_describe(source, termbase), keys, peers)


@case("train_bivec")
def train_bivec(inputs: Inputs) -> Trial:
    source, target = inputs.parallel(*SENTENCES)
    peer = _spacy("spaCy and gensim", programs.train_on_lemmas, source, target)
    return Trial(_describe(source), {"source": source, "target": target}, [peer])


@case("score_pairs +cluster=local")
def score_on_ray(inputs: Inputs) -> Trial | None:
    return score_pairs(inputs) if inputs.is_large else None


@case("extract_mwe +cluster=local")
def extract_on_spark(inputs: Inputs) -> Trial | None:
    return extract_mwe(inputs) if inputs.is_large else None


@case("evaluate_mwe")
def evaluate_mwe(inputs: Inputs) -> Trial:
    name = "parseme11_pt_dev" if inputs.is_large else "parseme20_pt_sample"
    gold = inputs.data / f"mwe/{name}.cupt.gz"
    extraction = {"corpus": gold, "language": "pt", "out": "found", "store": "earlier-store"}
    keys = {"result": "found", "gold": gold, "language": "pt"}
    return Trial(name, keys, before=[("extract_mwe", extraction)])


@case("nightly")
def nightly(inputs: Inputs) -> Trial:
    text, pairs = inputs.text(5_000, 100_000), inputs.pairs(100, 2_000)
    targets = {
        "counts": {"job": "count_hearst", "corpus": str(text)},
        "expressions": {"job": "extract_mwe", "corpus": str(text)},
        "scores": {"job": "score_pairs", "pairs": str(pairs)},
    }
    config = inputs.write("nightly.yaml", [json.dumps({"targets": targets})])
    return Trial(_describe(text, pairs), {"config": config})


@case("rollback", "prune keep=1 keep_days=0")
def change_releases(inputs: Inputs) -> Trial:
    """Work on two releases of one corpus, the second with more words in its vocabulary."""
    text = inputs.text(5_000, 100_000)
    nights = []
    for min_count in (10, 5):
        target = {"job": "clean_corpus", "corpus": str(text), "min_count": min_count}
        config = inputs.write(f"night{min_count}.yaml", [json.dumps({"targets": {"text": target}})])
        nights.append(("nightly", {"config": config}))
    return Trial(f"2 releases of {_describe(text)}", {}, before=nights)
