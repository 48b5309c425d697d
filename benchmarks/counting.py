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

from benchmarks.measuring import make_context, open_spark_runner
from jobs import count_cooccurrences
from lexrel_dist.files.locations import Location
from lexrel_dist.pipelines.corpus.clean_corpus import build_clean_corpus
from lexrel_dist.pipelines.corpus.count_cooccurrences import count_pairs, read_matrix
from lexrel_dist.store.store import Store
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
    context = make_context(count_cooccurrences.JOB, keys)
    settings = context.settings
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    # SQL gets the JVM's full compiler and room to aggregate in memory.
    options = {"spark.driver.memory": "8g", "spark.ui.enabled": "false", "spark.log.level": "OFF"}
    spark = SparkSession.builder.master("local[*]").config(map=options).getOrCreate()
    with context, open_spark_runner(context) as runner, tempfile.TemporaryDirectory() as folder:
        corpus = build_clean_corpus(context, context.list_text_files(settings.corpus), runner)
        size = corpus.vocabulary.totals["entries"]
        indices = pa.array(np.arange(size, dtype=np.int32))
        documents = [decode(block.read()["id"].to_numpy(), indices) for block in corpus.blocks]
        table = pa.table({"words": pa.chunked_array(documents)})
        pq.write_table(table, f"{folder}/all", row_group_size=len(table) // 16 + 1)
        pq.write_table(table[:WARM_UP_DOCUMENTS], f"{folder}/few")

        def with_sql(name):
            spark.read.parquet(f"{folder}/{name}").createOrReplaceTempView("documents")
            spark.sql(QUERY.format(window=settings.window)).write.parquet(f"{folder}/{name}-counts")

        fresh = replace(runner, store=Store(Location.parse(f"{folder}/store")))
        count_pairs(replace(corpus, blocks=corpus.blocks[-1:]), replace(settings, window=1), fresh)
        with_sql("few")
        start = time.perf_counter()
        counts = count_pairs(corpus, settings, fresh)
        middle = time.perf_counter()
        with_sql("all")
        ours, theirs = middle - start, time.perf_counter() - middle

        rows = vstack([sum(read_matrix(each, size) for each in sections) for _, sections in counts])
        word_of_row = np.concatenate([partition.words() for partition, _ in counts])
        matrix = rows.tocsr()[np.argsort(word_of_row)]
        word, neighbour, count = map(np.asarray, pq.read_table(f"{folder}/all-counts").columns)
        differences = (matrix != coo_array((count, (word, neighbour)), shape=matrix.shape)).nnz
    tokens = corpus.vocabulary.totals["words"]
    print(f"{tokens:,} tokens, {matrix.nnz:,} cells, {differences} of them different.")
    print(f"Ours {ours:.1f} s, Spark SQL {theirs:.1f} s: {theirs / ours:.1f} times faster.")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
