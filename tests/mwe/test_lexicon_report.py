"""The lexicon's page, in a real browser."""

import time
from dataclasses import replace
from xml.etree import ElementTree

import pyarrow as pa
import pytest

from lexrel_dist.mwe.reports.lexicon_page import build_entries, marked, render_lexicon_report
from lexrel_dist.mwe.reports.tbx import render_tbx
from lexrel_dist.mwe.translation.lexicon import build_lexicon_table, rank_by_share
from lexrel_dist.text.tagged.sentences import Token
from tests.support.browser import MARKUP, needs_browser, opened
from tests.support.tagged import instance


@pytest.fixture(scope="module")
def lexicon():
    def translated(source, target):
        return replace(instance(source, [0, 2], target), translated_by=(0, 2))

    instances = [translated(f"v/V a/D n{n}/N", f"make/V a/D noun{n}/N") for n in range(9998)]
    instances.append(translated("tomou/tomar/V uma/D decisão/N", "made/make/V a/D decision/N"))
    hostile = [Token(MARKUP, MARKUP, "X", MARKUP, 1)] * 3
    instances.append(replace(instances[0], expression=MARKUP, source=hostile, target=hostile))
    names = [each.expression for each in instances]
    table = build_lexicon_table(rank_by_share(instances), names)
    candidates = pa.table({"expression": names, "count": range(10_000)})
    return table, build_entries(candidates, instances, table)


@needs_browser
def test_ten_thousand_expressions_are_searched_sorted_and_opened(lexicon, tmp_path):
    (file := tmp_path / "report.html").write_bytes(
        render_lexicon_report("T", lexicon[1], 10_000, ["pt", "en"])
    )
    with opened(file) as page:
        start, rows = time.monotonic(), page.locator("tr.entry")
        assert (page.inner_text("#found"), rows.count()) == ("10,000 found", 100)
        page.click("#more")
        assert rows.count() == 200
        page.click("th >> text=count")
        assert rows.first.locator("button").inner_text() == MARKUP
        rows.first.click()
        assert page.locator("img").count() == 0
        for query in ("DECISAO", "make decision"):
            page.fill("#search", query)
            assert rows.count() == 1
        rows.first.click()
        assert page.locator("mark").all_inner_texts() == ["tomou", "decisão", "made", "decision"]
        assert time.monotonic() - start < 15


def test_markup_stays_text_in_tbx(lexicon):
    terms = ElementTree.fromstring(render_tbx(lexicon[0][-1:], ["pt", "en"])).iter("term")
    assert [term.text for term in terms] == [MARKUP, f"{MARKUP} {MARKUP}"]


def test_a_contraction_is_highlighted_as_it_is_printed():
    words = [("dar", "dar "), ("a", "à "), ("a", ""), ("luz", "luz"), (".", ".")]
    tokens = [Token(form, form, "X", text, 1) for form, text in words]
    assert marked(tokens, [2]) == ["dar ", "à", " luz."]
