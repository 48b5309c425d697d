"""Rebuild the ranker that the package ships, from the model-labelled sets of ``training/labelled``.

    python -m training.shipped_ranker DATA [key=value ...]

It writes OUT/ranker.json. A fit without the ``DEVELOPMENT`` sets is first measured on those.
Definitions are WordNet's glosses. Hearst matches are counted in Wikipedia, and in the texts
that the terms were extracted from. The keys are those of ``build_taxonomy``, such as ``store=``.
"""

import json
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import asdict, dataclass
from functools import cache
from itertools import chain, product
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch
import yaml
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from torch.nn import functional

from benchmarks.support.commands import make_parser, parse_with_keys, print_table
from benchmarks.support.gold_sets import GoldSets
from benchmarks.support.jobs import make_context, run_job
from lexrel_dist.hypernymy.discovery.mix import FILE, Features, Matrix, Mix, Network, expand_inputs
from lexrel_dist.hypernymy.discovery.ranker import Ranker, index_counts, sort_best_first
from lexrel_dist.hypernymy.discovery.vocabulary import choose_candidates
from lexrel_dist.hypernymy.discovery.wordnet import NO_WORDNET
from lexrel_dist.hypernymy.hearst.count_files import read_count_table
from lexrel_dist.hypernymy.learned.examples import Mask
from lexrel_dist.hypernymy.learned.near.head import Goal
from lexrel_dist.hypernymy.taxonomy.checking import describe_links
from lexrel_dist.hypernymy.taxonomy.evidence import Evidence
from lexrel_dist.hypernymy.taxonomy.features import Candidates, Pairs
from lexrel_dist.hypernymy.taxonomy.labels import LabelIndex
from lexrel_dist.hypernymy.taxonomy.offers import LIKELY, LIKELY_SYNONYM, guess_links, needs_guess
from lexrel_dist.models.terms import term_key
from lexrel_dist.models.tokenizer import Ints
from lexrel_dist.pipelines.hypernyms.discover_hypernyms import make_ranker
from lexrel_dist.pipelines.hypernyms.stored_prober import open_prober
from training.episodes import Episode, Gloss, Labelled, draw_episodes, draw_glossary, read_labelled
from training.labelled_texts import find_lists, read_text
from training.shipped_wordnet import read_member

DEVELOPMENT = ("computing", "economy", "equipment", "saúde", "pharmacy", "debian_pt")
HIDDEN, EPOCHS, TERMS_PER_STEP = 64, 8, 192
LEARNING_RATE, WEIGHT_DECAY = 1e-2, 0.5
LISTS = 9000
SHORTLIST = 35
BASES = 16
GLOSSARIES = 3


@dataclass
class Task:
    """An episode with its candidates. ``source`` names its taxonomy."""

    source: str
    episode: Episode
    evidence: Evidence
    candidates: Candidates


@dataclass(frozen=True)
class Described:
    """The pairs of one round of a task, with their inputs and their labels."""

    task: Task
    is_last: bool
    inputs: Matrix
    rows: Ints
    is_parent: Mask
    is_twin: Mask


def label_pairs(task: Task, pairs: Pairs, is_last: bool) -> Described:
    """Label the pairs of a task's judged terms."""
    is_judged = ~np.isin(pairs.children, list(task.episode.unjudged))
    ends = np.stack([pairs.children, pairs.parents], 1)[is_judged].tolist()
    parents, twins = task.episode.parents, task.episode.twins
    inputs = np.stack(list(pairs.features.values()), 1, dtype=np.float32)[is_judged]
    _, rows = np.unique(pairs.rows[is_judged], return_inverse=True)
    labels = (np.array([y in right[x] for x, y in ends], bool) for right in (parents, twins))
    return Described(task, is_last, inputs, rows, *labels)


