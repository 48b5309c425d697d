"""Every benchmark and every training command starts on a tiny input, and prints its figures."""

import re

import pytest

from benchmarks import lookups
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.probing.stages import EncodeTerms
from tests.support.jobs import ROOT

# A module that another has imported is run as a command too.
pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")

HEAD = "weights={data}/head"
PAIRS, FEW_PAIRS = "{data}/pairs.tsv", "{data}/few_pairs.tsv"
WORDS = "--words {data}/words.txt"
SIDES = "{examples}/parallel.pt {examples}/parallel.en"
TAGGED = "source={data}/parallel/fapesp.pt.conllu.gz target={data}/parallel/fapesp.en.conllu.gz"
WORDNETS = (
    "{data}/resources/wordnet30.tar.gz {data}/resources/wn-data-por.tab "
    f"{{data}}/resources/wn-data-spa.tab.gz --test-sets {FEW_PAIRS}"
)
UNCHECKED = "check_language=false check_alignment=false"
COUNTS = "{data}/resources/hearst_counts.txt.gz"

# A command, its arguments, and parts of what it must print, in which "#" is a figure. Of the two
# parts in a tuple, one is for a peer that is installed, and the other for one that is not.
CASES = [
    (
        "benchmarks.accuracy",
        f"dataset {FEW_PAIRS} model={{model}}",
        "| mean | # | nan | # | # | 50.00 |",
    ),
    (
        "benchmarks.bivec",
        f"{{data}}/dictionary.txt {TAGGED} {UNCHECKED} bivec.epochs=1",
        "4 words: P@1 #",
        "gensim on each side",
    ),
    (
        "benchmarks.card",
        "card --tiny --device cpu --only learned contrast bhearst alignment train_scorer",
        "| learned | 425 | # |  | 0.00",
        "| contrast | 425 |",
        "| bhearst | 60 |",
        "| alignment | 60 |",
        "| train_scorer | 60 |",
    ),
    (
        "benchmarks.check_terms",
        "{data} --sets rebec --segments 12",
        "| rebec, check_terms | # |",
        "| rebec, translate-toolkit | # |",
    ),
    (
        "benchmarks.contrast_cost",
        f"--pairs 200 --share 0.2 {WORDS} model={{model}}",
        "Contrast: # pairs/s, # times",
    ),
    (
        "benchmarks.corpus_scale",
        "{data} scale --words 5000 --small-in-process",
        "5,000 words in",
        "Disk, the store: # GB",
    ),
    (
        "benchmarks.documents",
        "{data} --pages 20 model=none check_language=false",
        "The wind turbine has a rotor blade.",
        "| pt | # | # |",
        "| en/asvs.pdf | # | # | # |",
    ),
    (
        "benchmarks.definitions",
        "{data} --labels {data}/genus.tsv --languages en model={model}",
        "| en | 2 | 2 |\n",
        "| en | 2 | 2 | 1 |",
        "enwiki: # definitions",
    ),
    (
        "benchmarks.discovery_speed",
        f"{{data}} speed --scale 0.0003 {HEAD}",
        "in a stored vocabulary of 300 | # |",
        "30 terms, with a root | # |",
        "in a stored base of 30 concepts | # |",
    ),
    (
        "benchmarks.everything",
        "{data} count_cooccurrences clean_corpus --size small --runs 2",
        "| 5,000 words | # | # | NLTK | # | # |",
        "| `clean_corpus` | A dump",
        "| 2 documents | # | # | Baseline: python-docx and PDFium | # | # |",
    ),
    ("benchmarks.extraction", "{data} bigrams --words 2000", "| equal | # |"),
    (
        "benchmarks.few_labels",
        f"{PAIRS} {FEW_PAIRS} --labels 70 --seeds 1 --steps 2 --weights {{data}}/head",
        "| true alone | # | # | # | # |",
    ),
    (
        "benchmarks.termbase_cost",
        "{examples}/solar.tmx cost --sizes 20 --only API model={model} layer=2",
        "| API | 20 | TBX | # |",
    ),
    (
        "benchmarks.glossary_terms",
        "{examples}/eolica.tmx --glossaries {data}/glossary.tsv",
        "| All | 1 | 1 | 1 |",
    ),
    ("benchmarks.mwetoolkit", "{data}", "| the same | 1 | 1 |", "| only ours | 1 | 1 |"),
    (
        "benchmarks.gold_hypernyms",
        "{data} --tasks 1A.english --folds 2 --weights {data}/head steps=2",
        "1A.english.dev, wordnet=none: MRR #",
        "pt, 5 link(s) up: MRR #",
        "adapted: MRR #",
    ),
    (
        "benchmarks.gold_taxonomies",
        "{data} --weights {data}/head --draws 1 --seeds 1",
        "Leaves of PhySH, wordnet=none: first #",
        "PhySH 2.7, wordnet=auto: first #",
        "science_wordnet: F1 #",
        "Held-out nouns: # of 20",
    ),
    (
        "benchmarks.growth",
        "{data} growth --jobs cleaning --sizes 1 10 --factor 0.001 "
        "--server moto --small-in-process",
        "| cleaning | 8,000 | # (# times) | # (# times) |",
    ),
    (
        "benchmarks.headwords",
        "{data}/glossary {examples}/parallel.en,{examples}/parallel.pt",
        "2 headwords: as printed 1, capitals 0, number 0, otherwise 1",
        "1 translations: as printed 1,",
    ),
    (
        "benchmarks.large_cluster",
        "{data} planned --jobs cooccurrences --sizes 1 2 --factor 0.005",
        "planned for 400 cores",
        ": reduce | #",
        "| The driver | 1 (1.0 times) |",
    ),
    (
        "benchmarks.languages",
        "{data} --weights {data}/head steps=2",
        "| fr | # |",
        "de, 3 link(s) up: MRR #",
        "| es | # | # | # |",
    ),
    ("benchmarks.lemmas", "{data}/parallel/fapesp.pt.conllu.gz", "mended, all verbs: # of 160"),
    ("benchmarks.lookups", "--terms 60 --runs 2", "| Filled by many runs | # | # |"),
    ("benchmarks.many_pairs", f"many fused 100 400 {WORDS}", "| 400 | # | # | # |"),
    ("benchmarks.night", "--files 2 --megabytes 0.01", "one more, z.txt: #", "on a rerun: 0.00"),
    (
        "benchmarks.precisions",
        f"{FEW_PAIRS} --model {{model}}",
        "| fp32 | # | 1.00 | 0.0000 | 0.0000 | # |",
        ("ONNX Runtime, int8", "onnxruntime is missing"),
    ),
    (
        "benchmarks.published_sets",
        f"{PAIRS} {HEAD}",
        "| mean | # | # |",
        "| switched, pooled | # | # |",
    ),
    (
        "benchmarks.scale",
        f"scale --pairs 300 {WORDS} {HEAD}",
        "longer: 303 rows, 0 unscored",
        "It encodes the terms in # s",
    ),
    ("benchmarks.tagging", "{examples}/parallel.en en", "Before mending, 0 of # tokens differ"),
    (
        "benchmarks.terms",
        "{data}/terms",
        "| The job | # | # |",
        "| Learning | # | # |",
        "| food | # |",
    ),
    (
        "benchmarks.text_checks",
        "pt en {examples}/parallel.pt,{examples}/parallel.en --slices 1",
        "swapped\t#\t1\t1\t0",
    ),
    ("benchmarks.throughput", "--tiny --pairs 12", "| cloze | # | #% |", "| bhearst | # | #% |"),
    (
        "benchmarks.versus_minicons",
        f"{FEW_PAIRS} --model {{model}}",
        "BHearst on 20 pairs: # pairs/s",
        ("minicons in batches", "minicons is missing"),
    ),
    (
        "training.choose_cues",
        f"{PAIRS} model={{model}} --cues 'x or [y]' 'y or [x]'",
        "- {weight: #, pattern:",
        "| Contrast | # |",
    ),
    (
        "training.choose_evidence",
        f"{WORDNETS} --check {PAIRS} {HEAD} -- en:{COUNTS}@0.5",
        "| The check, ",
        "@0.5 | # | # | # | # |",
    ),
    (
        "training.choose_fusion",
        f"{PAIRS} {COUNTS} model={{model}}",
        "{'contrast': '1.0'} | # |",
        "ppmi(x, y)",
    ),
    (
        "training.shipped_ranker",
        f"{{data}} --labelled {{data}}/labelled {HEAD} second_encoder=none",
        "| rooted | ",
        "Merges: # right",
        "'likeness to its sisters': #",
    ),
    ("training.shipped_wordnet", "{data} --out wordnet", "pt: # senses"),
    (
        "training.choose_cloze",
        f"{{data}} model={{model}} {HEAD}",
        "Cloze 0: MRR #",
        "Cloze 1: MRR #",
    ),
    (
        "training.light_verbs",
        "{data} en --out .",
        "Held out, given tags, above one half: precision 100.0",
    ),
    (
        "training.shipped_head",
        f"{WORDNETS} --near-head {{data}}/head model={{model}} layer=2 steps=2",
        "es | all # (chance #)",
        "share true",
    ),
    ("training.shipped_near_head", f"{{data}} {HEAD} steps=2", "Training on # hyponyms"),
]
ON_SPARK = "benchmarks.counting"


