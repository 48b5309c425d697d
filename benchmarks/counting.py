"""Our counting against plain Spark SQL, in one warm Spark, on the same tokens.

    python -m benchmarks.counting corpus=PATH max_words=N [key=value ...]

Both start from word indices in Parquet, and end with all the counts in Parquet.
"""

import os
import sys
import tempfile
import time
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession
from scipy.sparse import coo_array, vstack

from lexrel_dist.cli.config import compose, settings_from
from lexrel_dist.files.locations import Location
from lexrel_dist.pipelines.corpus.clean_corpus import cleaned
from lexrel_dist.pipelines.corpus.count_cooccurrences import CountingSettings, counted
from lexrel_dist.pipelines.spark_stages import open_stages
from lexrel_dist.store.stages import Store
from lexrel_dist.tasks.counting import rows_of
from lexrel_dist.text.encoded import decode

QUERY = """
SELECT word, words[other] AS context, count(*) AS count
FROM documents
LATERAL VIEW posexplode(words) AS place, word
LATERAL VIEW explode(
    sequence(greatest(place - {window}, 0), least(place + {window}, size(words) - 1))
) AS other
WHERE other != place
GROUP BY 1, 2
"""
WARM_UP_DOCUMENTS = 20


def main(*keys: str) -> None:
    settings = settings_from(compose("count_cooccurrences", keys), CountingSettings)
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    # SQL gets the JVM's full compiler and room to aggregate in memory.
    options = {"spark.driver.memory": "8g", "spark.ui.enabled": "false", "spark.log.level": "OFF"}
    spark = SparkSession.builder.master("local[*]").config(map=options).getOrCreate()
    with open_stages(settings) as stages, tempfile.TemporaryDirectory() as folder:
        corpus = cleaned(settings, stages)
        size = corpus.vocabulary.totals["entries"]
        indices = pa.array(np.arange(size, dtype=np.int32))
        documents = [decode(block.read()["id"].to_numpy(), indices) for block in corpus.blocks]
        table = pa.table({"words": pa.chunked_array(documents)})
        pq.write_table(table, f"{folder}/all", row_group_size=len(table) // 16 + 1)
        pq.write_table(table[:WARM_UP_DOCUMENTS], f"{folder}/few")

        def with_sql(name):
            spark.read.parquet(f"{folder}/{name}").createOrReplaceTempView("documents")
            spark.sql(QUERY.format(window=settings.window)).write.parquet(f"{folder}/{name}-counts")

        fresh = replace(stages, store=Store(Location.parse(f"{folder}/store")))
        counted(replace(corpus, blocks=corpus.blocks[-1:]), replace(settings, window=1), fresh)
        with_sql("few")
        start = time.perf_counter()
        counts = counted(corpus, settings, fresh)
        middle = time.perf_counter()
        with_sql("all")
        ours, theirs = middle - start, time.perf_counter() - middle

        rows = vstack([sum(rows_of(s, size) for s in sections) for sections in counts.sections])
        matrix = rows.tocsr()[np.argsort(np.concatenate([o.words() for o in counts.owners]))]
        word, context, count = map(np.asarray, pq.read_table(f"{folder}/all-counts").columns)
        differences = (matrix != coo_array((count, (word, context)), shape=matrix.shape)).nnz
    tokens = corpus.vocabulary.totals["words"]
    print(f"{tokens:,} tokens, {matrix.nnz:,} cells, {differences} of them different.")
    print(f"Ours {ours:.1f} s, Spark SQL {theirs:.1f} s: {theirs / ours:.1f} times faster.")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
