"""Building a labelled set of pairs from a lexicon."""

import logging
from dataclasses import dataclass
from typing import Annotated, Literal

import pyarrow.compute as pc
from pydantic import Field, PositiveInt

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.hypernymy.datasets.building import BuiltSet, DatasetRecipe, Split, unordered
from lexrel_dist.hypernymy.datasets.conceptnet import read_conceptnet
from lexrel_dist.hypernymy.datasets.negatives import Kind
from lexrel_dist.hypernymy.datasets.ontopt import read_ontopt
from lexrel_dist.hypernymy.datasets.published import CONCEPTNET, ONTOPT, PAES_VOCABULARY
from lexrel_dist.hypernymy.datasets.taxonomy import Taxonomy
from lexrel_dist.hypernymy.datasets.wordnet import PartOfSpeech, read_wordnet
from lexrel_dist.pipelines.hypernyms.pair_sets import load_pairs, set_names
from lexrel_dist.pipelines.settings import JobSettings, Several
from lexrel_dist.store.results import check_out, write_results
from lexrel_dist.text.word_lists import commonest_words, read_words

log = logging.getLogger(__name__)

_FILES = ("pairs.tsv", "validation.tsv", "test.tsv")


LexiconKind = Literal["ontopt", "conceptnet", "wordnet"]


@dataclass(frozen=True)
class LexiconSettings(JobSettings):
    source: LexiconKind | None
    input: str | None
    princeton: str | None
    parts_of_speech: Several[PartOfSpeech]


@dataclass(frozen=True)
class DatasetSettings(LexiconSettings):
    source: LexiconKind
    negatives: Several[Kind]
    negatives_per_positive: Annotated[float, Field(gt=0, le=1000)] | None
    positives: PositiveInt | None
    height: PositiveInt
    phrases: bool
    senses: PositiveInt | None
    common_words: PositiveInt | None
    vocabulary: str | None
    exclude: Several[str] | None
    split: Split
    validation_share: Annotated[float, Field(ge=0, le=1)]


def build_dataset(settings: DatasetSettings) -> BuiltSet:
    out = Location.parse(settings.out)
    check_out(out, _FILES, inputs=[settings.input, settings.vocabulary, *(settings.exclude or ())])
    lexicon = read_lexicon(settings)
    built = _recipe(settings).build(lexicon)
    files = {"pairs.tsv": tsv_bytes(built.rows)}
    for split in ("validation", "test"):
        part = built.rows.filter(pc.field("split") == split)
        files[f"{split}.tsv"] = tsv_bytes(part.drop_columns("split"))
    keys = {
        key: getattr(settings, key)
        for key in ("seed", *LexiconSettings.__annotations__, *DatasetSettings.__annotations__)
    }
    write_results(
        out,
        "build_dataset",
        files,
        keys | {"language": settings.language.code, "dropped": built.dropped},
    )
    return built


def corpus_words(given: str | None, settings: JobSettings) -> set[str]:
    """The vocabulary that the OntoPT recipe balances: the user's, or the paper's."""
    source = settings.given_or_published(given, PAES_VOCABULARY)
    return {word.lower() for word in read_words(source, settings.encoding if given else "utf-8")}


def read_lexicon(settings: LexiconSettings) -> Taxonomy:
    language = settings.language.code
    if settings.source == "ontopt":
        if language != "pt":
            raise LexrelError("Onto.PT is in Portuguese. Add language=pt.")
        return read_ontopt(settings.given_or_published(settings.input, ONTOPT))
    if settings.source == "conceptnet":
        dump = settings.given_or_published(settings.input, CONCEPTNET)
        log.info("Reading %s. The whole dump takes some minutes.", dump)
        return read_conceptnet(dump, language, settings.encoding if settings.input else "utf-8")
    if not settings.input:
        raise LexrelError("Pass WordNet's folder or tar archive, or a tab file, as input=.")
    source = Location.parse(settings.input)
    if settings.princeton:
        if language == "en":
            raise LexrelError("Name the language of the tab file, for example language=pt.")
        princeton = Location.parse(settings.princeton)
        return read_wordnet(princeton, settings.parts_of_speech, source, settings.encoding)
    if ".tab" in source.name or language != "en":
        raise LexrelError(
            "A wordnet in another language is a tab file of words, as input=, over the links of "
            "Princeton WordNet 3.0. Pass that too, as princeton=FOLDER or a tar archive."
        )
    return read_wordnet(source, settings.parts_of_speech)


def _recipe(settings: DatasetSettings) -> DatasetRecipe:
    language, common = settings.language.code, settings.common_words
    is_balanced = settings.source == "ontopt" or settings.vocabulary
    tables = [load_pairs(name, settings) for name in set_names(settings.exclude or (), settings)]
    return DatasetRecipe(
        negatives=settings.negatives,
        negatives_per_positive=settings.negatives_per_positive,
        positives=settings.positives,
        height=settings.height,
        phrases=settings.phrases,
        senses=settings.senses,
        words=set(commonest_words(language, common)) if common else None,
        balance_over=corpus_words(settings.vocabulary, settings) if is_balanced else None,
        excluded={
            unordered((row["hyponym"], row["hypernym"])) for t in tables for row in t.to_pylist()
        },
        split=settings.split,
        validation_share=settings.validation_share,
        seed=settings.seed,
    )
