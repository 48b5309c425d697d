"""Pair sets from the literature, by name: where they are published, and how they are read."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pyarrow as pa

from lexrel_dist import extras
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.headings import fold
from lexrel_dist.files.locations import Location
from lexrel_dist.store.downloads import Downloads, PublishedFile

# The hyponym, the hypernym, the label, and the relation or else "".
Record = tuple[str, str, str, str]

_POS_SUFFIX = re.compile(r"-[nvj]$")
_SHWARTZ = "vered1986/UnsupervisedHypernymy/f3bbed8f5a8cd8a6992ae9e1b2fee762522431bd/datasets"
_ROLLER = "stephenroller/emnlp2016/520232d295836a53b7129e1a0b5759fd4c5ed6a6/data/binary"
_HYPENET = "vered1986/HypeNET/c04f8794f7e98ef41cbc5cf6ec8ea100ecb1ae90/dataset"
_CHANG = (
    "iesl/Distributional-Inclusion-Vector-Embedding/"
    "f6e4e55de09c183080a094a59b18eb1290689c77/eval_datasets"
)
_PAES = "eraldoluis/hyper_bert/9aff609ab3527b8c52982cbccf52e10c074727c2"
_GITHUB = "https://raw.githubusercontent.com"

_SHA256 = {
    "BLESS.test": "9b19ca7c68b026b83f36c739892e0cc44a81f2ff30ca34d1444459b0b5eb13a9",
    "BLESS.val": "d9f12151bbb25f4ecb3afe636963367eee1cf6eaa5d3793eb00a4d8d02672922",
    "EVALution.test": "392541eb07e4abbd45630a8ada7b95a69c5af4216f5ef92c31a70265be68a923",
    "EVALution.val": "490e86f8c4c1c112a4cc82fc0123b31a790d14fdae8cfc485a89e7ae33dce0e5",
    "LenciBenotto.test": "8d6bde10d51f03f136aa693c492377e283b22c78322fefe44bfab379b876bdd5",
    "LenciBenotto.val": "e14387446a0e8cb871d76969ef33f87d34466440f68c13e16a66f13b02e42b8d",
    "Weeds.test": "99192b52b957e92c60eb13c66f7ff728bcd83a54c2cab010359ecb79ecbad30c",
    "Weeds.val": "bf59f949bdfd5bb2412b8f40c6708768f967f647152ad010b69922eed14cd497",
    "baroni2012.tsv": "7db47ffe7152898003f9c982853da4a3868d4ee384ca29d62b58321b0cc9d820",
    "datasets.rar": "c66d198cf17a1197bd02d2d6fe9f7b45503cacd05d71f6ee006f59f11a26a6b9",
    "kotlerman2010.tsv": "d7e439a502e1b3a42592a4a7fb052a1fecd2c2665872a4442259a4c5b5c7a0e4",
    "levy2014.tsv": "dc1f457660c1009554dc6ed78e670c9fd58deeaab38f31c6cfe196861afd810f",
    "turney2014.tsv": "5394d1dfdc4f44132ee051a0eced4cb7c0d1e1827ac6348fcbc883a8273100c1",
    "wordnet_test.txt": "70486b5546fb08ffc0d9918e42b5138cccefc8a515cb0c8a6f7644385fdd9620",
    "conceptnet-hypernym-1_token_1.tsv": (
        "6ccc1496ace0c094f24d076144221d098a6ebdc881a8e93edcebfba3a8a496b1"
    ),
    "conceptnet-hypernym-allrelation_token_1.tsv": (
        "608fac8f74aa929137f8e6c004f34358445b852785acc8ff586867cbf44f8298"
    ),
    "ontoPT-test_token_1.tsv": "3da429dbbf3742b064408be6dcab0f71fe1b6af46cfbf35422e5cfc80f038699",
}

PAES_VOCABULARY = PublishedFile(
    "ptwiki240M_vocab.txt",
    f"{_GITHUB}/{_PAES}/vocabs/wikipedia240M/vocab.txt",
    "cdc9fd669c3a2898f3f46693e51d53a710d7f4336fe7aadc27f69082afef6450",
)
ONTOPT = PublishedFile(
    "OntoPTv0.6_n3.zip", "https://ontopt.dei.uc.pt/recursos/OntoPTv0.6_n3.zip", sha256=None
)
CONCEPTNET = PublishedFile(
    "conceptnet-assertions-5.7.0.csv.gz",
    "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz",
    sha256=None,
)
LEXICONS = {"conceptnet": CONCEPTNET, "ontopt": ONTOPT}


@dataclass(frozen=True)
class PairSet:
    """A published set: its language, its files, and the function that reads one of them."""

    language: str
    files: tuple[PublishedFile, ...]
    records: Callable[[Location], Iterator[Record]]

    def load(self, downloads: Downloads) -> pa.Table:
        """Fetch the set and return its labelled pairs.

        As in the published protocol, parts of speech are stripped, underscores become spaces, and
        repeated rows are dropped.
        """
        records = (record for file in self.files for record in self.records(downloads.fetch(file)))
        rows = []
        for hyponym, hypernym, label, relation in dict.fromkeys(records):
            # The relation decides: EVALution's True/False column misses some of its hypernyms.
            if relation:
                label = str(relation == "hyper")
            rows.append((hyponym.replace("_", " "), hypernym.replace("_", " "), label, relation))
        columns = [list(column) for column in zip(*rows, strict=True)]
        table = pa.table(columns, ["hyponym", "hypernym", "label", "relation"])
        has_relations = any(columns[3])
        return table if has_relations else table.drop_columns("relation")


def find_pair_set(name: str) -> PairSet | None:
    """Find a set by name, ignoring case and punctuation: "Lenci/Benotto" is ``lenci_benotto``."""
    return next((pairs for key, pairs in PAIR_SETS.items() if fold(key) == fold(name)), None)


def _split_lines(content: bytes) -> Iterator[list[str]]:
    return (line.split("\t") for line in content.decode().splitlines())


def _read_with_relations(source: Location) -> Iterator[Record]:
    for x, y, label, relation in _split_lines(source.read_bytes()):
        yield _POS_SUFFIX.sub("", x), _POS_SUFFIX.sub("", y), label, relation


def _read_with_commas_for_spaces(source: Location) -> Iterator[Record]:
    for x, y, label, relation in _read_with_relations(source):
        yield x.replace(",", " "), y.replace(",", " "), label, relation


def _parse_labelled(content: bytes) -> Iterator[Record]:
    return ((x, y, label, "") for x, y, label in _split_lines(content) if label != "label")


def _extract_from_rar(source: Location, member: str) -> bytes:
    if own := extras.own_libarchive():
        os.environ.setdefault("LIBARCHIVE", str(own))
    try:
        import libarchive
    except (AttributeError, OSError, TypeError) as error:
        raise LexrelError(
            "HypeNet is published as a RAR archive, and reading it needs the libarchive library. "
            f"Install it with '{extras.INSTALL}'."
        ) from error
    with libarchive.memory_reader(source.read_bytes()) as archive:
        return next(b"".join(entry.get_blocks()) for entry in archive if entry.pathname == member)


def _on_github(folder: str, *names: str) -> tuple[PublishedFile, ...]:
    return tuple(PublishedFile(name, f"{_GITHUB}/{folder}/{name}", _SHA256[name]) for name in names)


def _shwartz(name: str) -> PairSet:
    return PairSet("en", _on_github(_SHWARTZ, f"{name}.val", f"{name}.test"), _read_with_relations)


def _roller(name: str) -> PairSet:
    return PairSet("en", _on_github(_ROLLER, name), lambda file: _parse_labelled(file.read_bytes()))


def _hypenet(part: str) -> PairSet:
    files = _on_github(_HYPENET, "datasets.rar")
    return PairSet(
        "en", files, lambda file: _parse_labelled(_extract_from_rar(file, f"dataset_rnd/{part}"))
    )


def _paes(name: str) -> PairSet:
    return PairSet("pt", _on_github(f"{_PAES}/datasets", name), _read_with_relations)


ENGLISH_TEST_SETS = {
    "bless": _shwartz("BLESS"),
    "evalution": _shwartz("EVALution"),
    "hypenet": _hypenet("test.tsv"),
    "kotlerman": _roller("kotlerman2010.tsv"),
    "leds": _roller("baroni2012.tsv"),
    "lenci_benotto": _shwartz("LenciBenotto"),
    "medical": _roller("levy2014.tsv"),
    "tm14": _roller("turney2014.tsv"),
    "weeds": _shwartz("Weeds"),
    "wordnet": PairSet("en", _on_github(_CHANG, "wordnet_test.txt"), _read_with_commas_for_spaces),
}
PORTUGUESE_TEST_SETS = {
    "conceptnet_subset": _paes("conceptnet-hypernym-1_token_1.tsv"),
    "conceptnet_all_subset": _paes("conceptnet-hypernym-allrelation_token_1.tsv"),
    "ontopt_subset": _paes("ontoPT-test_token_1.tsv"),
}
TEST_SETS = {"en": ENGLISH_TEST_SETS, "pt": PORTUGUESE_TEST_SETS}
PAIR_SETS = ENGLISH_TEST_SETS | PORTUGUESE_TEST_SETS | {"hypenet_train": _hypenet("train.tsv")}
