"""Inputs of any size, cut from public data. No default was chosen on it, but for the documents."""

import bz2
import json
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

import fsspec

from lexrel_dist.files.locations import Location, write_whole
from lexrel_dist.settings.group_files import load_language

_DOMAINS = ("2B.music", "2A.medical")
_PARALLEL_TEXTS = ("europarl", "rebec", "handbook", "pydocs", "libreoffice", "bible")
_DUMP_COPIES = 18
_SMALL_DUMP = "enwiki-table-markup.xml.bz2"
_LARGE_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


@dataclass(frozen=True)
class Inputs:
    """Writes the inputs of one size in ``folder``. Equal requests give the same file.

    The numbers that the methods take are the small size and the large one, before ``scale``.
    """

    data: Path
    folder: Path
    is_large: bool
    scale: float

    def count(self, small: int, large: int) -> int:
        """Return the number of items for this size."""
        return max(small, round(large * self.scale)) if self.is_large else small

    def pairs(self, small: int, large: int) -> Path:
        """Return labelled pairs of music and medicine, from SemEval-2018. Half are random."""
        count = self.count(small, large)
        draw = random.Random(0)
        true_pairs = [
            (term, hypernym)
            for term, hypernyms in self._read_gold_hypernyms()
            for hypernym in hypernyms
        ]
        chosen = draw.sample(true_pairs, min(count // 2, len(true_pairs)))
        entries = self._read_vocabulary()
        rows = [f"{hyponym}\t{hypernym}\tTrue" for hyponym, hypernym in chosen]
        while len(rows) < count:
            rows.append(f"{draw.choice(chosen)[0]}\t{draw.choice(entries)}\tFalse")
        return self.write(f"{count}-pairs.tsv", ["hyponym\thypernym\tlabel", *rows])

    def terms(self, small: int, large: int) -> Path:
        """Return terms of music and medicine: SemEval's own, and then entries of its vocabulary."""
        terms = [term for term, _ in self._read_gold_hypernyms()] + self._read_vocabulary()
        chosen = list(dict.fromkeys(terms))[: self.count(small, large)]
        return self.write(f"{len(chosen)}-terms.txt", chosen)

    def vocabulary(self, small: int, large: int) -> Path:
        """Return entries of SemEval's vocabularies for music and medicine."""
        chosen = self._read_vocabulary()[: self.count(small, large)]
        return self.write(f"{len(chosen)}-entries.txt", chosen)

    def hearst_counts(self, small: int, large: int) -> Path:
        """Return rows of the Hearst counts of Roller et al. 2018."""
        rows = _read_lines(self.data / "resources/hearst_counts.txt.gz")
        chosen = random.Random(0).sample(rows, min(self.count(small, large), len(rows)))
        return self.write(f"{len(chosen)}-counts.txt", chosen)

    def text(self, small: int, large: int) -> Path:
        """Return about so many words of English Wikipedia, with a paragraph on each line."""
        wanted = self.count(small, large)
        paragraphs = []
        word_count = 0
        for paragraph in self._read_paragraphs():
            paragraphs.append(paragraph)
            word_count += len(paragraph.split())
            if word_count >= wanted:
                break
        return self.write(f"{min(wanted, word_count)}-words.txt", paragraphs)

    def parallel(self, small: int, large: int) -> tuple[Path, Path]:
        """Return Portuguese sentences and their English translations, from Europarl on."""
        count = self.count(small, large)
        source, target = (list(islice(self._read_side(code), count)) for code in ("pt", "en"))
        name = f"{len(source)}-sentences"
        return self.write(f"{name}.pt", source), self.write(f"{name}.en", target)

    def termbase(self) -> Path:
        """Return 500 words of middling frequency from the MUSE dictionary, as a glossary."""
        pairs = [line.split() for line in _read_lines(self.data / "mwe/muse_pt-en.txt.gz")]
        entries = list(dict(reversed(pairs[:4000])).items())[:500]
        return self.write(f"{len(entries)}-entries.tsv", ["pt\ten", *map("\t".join, entries)])

    def rules(self, code: str) -> Path:
        """Return what a peer needs, to work on the words and the sentences that our job does."""
        language = load_language(code)
        rules = {
            "stop_words": language.stopwords(),
            "cues": language.hearst and language.hearst.cues.pattern,
            "light": language.word_classes["light"].split("/")[1],
        }
        return self.write(f"rules-{code}.json", [json.dumps(rules)])

    def dump(self) -> Path:
        """Return a real MediaWiki dump. The large one has many copies of a real one's pages.

        Each copy ends in a word of its own, so that none is dropped as a duplicate. As in
        Wikimedia's multistream dumps, a hundred pages make one stream.
        """
        name = _LARGE_DUMP if self.is_large else _SMALL_DUMP
        content = bz2.decompress((self.data / "corpora/mediawiki" / name).read_bytes())
        real = re.findall(rb"  <page>.*?</page>\n", content, re.DOTALL)
        copies = range(self.count(1, _DUMP_COPIES))
        pages = [each.replace(b"</text>", b"\nCopy%d</text>" % n) for n in copies for each in real]
        streams = [b"".join(pages[start : start + 100]) for start in range(0, len(pages), 100)]
        streams = [content[: content.index(b"  <page>")], *streams, b"</mediawiki>\n"]
        file = self.folder / f"{sum(map(len, streams)) // 1000}-kB.xml.bz2"
        if not file.exists():
            write_whole(Location.parse(str(file)), map(bz2.compress, streams))
        return file

    def documents(self) -> Path:
        """Return a folder with the ASVS in Word and PDF. The large one has eight of each."""
        count = self.count(1, 8)
        folder = self.folder / f"{2 * count}-documents"
        folder.mkdir(exist_ok=True)
        for number, suffix in product(range(count), ("docx", "pdf")):
            content = (self.data / f"documents/en/asvs.{suffix}").read_bytes()
            # Both formats ignore these last bytes, without which the copies would be read once.
            (folder / f"{number}.{suffix}").write_bytes(content + b"\n" * number)
        return folder

    def ontology(self, small: int, large: int) -> tuple[Path, Path]:
        """Return OpenWordnet-PT's links in Onto.PT's format, and a list of half of their words."""
        lines = _read_lines(self.data / "resources/ownpt_hypernym_pairs.tsv")
        links = [line.split("\t")[:2] for line in lines]
        links = [link for link in links if all(map(str.isalpha, link))]
        links = random.Random(0).sample(links, min(self.count(small, large), len(links)))
        triples = ["@prefix : <http://ontopt.dei.uc.pt/OntoPT.owl#> ."]
        for number, link in enumerate(links):
            hyponym, hypernym = (f"a :NomeSynset ; :formaLexical {json.dumps(w)}" for w in link)
            triples.append(f":x{number} {hyponym} .")
            triples.append(f":y{number} {hypernym} ; :hiperonimoDe :x{number} .")
        words = sorted({word for link in links[::2] for word in link})
        name = f"{len(links)}-links"
        return self.write(f"{name}.n3", triples), self.write(f"{name}.txt", words)

    def write(self, name: str, lines: Iterable[str]) -> Path:
        """Write a file of lines, and return its path."""
        file = self.folder / name
        file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return file

    def _read_gold_hypernyms(self) -> Iterator[tuple[str, list[str]]]:
        for domain in _DOMAINS:
            terms = _read_lines(self.data / f"discovery/{domain}.training.data.txt")
            answers = _read_lines(self.data / f"discovery/{domain}.training.gold.txt")
            for term, hypernyms in zip(terms, answers, strict=True):
                yield term.split("\t")[0], hypernyms.split("\t")

    def _read_vocabulary(self) -> list[str]:
        files = [self.data / f"discovery/{domain}.vocabulary.txt.gz" for domain in _DOMAINS]
        entries = sorted({line.strip() for file in files for line in _read_lines(file)} - {""})
        random.Random(0).shuffle(entries)
        return entries

    def _read_paragraphs(self) -> Iterator[str]:
        for file in sorted(self.data.glob("corpora/enwiki/*/wiki_*"), reverse=True):
            yield from (line for line in _read_lines(file) if line and not line.startswith("<"))

    def _read_side(self, code: str) -> Iterator[str]:
        for name in _PARALLEL_TEXTS:
            yield from _read_lines(self.data / f"parallel/{name}.{code}.gz")


def _read_lines(file: Path) -> list[str]:
    with fsspec.open(file, "rt", compression="infer", encoding="utf-8", newline="\n") as lines:
        return [line.rstrip("\r\n") for line in lines]