def list_commands():
    """Return the modules of both folders that Python can run."""
    files = [*ROOT.glob("benchmarks/*.py"), *ROOT.glob("training/*.py")]
    modules = [file for file in files if '__name__ == "__main__"' in file.read_text()]
    packages = [file.parent for file in ROOT.glob("benchmarks/*/__main__.py")]
    return {f"{each.parent.name}.{each.stem}" for each in [*modules, *packages]}


def is_printed(part, printed):
    if isinstance(part, tuple):
        return any(is_printed(each, printed) for each in part)
    return re.search(r"-?\d[\d,.]*".join(map(re.escape, part.split("#"))), printed)


def test_every_command_has_a_case():
    assert list_commands() == {ON_SPARK, *(command for command, *_ in CASES)}


def test_the_list_of_data_has_every_command_and_no_other():
    page = (ROOT / "docs/benchmarks/data.md").read_text()
    assert set(re.findall(r"`((?:benchmarks|training)\.\w+)`", page)) == list_commands()


def test_the_list_of_data_has_a_source_for_every_file_that_a_command_names():
    page = (ROOT / "docs/benchmarks/data.md").read_text()
    uses, sources = page.split("## Sources")
    named = set(re.findall(r"`(\w+/[^`]*)`", uses))
    rows = re.findall(r"^\| (`.*?) \| .+ \| .+ \| .+ \|$", sources, re.MULTILINE)
    assert named == set(re.findall(r"`(.*?)`", "".join(rows)))


