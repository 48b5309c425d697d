"""Markup goes, and the prose keeps its words and its blocks."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexrel_dist.files.locations import Location
from lexrel_dist.text.corpus.listing import corpus_files
from lexrel_dist.text.formats import detect_format
from lexrel_dist.text.markup import strip_markup, wiki_links
from lexrel_dist.text.markup import wiki_templates as templates
from lexrel_dist.text.markup.wiki_syntax import replace_pairs
from lexrel_dist.text.splits import Reading, split_file

CASES = Path(__file__).parent / "markup_cases"


def read(path, size=2**25):
    splits = split_file(Location.parse(str(path)), Reading(), size)
    return [strip_markup(*each).strip() for split in splits for each in split.documents(Counter())]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("04-html-wrapped-source.html", "The island shelters birds such as gulls and puffins."),
        ("05-html-blocks-joined.html", "Como tomar\nRemédios ficam na gaveta."),
        ("06-html-attributes.html", "A feira abre cedo."),
        ("11-wiki-text-templates.xml", "O comboio é um veículo."),
        ("17-wikiextractor-table-rows.txt", "O clube venceu a taça."),
        ("18-infobox-unclosed-li.xml", "A Acme é uma empresa."),
        ("19-media-links.xml", "O hino tem três estrofes."),
        ("inline_image.html", "He made a decision."),
    ],
)
def test_files(name, text):
    assert "\n".join(read(CASES / name)) == text


@pytest.mark.parametrize("kind", ["html", "jsonl"])
@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>sea\r\n  <b>gull</b>s,\nand <i>terns</i>.</p>", "sea gulls, and terns."),
        ("<ul><li>one<li>two</ul>three<br>four", "one\ntwo\nthree\nfour"),
        ("<table><tr><td>one<td>two</table>", "one\ntwo"),
        ('<a download title="a > b" href=/x/y>one</a>', "one"),
        ("<div v-if='a < b' itemscope>one</div>", "one"),
        ("<p>one</p><script>if (a<b) w('<p>x<script>')</script><style>p>a{}</style>", "one"),
        ("<p>one<!-- <p>x</p> --></p><svg><text>x</text></svg><p hidden>x</p>", "one"),
        ('<script src="a.js"/><p>one</p>', "one"),
        ('one<img src="data:image/png;base64,AAAA">two', "one two"),
        ("<p>birds<sup>1</sup> and 2<sup>nd</sup></p>", "birds 1 and 2nd"),
        ("<pre>one\ntwo</pre><pre><code>x = 1</code></pre>", "one\ntwo"),
        ("<p>caf&eacute; &amp;amp; ch&amp;aacute;, a &lt; b</p>", "café & chá, a < b"),
        ("<!DOCTYPE html><title>One</title>two\nthree", "One\ntwo three"),
        pytest.param("<span>" * 3000 + "deep", "deep", id="deep"),
    ],
)
def test_html(html, text, kind):
    assert strip_markup(html, kind) == text


@pytest.mark.parametrize(
    "text",
    [
        "if n <m and k> 0",
        "if a <b and c> d, or a < b",
        "one\n\n  two\n",
        "R&D&notes; <3 <!-- open",
        "write to <ana@example.org>",
        "a || b\n| c",
    ],
)
def test_plain_text_stays(text):
    assert strip_markup(text, "text") == text


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("<b>if</b> n <m and k> 0\nthen", "if n <m and k> 0\nthen"),
        ("the <script> tag and the <title> tag", "the tag and the tag"),
        ('<div style="display:none">one <div>two</div>', "one\ntwo"),
        ('the <dfn id=">cue</dfn> is "long" <b id="">now</b>', 'the cue is "long" now'),
        ("one</p>two<td>three", "one\ntwo\nthree"),
        ("<seg>one</seg><seg>two</seg>", "one two"),
        ("&lt;p&gt;one&lt;/p&gt;two &apos;s &#124;", "one\ntwo 's |"),
        ("(data:image/png;base64,AA+/A=) at http://example.org/a.", "( ) at  ."),
        ('one\n!colspan="3"|\n7||2\ntwo', "one\ntwo"),
    ],
)
def test_markup_in_text(marked, text):
    assert strip_markup(marked, "jsonl") == text


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("a\nb\n<!-- x -->\nc\n\nd\n== E ==\n* f\n# g\nh", "a b c\nd\nE\nf\ng\nh"),
        ("birds<ref>x</ref>{{cn}}, such as", "birds, such as"),
        ("a {{nowrap|[[b|c]] {{lang|fr|d}}}} {{Lang-de|e}}", "a c d e"),
        ("{{convert|5|to|9|km|mi|abbr=on}}, {{converter|6|ft|2|in|m}}", "5 to 9 km, 6 ft 2 in"),
        ("{{formatnum:5000}} {{convertir|3|km|mi|0}}", "5000 3 km"),
        ("a {{quote|author=X|text=b\nc}} d {{Citazione|e|X}}", "a\nb c\nd\ne"),
        ("Bede ({{IPA|x}}; born 672) and Ana ({{IPA|x}}).", "Bede (born 672) and Ana."),
        ("l'''Iliade'' e '''''Ulisse'''''", "l'Iliade e Ulisse"),
        (
            "<nowiki>{{a}} [[b]]</nowiki> __init__ x <y and z> w",
            "{{a}} [[b]] __init__ x <y and z> w",
        ),
        ("[[CSI:NY]] [[wikt:cat]] [[:Category:X|dogs]] [[Help:X]]", "CSI:NY cat dogs"),
    ],
)
def test_wikitext_keeps_its_prose(wikitext, text):
    assert strip_markup(wikitext, "mediawiki") == text


@pytest.mark.parametrize(
    "markup",
    [
        "{{Info | a = <li>x <b>x | b = [[x | c = ''x }}",
        "{{Info | a = x<ref>x | b = x }}",
        "{{Info\n| a = {{x | b = x\n| c = x\n}}",
        "{{Info\n| a = {{x}} x\n| b =\n* x\n| c = x",
        "{{Info | a = {x} | b = {{{1|x}}}}}",
        "{|\n| <div>x [[x\nx\n|-\n|\n{|\n| x\n|}\nx\n|}",
        "{| class=x\n! x\n|-\n| x\nx\n| x\n{{end}}",
        "{{start}}\n|-\n| x || x\n|}",
        "<table><tr><td>x<table><td>x</table>x</table>",
        "[[Imagem:Y.flac|thumb|x [[x|x]] [http://example.org x]]]",
        "[[ archivo : Y.xyz|x]] [[Slika:Y.opus|x]]",
        "[[File:Y.jpg|thumb|x [[x]] x",
        "[[File:Y.jpg|thumb|x <small>x [[x]]",
        "<gallery>\nY.jpg|x\n</gallery>",
        "__SEM_TDC__ __NÃOEDITARSEÇÃO__ __notoc__ {{DEFAULTSORT:x}} {{#if:x|x}}",
        "[[Categoría:X|x]] [[pt-br:X]]",
    ],
)
def test_wikitext_leaks_nothing(markup):
    wikitext = f"Before.\n\n{markup}\n\nAfter [[this]].<ref>x</ref>"
    assert strip_markup(wikitext, "mediawiki") == "Before.\nAfter this."


def test_every_split_uses_the_dumps_namespaces(tmp_path):
    header = """<mediawiki><siteinfo><namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">Tập tin</namespace>
      <namespace key="14" case="first-letter">Luokka</namespace>
    </namespaces></siteinfo>\n"""
    text = "[[tập_tin:A.xyz|x]] [[Alien: Covenant]] [[Luokka:X|x]]"
    page = f"  <page><ns>0</ns><revision><text>{text}</text></revision></page>\n"
    (tmp_path / "dump.xml").write_text(header + page * 20 + "</mediawiki>")
    assert read(tmp_path / "dump.xml", size=400) == ["Alien: Covenant"] * 20


@pytest.mark.parametrize(
    "debris",
    [
        '{| class="wikitable"\n|-\n! Year !! Goals\n|}',
        "1990||Porto||12",
        'bgcolor="#eee"| Total',
        "[[Category:Clubs]]\nFile:A.jpg|A caption\nthumb|200px|A caption",
        " #if: x\n |last=Hopkins\n#switch: x",
    ],
)
def test_wikiextractors_debris_goes(debris):
    prose = "The norm ||x|| is the length of a vector, as everyone knows."
    text = strip_markup(f"Hedeby (]) is a [[town]].\n{debris}\n{prose}", "wikiextractor")
    assert [line for line in text.split("\n") if line] == ["Hedeby is a town.", prose]


def test_checksums_and_markers_are_skipped(tmp_path):
    wanted = ["checksums-explained.txt", "ptwiki-p1p9.xml.bz2"]
    skipped = ["SHA256SUMS", "_SUCCESS", "ptwiki-20260101-md5sums.txt", "ptwiki-sha1sums.json"]
    skipped += ["a.xml.bz2.sha256", "dumpstatus.json", "ptwiki-p1p9.xml.bz2-rss.xml"]
    for name in wanted + skipped:
        (tmp_path / name).write_text("text")
    files = corpus_files(Location.parse(str(tmp_path)), lambda _: False)
    assert [file.name for file in files] == wanted


def test_a_saved_page_may_open_with_a_comment():
    assert detect_format("page", b"<!-- saved from x -->\n<!DOCTYPE html>", "utf-8") == "html"


MARKS = [*"<>|=&'\n ", "{{", "}}", "[[", "]]", "{|", "|}", "<ref>", "</ref>", "<li>", "<!--", "a"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*MARKS, "{{lang|", "<script>", "<table>"])).map("".join))
def test_broken_markup_spares_the_text_before_it_and_leaves_no_marks(markup):
    for kind in ("html", "mediawiki", "wikiextractor", "text"):
        text = strip_markup(f"Before.\n\n{markup}", kind)
        assert text.startswith("Before.")
        assert not set(text) & {"\x00", "\x01", "\x7f"}


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        (
            "Sesso = M|LuogoNascita = [[Pisa]]|GiornoMeseNascita = 2 maggio|AnnoNascita = 1901"
            "|AnnoMorte = 1980|Attività = scrittore|Attività2 = editore|Nazionalità = italiano"
            "|PostNazionalità = , noto per le [[fiaba|fiabe]]|Immagine = A.jpg",
            "(Pisa, 2 maggio 1901 \u2013 1980) è stato uno scrittore ed editore italiano, noto per "
            "le fiabe.",
        ),
        (
            "Sesso = F|LuogoMorte = |Attività = attrice|Attività2 = regista|Attività3 = cantante"
            "|Nazionalità = russa|NazionalitàNaturalizzato = francese",
            "è un'attrice, regista e cantante russa naturalizzata francese.",
        ),
        (
            "PreAttività = fu il primo|Attività = doge|AttivitàAltre = {{sp}}e [[poeta]]"
            "|Nazionalità = veneziano|Punto = no",
            "fu il primo doge e poeta veneziano",
        ),
        ("FineIncipit = fu re di [[Napoli]]", "fu re di Napoli."),
    ],
)
def test_an_italian_biography_has_its_first_sentence(fields, sentence):
    wikitext = "{{Bio\n|Nome = Andrea\n|Cognome = Neri\n|" + fields.replace("|A", "\n|A") + "\n}}"
    assert strip_markup(wikitext, "mediawiki") == f"Andrea Neri {sentence}"


@given(st.lists(st.sampled_from([*"[]{}|a\n", "[[", "]]", "{{", "}}"]), max_size=30).map("".join))
@settings(max_examples=500)
def test_the_quick_search_for_pairs_finds_what_the_plain_one_does(text):
    searches = (wiki_links._BRACKETS, wiki_links._LINK), (templates._BRACES, templates._TEMPLATE)
    for marks, opening in searches:
        plain = replace_pairs(text, marks, "<{}>".format)
        assert replace_pairs(text, marks, "<{}>".format, opening) == plain
