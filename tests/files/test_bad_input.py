"""Every parser of ours gives a result or a plain error, and input past a limit is soon refused."""

import bz2
import gzip
import lzma
import subprocess
import sys
import zipfile
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexrel_dist import LexrelError
from lexrel_dist.cli.plan import _read_plan
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.datasets.pairs import read_pairs
from lexrel_dist.hypernymy.hearst.count_files import read_counted_pairs
from lexrel_dist.mwe.evaluation.gold_lexicon import read_gold_lexicon
from lexrel_dist.mwe.evaluation.marked_text import MarkedText
from lexrel_dist.mwe.evaluation.word_links import read_links
from lexrel_dist.mwe.extraction.matching import find_matches
from lexrel_dist.mwe.patterns.pattern_sets import load_patterns
from lexrel_dist.review.judgements import read_sheet
from lexrel_dist.text.markup import strip_markup
from lexrel_dist.text.parallel.units import read_units
from lexrel_dist.text.splits import Reading, Split, read_numbered_lines
from lexrel_dist.text.tagged.sentences import Sentences
from lexrel_dist.text.word_lists import read_words
from lexrel_dist.vectors.word_vectors import read_vectors
from tests.support.corpora import WRITERS
from tests.support.reading import read_sentences
from tests.support.tagged import conllu, sentence


def documents(file):
    return [strip_markup(*each) for each in Split(file, Reading()).documents(Counter())]


def sentences(file):
    return Sentences.of(s for s in read_sentences(file) if not isinstance(s, str))


def units(file):
    return list(read_units(file, ("pt", "en"), "utf-8"))


def matches(file):
    patterns = load_patterns(str(file), {}, "utf-8")
    return find_matches(Sentences.of([sentence("a/V b/N c/N")]), patterns, "shortest")


def lines(file):
    return read_numbered_lines(file, "utf-8")


CUPT = conllu(["fez/fazer/VERB do/ADP teste/NOUN"], [{1: "1:LVC.full", 3: "1"}])
SAMPLES = {
    "pairs.csv": (read_pairs, 'hyponym,hypernym,label\n"a, b",c,True\nd,e,0\n'),
    "words.txt": (read_words, "word\tcount\nação\t12\ncatch 22\t3\n"),
    "counts.tsv": (read_counted_pairs, "a\tb\t3\nc\td\t10\n"),
    "vectors.txt": (read_vectors, "2 2\na 0.1 2\nb 1e-3 4\n"),
    "dump.xml": (documents, WRITERS["dump.xml"](["[[a|b]] {{c}} <ref>d</ref> &amp; e"]).decode()),
    "wiki_00": (documents, WRITERS["wiki_00"](["a <b>c</b>"]).decode()),
    "a.jsonl": (documents, '{"text": "a\\n b", "title": "a"}\n'),
    "a.conllu": (sentences, CUPT),
    "a.tt": (sentences, "<s>\nFez\tV\tfazer\nx\tNOM\t<unknown>\n</s>\n"),
    "a.tmx": (
        units,
        '<tmx><tu><tuv xml:lang="pt"><seg>a<ph/></seg></tuv><tuv lang="en"/></tu></tmx>',
    ),
    "both.csv": (units, "pt;en\na;b\n"),
    "patterns.txt": (matches, '^ ([lemma="a"] | [pos!~/N.*/]){repeat={0,2} ignore=true} []+ $\n'),
    "patterns.xml": (
        matches,
        '<patterns><pat repeat="{2,3}"><w pos="V" neg="pos"/></pat></patterns>',
    ),
    "sheet.csv": (
        lambda f: read_sheet(f, "utf-8"),
        "expression,translation,is an expression\na,b,yes\n",
    ),
    "gold.tsv": (lambda f: read_gold_lexicon(f, "utf-8"), "expression\ttranslation\na b\tc; d\n"),
    "a.cupt": (lambda f: MarkedText.read("", lines(f), ["LVC"]), CUPT),
    "links.tsv": (lambda f: read_links("", lines(f)), "a b\tc\t0-0 1-0\n"),
    "plan.yaml": (
        lambda f: _read_plan(str(f)),
        "out: a\ntargets: {b: {job: count_hearst}}",
    ),
}
NOISE = st.sampled_from(
    [*"\t\n\r\"',;:<>[]{}()|/\\-.#_&*?=~ 09²٣\0é\u0301\ufeff", "", "9" * 5000, "\udcff"]
)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), NOISE), min_size=1, max_size=4)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=100)
@given(edits=EDITS)
def test_a_mangled_file_gives_a_result_or_a_plain_error(name, tmp_path_factory, edits):
    (read, text), file = SAMPLES[name], Location.parse(f"{tmp_path_factory.getbasetemp()}/{name}")
    file.write_bytes(text.encode())
    assert read(file)
    for place, length, noise in edits:
        at = int(place * len(text))
        text = text[:at] + noise + text[at + length :]
    file.write_bytes(text.encode(errors="surrogateescape"))
    with suppress(LexrelError):
        read(file)


def write_bombs(folder):
    block = b"a\tb\n" * 2**22
    (folder / "rows.tsv.gz").write_bytes(gzip.compress(block) * 600)
    (folder / "line.txt.xz").write_bytes(lzma.compress(b"a" * 2**24, preset=0) * 600)
    (folder / "pages.xml.bz2").write_bytes(
        bz2.compress(b"<mediawiki><page>") + bz2.compress(b" " * 2**24) * 600
    )
    with zipfile.ZipFile(folder / "sheet.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**25)
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    (folder / "laughs.tmx").write_text(
        f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{entities}]><tmx>&e12;</tmx>'
    )


def test_bombs_are_refused_under_a_memory_cap(tmp_path):
    write_bombs(tmp_path)
    script = """
import resource, psutil, pytest
from tests.files.test_bad_input import *
room = psutil.Process().memory_info().vms + 2**30
resource.setrlimit(resource.RLIMIT_AS, (room, room))
for read, name, message in [
    (read_pairs, "rows.tsv.gz", "unpacks to over 500 times"),
    (read_words, "sheet.xlsx", "unpacks to over 500 times"),
    (read_words, "line.txt.xz", "line 1: longer than the limit"),
    (documents, "line.txt.xz", "line 1: longer than the limit"),
    (documents, "pages.xml.bz2", "past the limits for XML"),
    (units, "laughs.tmx", "amplification"),
]:
    with pytest.raises(LexrelError, match=message):
        read(Location.parse(f"{sys.argv[1]}/{name}"))
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True, timeout=120)