def test_the_manual_names_only_commands_that_exist():
    pages = "".join(page.read_text() for page in ROOT.glob("docs/**/*.md"))
    assert set(re.findall(r"-m ((?:benchmarks|training)\.\w+)", pages)) == list_commands()


@pytest.mark.parametrize("case", CASES, ids=[command for command, *_ in CASES])
def test_a_command_starts(case, start):
    command, arguments, *parts = case
    printed = start(command, arguments)
    assert [part for part in parts if not is_printed(part, printed)] == [], printed


def test_the_three_counters_agree(start, spark):
    printed = start(ON_SPARK, "--sql corpus={examples}/corpus_en.txt min_count=1")
    assert re.findall(r"(\d+) cells differ", printed) == ["0", "0"]


@pytest.mark.faults
def test_growth_on_minio(start):
    arguments = "{data} growth --jobs cleaning --sizes 1 --factor 0.1 --small-in-process"
    printed = start("benchmarks.growth", arguments)
    assert re.search(r"\| 80,000 \| [\d.]+ \| (?!0\.0)[\d.]+ \| [1-9]", printed)


def test_ten_pairs_cost_a_full_store_at_most_twice_the_requests(s3_bucket, tmp_path, monkeypatch):
    monkeypatch.setattr(EncodeTerms, "rows_per_page", 32)
    requests = lookups.measure(Location.parse(f"{s3_bucket}/lookups"), tmp_path, 3000, runs=6)
    empty, _ = requests.pop("Empty")
    assert 0 < max(map(max, requests.values())) <= 2 * empty