def fit_network(names: Sequence[str], described: Sequence[Described], epochs: int) -> Network:
    """Fit the softmax over each term's parents, and the logistic output for synonyms."""
    torch.manual_seed(0)
    inputs = np.concatenate([each.inputs for each in described])
    means, scales = inputs[::7].mean(0), inputs[::7].std(0)
    # A rare feature would otherwise get huge values, and with them a huge step.
    scales = np.maximum(scales, np.abs(inputs - means).max(0) / 8).clip(1e-3)
    standardised = torch.from_numpy((inputs - means) / scales)
    is_parent = torch.from_numpy(np.concatenate([each.is_parent for each in described]))
    is_twin = torch.from_numpy(np.concatenate([each.is_twin for each in described])).float()
    sizes = torch.from_numpy(np.concatenate([np.bincount(each.rows) for each in described]))
    starts = sizes.cumsum(0) - sizes

    hidden = torch.randn(len(names), HIDDEN) / len(names) ** 0.5
    biases, outputs = torch.zeros(HIDDEN), torch.zeros(len(names) + HIDDEN + 1, 2)
    outputs[-1] = torch.tensor([-5.0, -9.0])
    weights = [each.requires_grad_() for each in (hidden, biases, outputs)]
    optimiser = torch.optim.AdamW(weights, weight_decay=WEIGHT_DECAY)
    batches = [b for _ in range(epochs) for b in torch.randperm(len(sizes)).split(TERMS_PER_STEP)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, len(batches))
    for batch in batches:
        lengths = sizes[batch]
        terms = torch.repeat_interleave(lengths)
        pairs = torch.arange(len(terms)) + (starts[batch] - lengths.cumsum(0) + lengths)[terms]
        parent, same = (expand_inputs(standardised[pairs], hidden, biases) @ outputs).T
        odds = parent.exp()
        totals = torch.ones(len(batch)).index_add(0, terms, odds)
        rights = torch.zeros(len(batch)).index_add(0, terms, odds * is_parent[pairs])
        loss = (totals / torch.where(rights > 0, rights, 1)).log().sum()
        loss += functional.binary_cross_entropy_with_logits(same, is_twin[pairs], reduction="sum")
        optimiser.zero_grad()
        (loss / len(batch)).backward()
        optimiser.step()
        schedule.step()
    return Network(list(names), means, scales, *(each.detach().numpy() for each in weights))


