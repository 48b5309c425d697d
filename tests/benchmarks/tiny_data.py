"""A tiny folder in the layout of the benchmarks' data, with made-up words, and models for it."""

import bz2
import gzip
import io
import math
import random
import re
import tarfile
from itertools import product

from benchmarks.night import make_text
from benchmarks.support.gold_sets import (
    DEVELOPMENT_ROOTS,
    LEMMAS,
    SCIENCE,
    TASKS,
    WIKTIONARY_LEMMAS,
)
from tests.support.corpora import multistream
from tests.support.documents import column, write_pdf, write_word
from tests.support.heads import save_random_head
from tests.support.jobs import ROOT

ROOTS = [*DEVELOPMENT_ROOTS, "science"]
RELATIONS = ("hyper", "random", "meronym", "switched", "cohyponym", "reversed")
NOUNS = {"en": ("decision", "walk", "cake", "book"), "pt": ("decisão", "passeio", "bolo", "livro")}


def invent(*numbers):
    """Return a word that is in no language, and that the tiny model can spell."""
    return "".join("bdfgklmnprstvz"[number] + "ao"[at % 2] for at, number in enumerate(numbers))


def list_links():
    """Return the links of a wordnet in which each root has two branches of twelve words."""
    links = [(root, "entity") for root in ROOTS]
    for (number, root), branch in product(enumerate(ROOTS), range(2)):
        links.append((invent(number, branch), root))
        links += [(invent(number, branch, leaf), invent(number, branch)) for leaf in range(12)]
    return links


def write(file, lines):
    content = "".join(f"{line}\n" for line in lines).encode()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(gzip.compress(content) if file.suffix == ".gz" else content)


