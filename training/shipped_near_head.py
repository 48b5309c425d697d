"""Rebuild the near head that the package ships, from the nouns of three wordnets.

    python -m training.shipped_near_head DATA [--development] [key=value ...]

The gold terms of discovery and taxonomies are kept out. ``--development`` keeps the development
sets out too, for ``benchmarks.gold_taxonomies --development``. The keys are those of
``train_scorer``. It writes OUT/head.safetensors, with the pair scorer's head of ``weights=``.
"""

from tqdm import tqdm

from benchmarks.support.commands import make_parser, parse_with_keys
from benchmarks.support.gold_sets import GoldSets
from benchmarks.support.jobs import make_context
from lexrel_dist.hypernymy.learned.examples import Examples, Exclusions
from lexrel_dist.hypernymy.learned.near.adapting import choose_near_schedule
from lexrel_dist.hypernymy.learned.near.batches import BatchSampler
from lexrel_dist.hypernymy.learned.near.training import NearTrainer
from lexrel_dist.hypernymy.learned.term_vectors import TermVectors
from lexrel_dist.hypernymy.learned.weights import FILE, Weights, load_weights
from lexrel_dist.pipelines.hypernyms.stored_prober import open_prober
from lexrel_dist.settings.group_files import load_language


def main() -> None:
    parser = make_parser(__doc__, reads_data=True)
    parser.add_argument("--development", action="store_true")
    options = parse_with_keys(parser)
    context = make_context("train_scorer", ["out=out/shipped_near_head", *options.keys])
    settings = context.settings
    weights = load_weights(settings.weights)
    gold = GoldSets(options.data)
    unseen = gold.list_unseen_hyponyms(with_development=options.development)
    examples = Examples(list(gold.wordnets.values()), Exclusions(hyponyms=unseen))
    with context, open_prober(context, model=None) as prober:
        vectors = TermVectors(weights.encoder, prober)
        vectors.fetch(examples.terms)
    examples = examples.hiding(examples.mask_of(vectors.faults))
    samplers = [
        BatchSampler(examples, source, load_language(code), examples.terms)
        for code, source in gold.wordnets.items()
    ]
    hyponyms = sum(each.count_hyponyms() for each in samplers)
    print(f"Training on {hyponyms:,} hyponyms, with {len(unseen):,} words kept out.")
    schedule = choose_near_schedule(hyponyms, is_from_scratch=True, steps=settings.steps)
    trainer = NearTrainer(examples.terms, vectors.stack(examples.terms), "cpu", settings.seed)
    with tqdm(total=schedule.steps) as progress:
        near_head = trainer.train(samplers, None, schedule, progress.update)
    trained = Weights.of(weights.head, near_head, weights.encoder, weights.calibration)
    (context.out / FILE).write_bytes(trained.to_bytes())


if __name__ == "__main__":
    main()