def fit_parents(tasks: Sequence[Task]) -> Network:
    """Fit the first round, guess the trees with it, and fit both rounds."""
    described, guessed = [], []
    for task in tasks:
        pairs = task.candidates.describe(task.evidence.standing)
        is_guessed = needs_guess(task.episode.concepts, np.array(list(task.episode.parents)))
        described.append(label_pairs(task, pairs, not is_guessed))
        if is_guessed:
            guessed.append((task, pairs))
    names = list(pairs.features)

    def fit(epochs: int) -> Network:
        fitted = [each for each in described if each.task.source not in DEVELOPMENT]
        return fit_network(names, fitted, epochs)

    first = fit(EPOCHS // 2)
    for task, pairs in guessed:
        standing: csr_array = task.evidence.standing
        tree = standing + guess_links(first, pairs, standing.shape)
        described.append(label_pairs(task, task.candidates.describe(tree, True), True))
    held_out = [each for each in described if each.is_last and each.task.source in DEVELOPMENT]
    report_parents(fit(EPOCHS), held_out)
    return fit_network(names, described, EPOCHS)


def report_parents(network: Network, described: Iterable[Described]) -> None:
    """Print how often the first parent is right, and how true the probabilities are."""
    groups = defaultdict(list)
    merges = np.zeros(3)
    for each in described:
        scores, sameness = network.predict(each.inputs, each.rows)
        order = sort_best_first(each.rows, scores)
        ranks = np.arange(len(order)) - np.searchsorted(each.rows, each.rows)
        best = order[ranks == 0]
        among_five = np.bincount(each.rows, each.is_parent[order] & (ranks < 5)) > 0
        rows = np.stack([each.is_parent[best], among_five, scores[best]], 1)
        has_wordnet = each.task.evidence.ranker.wordnet is not NO_WORDNET
        groups[each.task.episode.kind, "auto" if has_wordnet else "none"].append(rows)
        is_offered = sameness >= LIKELY_SYNONYM
        merges += (is_offered & each.is_twin).sum(), is_offered.sum(), each.is_twin.sum()
    table = []
    for (kind, wordnet), blocks in sorted(groups.items()):
        is_right, among_five, scores = np.concatenate(blocks).T
        is_written = scores >= LIKELY
        shares = is_right, among_five, is_written, is_right[is_written], scores[is_written]
        table.append([kind, wordnet, len(scores), *(f"{100 * each.mean():.1f}" for each in shares)])
    figures = ["First", "Among five", "Written", "Of those, right", "Their mean score"]
    print_table(["Task", "wordnet", "Terms", *figures], table)
    print("Merges: {:.0f} right of {:.0f} offered, and {:.0f} to find.".format(*merges))


def fit_regression(examples: Iterable[tuple[Features, Mask]]) -> dict[str, float]:
    """Return the weights of a logistic regression, by the names of their features."""
    features, labels = zip(*examples, strict=True)
    inputs = np.concatenate([np.stack(list(each.values()), 1) for each in features])
    model = LogisticRegression(C=10, max_iter=2000).fit(inputs, np.concatenate(labels))
    weights = np.append(model.coef_[0], model.intercept_).round(4).tolist()
    return dict(zip([*features[0], "constant"], weights, strict=True))


def describe_hypernyms(ranker: Ranker, gold: Mapping[str, str]) -> tuple[Features, Mask]:
    """Describe and label the short lists of discovery."""
    stopwords = set(ranker.language.stopwords())
    candidates = choose_candidates(ranker, list(gold), None, stopwords)
    terms, entries = list(map(term_key, gold)), list(candidates.spellings)
    search = ranker.search(terms, entries)
    queries = search.queries[Goal.NEAR].vectors
    top_keys = search.find_top_keys(queries, SHORTLIST, among=candidates.searched)
    rows, columns = search.shortlist(np.arange(len(terms)), top_keys)
    are_forms = ranker.morphology.could_be_forms
    is_kept = [not are_forms(terms[x], entries[y]) for x, y in zip(rows, columns, strict=True)]
    rows, columns = rows[is_kept], columns[is_kept]
    is_name = np.array(list(map(ranker.morphology.is_name, gold)))
    answers = [text.split(", ") for text in gold.values()]
    is_right = np.array([entries[y] in answers[x] for x, y in zip(rows, columns, strict=True)])
    return search.describe(rows, columns, is_name[rows]), is_right


def describe_moves(
    ranker: Ranker, labelled: Labelled, draw: random.Random
) -> tuple[Features, Mask]:
    """Describe a taxonomy in which a fifth of the links lead to a sister of the true parent."""
    graph, links, is_true = labelled.graph, [], []
    place = {node: at for at, node in enumerate(graph)}
    for child, parent in graph.edges:
        sisters = sorted({x for top in graph[parent] for x in graph.pred[top]} - {parent, child})
        is_true.append(not sisters or draw.random() > 0.2)
        links.append((place[child], place[parent if is_true[-1] else draw.choice(sisters)]))
    return _describe_base(ranker, list(graph), links, is_true)


def describe_wordnet_moves(ranker: Ranker, sets: GoldSets, seed: int) -> tuple[Features, Mask]:
    """Do the same for the links of some development nouns, which have few sisters among them."""
    draw, words = random.Random(seed), sets.sample_words("development")["en"]
    place: dict[str, int] = {}
    links, is_true = [], []
    for word in draw.sample(words, len(words) // 2):
        if parents := sets.draw_link(word, draw):
            is_true.append(draw.random() > 0.2)
            child, parent = (
                place.setdefault(x, len(place)) for x in (word, parents[not is_true[-1]])
            )
            links.append((child, parent))
    return _describe_base(ranker, list(place), links, is_true)


def _describe_base(
    ranker: Ranker, labels: list[str], links: list[tuple[int, int]], is_true: list[bool]
) -> tuple[Features, Mask]:
    evidence = Evidence(ranker, LabelIndex([[label] for label in labels], links))
    ends = np.array(links)
    return describe_links(evidence, ends, *evidence.rows[ends.T, 0]), np.array(is_true)


def read_glosses(data: Path, ranker: Ranker, labelled: Labelled) -> dict[str, Gloss]:
    """Return WordNet's gloss of each English concept whose sense is clear."""
    if labelled.code != "en":
        return {}
    lines = [line for line in read_member(data, "data.noun").splitlines() if line[0] != " "]
    nodes = list(labelled.graph)
    common = ranker.wordnet.look_up([[node] for node in nodes], ranker.morphology)
    senses = ranker.wordnet.fit_senses(common).tocoo()
    texts = {
        nodes[row]: lines[synset].partition("| ")[2].partition(";")[0].strip()
        for row, synset, share in zip(senses.row, senses.col, senses.data, strict=True)
        if share > 0.7 and synset < len(lines)
    }
    genera = ranker.find_genera(list(texts.values()))
    return {
        node: Gloss(text, genus.terms)
        for (node, text), genus in zip(texts.items(), genera, strict=True)
    }


def count_matches(text: str, code: str, store: str) -> pa.Table:
    """Run ``count_hearst`` on a text."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "text.txt").write_text(text, "utf-8")
        keys = [f"corpus={folder}/text.txt", f"out={folder}/out", f"store={store}"]
        run_job("count_hearst", [*keys, f"language={code}"])
        return read_count_table(f"{folder}/out")


def vary_ranker(ranker: Ranker, counts: pa.Table | None, has_wordnet: bool) -> Ranker:
    """Return a ranker with other counts, and with or without its wordnet."""
    varied = copy(ranker)
    varied.hearst = index_counts(counts)
    varied.wordnet = ranker.wordnet if has_wordnet else NO_WORDNET
    return varied


def draw_tasks(
    data: Path, ranker: Ranker, labelled: Labelled, counts: pa.Table | None
) -> Iterator[Task]:
    """Yield a taxonomy's tasks. Some lack the wordnet, the counts or the second encoder."""
    draw = random.Random(labelled.name)
    glosses, wordnet = read_glosses(data, ranker, labelled), ranker.wordnet

    def find_key(node: str) -> str:
        return ranker.morphology.make_singular(term_key(node))

    @cache
    def is_kind_of(hyponym: str, hypernym: str) -> bool:
        senses = wordnet.look_up([[hyponym], [hypernym]], ranker.morphology)
        return bool((wordnet.climb(senses[[0]], 1) * senses[[1]]).sum())

    glossaries = (
        draw_glossary(labelled, glosses, find_key, is_kind_of, draw)
        for _ in range(GLOSSARIES if glosses else 0)
    )
    for episode in chain(draw_episodes(labelled, glosses, draw), glossaries):
        has_counts = draw.random() < (0.3 if labelled.root else 0.9)
        varied = vary_ranker(ranker, counts if has_counts else None, draw.random() < 0.6)
        if draw.random() < 0.12:
            varied.meanings = varied.vectors
        if len(episode.parents) > len(episode.unjudged):
            evidence = Evidence(varied, episode.concepts)
            candidates = Candidates(evidence, np.array(list(episode.parents)))
            yield Task(labelled.name, episode, evidence, candidates)


def write_mix(mix: Mix, file: Path) -> None:
    """Write what ``load_shipped_mix`` reads."""

    def shorten(array: Any) -> Any:
        return [shorten(each) for each in array] if array.ndim else float(f"{array:.4g}")

    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(asdict(mix), default=shorten, separators=(",", ":")) + "\n")


def main() -> None:
    parser = make_parser(__doc__, reads_data=True)
    parser.add_argument("--labelled", type=Path, default=Path(__file__).with_name("labelled"))
    options = parse_with_keys(parser)
    data, draw = options.data, random.Random(0)
    sets = read_labelled(options.labelled)
    hypernyms = yaml.safe_load((options.labelled / "hypernyms.yaml").read_text("utf-8"))
    tasks: list[Task] = []
    lists, moves = [], []
    for code, gold in hypernyms.items():
        keys = ["out=out/shipped_ranker", f"language={code}", *options.keys]
        context = make_context("build_taxonomy", keys)
        store = context.settings.store
        own = [each for each in sets if each.code == code]
        counts: dict[str | None, pa.Table] = {
            each.name: count_matches(read_text(data, each.name), code, store)
            for each in own
            if not each.root
        }
        if code == "en":
            words = {node for each in own if each.root for node in each.graph}
            counts[None] = count_matches(
                "\n".join(find_lists(data, words, {*gold}, LISTS)), code, store
            )
        with context, open_prober(context, None) as prober:
            ranker = make_ranker(context, prober, None)
            for each in own:
                tasks += draw_tasks(
                    data, ranker, each, counts.get(None if each.root else each.name)
                )
            for has_counts, has_wordnet in product([False, True], repeat=2):
                varied = vary_ranker(ranker, counts.get(None) if has_counts else None, has_wordnet)
                lists.append(describe_hypernyms(varied, gold))
                # Many lists are in lower case, so that a surname looks like any head word.
                lowered = {term.lower(): each for term, each in gold.items() if not term.islower()}
                lists += [describe_hypernyms(varied, lowered)] if lowered else []
                if has_counts != has_wordnet:
                    moves += [describe_moves(varied, each, draw) for each in own if each.root]
            if code == "en":
                plain, wordnet = vary_ranker(ranker, None, has_wordnet=False), GoldSets(data)
                moves += [describe_wordnet_moves(plain, wordnet, seed) for seed in range(BASES)]
    mix = Mix(fit_parents(tasks), fit_regression(lists), fit_regression(moves))
    print(mix.hypernym, mix.link, sep="\n")
    write_mix(mix, Path(context.settings.out, FILE))


if __name__ == "__main__":
    main()