def write_wordnets(folder, links):
    offsets = {word: f"{n:08}" for n, word in enumerate(["entity", *dict(links)], 1)}
    nouns = [f"{offsets['entity']} 03 n 01 entity 0 000 |"]
    for number, (word, parent) in enumerate(links):
        pointer = f"001 @ {offsets[parent]} n 0000"
        nouns.append(f"{offsets[word]} {4 + number % 20:02} n 01 {word} 0 {pointer} |")
    folder.mkdir()
    with tarfile.open(folder / "wordnet30.tar.gz", "w:gz") as archive:
        for name, text in {"data.noun": "\n".join(nouns), "data.verb": "", "LICENSE": ""}.items():
            member = tarfile.TarInfo(f"dict/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    for code in ("pt", "es", *WIKTIONARY_LEMMAS):
        write(
            folder / (LEMMAS | WIKTIONARY_LEMMAS)[code],
            (f"{n}-n\tlemma\t{w}{code}" for w, n in offsets.items()),
        )
    for name in ("wn-data-por.LICENSE", "wn-data-spa.LICENSE"):
        write(folder / name, ["Free."])
    write(folder / "wordnet30-cntlist.rev.gz", ["entity%1:03:00:: 1 11"])
    write(folder / "hearst_counts.txt.gz", (f"{x}\t{y}\t3" for x, y in links[::2]))
    write(folder / "ownpt_hypernym_pairs.tsv", map("\t".join, links))


def write_semeval(data, links):
    for number, task in enumerate(TASKS):
        # A task's terms are kept out of training, so they are not the wordnet's.
        gold = [(invent(number, n % 14, n // 14, 0), ROOTS[n % 3]) for n in range(48)]
        for name, some in {"training": gold, "dev": gold[:8]}.items():
            write(data / f"discovery/{task}.{name}.data.txt", (f"{x}\tConcept" for x, _ in some))
            write(data / f"discovery/{task}.{name}.gold.txt", (y for _, y in some))
        write(data / f"discovery/{task}.vocabulary.txt.gz", [x for x, _ in links[:30]])
    science = [link for link in links if link[0].startswith(invent(ROOTS.index("science")))]
    for name in SCIENCE:
        rows = (f"{number}\t{x}\t{y}" for number, (x, y) in enumerate(science))
        write(data / f"taxonomies/{name}.taxo", rows)
    for release, some in {"2.6.0": science[:-3], "2.7.0": science}.items():
        concept = '<urn:{0}> a skos:Concept; skos:prefLabel "{0}"@en'
        rows = [f"{concept.format(x)}; skos:broader <urn:{y}>." for x, y in some]
        prefix = "@prefix skos: <http://www.w3.org/2004/02/skos/core#>."
        write(
            data / f"taxonomies/physh-{release}.ttl.gz",
            [prefix, *rows, concept.format("science") + "."],
        )


def write_labelled(folder, links):
    rows = []
    for root in ("vehicle", "equipment"):
        tops = [root, *(x for x, y in links if y == root)]
        rows += [f"{root}:", *(f"  {t}: {', '.join(x for x, y in links if y == t)}" for t in tops)]
    write(folder / "thesauri_en.yaml", rows)
    write(folder / "hypernyms.yaml", ["en:", *(f"  {x}: {y}" for x, y in links[7:20])])


def list_tagged_sentences(code, count, with_marks=False):
    """Yield the lines of CoNLL-U, in which the first two nouns make light-verb constructions."""
    subject, verb, lemma, article = {
        "en": ("They", "made", "make", "a"),
        "pt": ("Eles", "fizeram", "fazer", "o"),
    }[code]
    for number in range(count):
        noun, adjective = NOUNS[code][number % 4], invent(number % 13, number // 13)
        words = [(subject, subject.lower(), "PRON"), (verb, lemma, "VERB")]
        words += [(article, article, "DET"), (noun, noun, "NOUN"), (adjective, adjective, "ADJ")]
        marks = {2: "1:LVC.full", 4: "1"} if number % 4 < 2 else {}
        for place, word in enumerate([*words, (".", ".", "PUNCT")], 1):
            yield "\t".join([str(place), *word, *"______", *[marks.get(place, "*")] * with_marks])
        yield ""


def write_texts(data):
    memory = (ROOT / "examples/eolica.tmx").read_text()
    for code in ("pt", "en"):
        write(data / f"parallel/fapesp.{code}.conllu.gz", list_tagged_sentences(code, 160))
        lines = (ROOT / f"examples/parallel.{code}").read_text().splitlines()
        write(data / f"parallel/europarl.{code}.gz", lines * 5)
        write(data / f"parallel/rebec.{code}.gz", re.findall(f'"{code}"><seg>(.*)</seg>', memory))
    write(
        data / "mwe/muse_pt-en.txt.gz",
        ["nacele nacelle", "sensor sensor", "freio brake", "transformador transformer"],
    )
    header = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
    marked = list_tagged_sentences("en", 32, with_marks=True)
    write(data / "mwe/parseme11_en_train.cupt.gz", [header, *marked])
    write(data / "corpora/enwiki/AA/wiki_00", make_text(0, lines=300).splitlines())
    (data / "corpora/mediawiki").mkdir()
    (data / "corpora/mediawiki/enwiki-table-markup.xml.bz2").write_bytes(
        multistream(["Gulls fly. " * 10])
    )
    write(data / "terms/food/texts/a.txt", [(ROOT / "examples/market_en.txt").read_text()])
    write(data / "terms/food/gold.tsv", ["bread\tTerm", "cheese\tTerm", "moon\tTerm"])
    write(data / "dictionary.txt", map(" ".join, zip(NOUNS["pt"], NOUNS["en"], strict=True)))
    write(data / "glossary.tsv", ["en\tpt", "nacelle\tnacele"])
    entries = ["expression\theadword", "a\tdifficult decision", "b\tdifficulty decision"]
    write(data / "glossary/candidates.tsv", entries)
    write(data / "glossary/lexicon.tsv", ["expression\ttranslation", "a\tdecisão difícil"])


def write_mwetoolkit(folder):
    """Write a text of six words, and what mwetoolkit would make of one of its two candidates."""
    words = [("fez", "VERB", "fazer"), ("bolo", "NOUN", "bolo"), (".", "SENT", ".")]
    words += [("deu", "VERB", "dar"), ("passeio", "NOUN", "passeio"), (".", "SENT", ".")]
    write(folder / "fapesp.pt.tt.gz", map("\t".join, words))
    write(folder / "pat.xml", ['<patterns><pat><w pos="VERB"/><w pos="NOUN"/></pat></patterns>'])
    measures = {"mle": 1 / 6, "pmi": math.log2(6), "t": 5 / 6, "dice": 1}
    features = "".join(f'<feat name="{name}_idx" value="{x}"/>' for name, x in measures.items())
    ngram = '<ngram><w lemma="dar"/><w lemma="passeio"/><freq value="1"/></ngram>'
    write(folder / "candidates_scored.xml", [f"<cand>{ngram}{features}</cand>"])


def write_definitions(data):
    entries = ["# Glossary", "- **Hub** - The centre of a rotor.", "- **Yaw** - A turn of a rotor."]
    write(data / "documents/en/markdown/Glossary.md", entries)
    (data / "corpora/pt_wikipedia").mkdir()
    sentences = b"An oak is a tall tree.\nA gull is a sea bird.\n"
    (data / "corpora/pt_wikipedia/sentences.txt.bz2").write_bytes(bz2.compress(sentences))
    write(data / "genus.tsv", ["en\t\t1\ttree", "en\t\t2\tfish"])


def write_documents(data):
    text = {"en": "The wind turbine has a rotor blade.", "pt": "A turbina eólica tem uma pá."}
    for code, sentence in text.items():
        write(data / f"documents/{code}/markdown/Text.md", [sentence, sentence])
        write_word(data / f"documents/{code}/asvs.docx", sentence, sentence, "Blade. " * 10)
        write_pdf(data / f"documents/{code}/asvs.pdf", column([sentence, sentence]))


def write_pairs(data, links):
    draw, header = random.Random(0), "hyponym\thypernym\tlabel\trelation"
    rows = []
    for number, (hyponym, hypernym) in enumerate(links[len(ROOTS) :][:90]):
        rows.append(f"{hyponym}\t{hypernym}\tTrue\thyper")
        rows.append(f"{hyponym}\t{draw.choice(ROOTS[4:])}\tFalse\t{RELATIONS[1 + number % 5]}")
    write(data / "pairs.tsv", [header, *rows])
    write(data / "few_pairs.tsv", [header, *rows[:20]])
    write(data / "words.txt", [x for x, _ in links[:40]])


def write_tiny_data(data, model):
    """Write the data, and in ``head`` random weights for the model, with few general words."""
    links = list_links()
    write_wordnets(data / "resources", links)
    write_semeval(data, links)
    write_texts(data)
    write_mwetoolkit(data / "mwe/mwetoolkit")
    write_definitions(data)
    write_documents(data)
    write_labelled(data / "labelled", links)
    write(data / "corpora/enwiki/AB/wiki_00", [f"They sell vehicles such as {links[7][0]}s."])
    write_pairs(data, links)
    general = sorted({parent for _, parent in links})
    by_language = {"en": general} | {code: [w + code for w in general] for code in ("pt", "es")}
    save_random_head(data / "head", model, general_words=by_language)
    return data
