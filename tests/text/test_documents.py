"""Word, PDF, Markdown and web pages, from their files to sentences and to the jobs' results."""

import itertools
import logging
import random
import shutil
import zlib
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from PIL import Image
from reportlab import platypus
from reportlab.lib.pagesizes import A4, A5
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from lexrel_dist import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.text.cleaning import clean_document
from lexrel_dist.text.formats import UnitLog
from lexrel_dist.text.sentence_breaks import SentenceRules
from lexrel_dist.text.splits import Reading, Split
from tests.support.documents import column, paragraph, replace_member, run, write_pdf, write_word
from tests.support.jobs import call_job, read_tsv

WORDS = ["turbine", "blade", "rotor", "the", "of", "wind", "a", "Denmark", "NASA", "grid", "with"]


def read_units(path):
    """Return each sentence after its unit."""
    log = UnitLog()
    blocks = list(Split(Location.parse(str(path)), Reading()).documents(Counter(), log))
    units = log.units or range(1, len(blocks) + 1)
    texts = (clean_document(*block, "en") for block in blocks)
    split = SentenceRules().split
    return [(unit, each) for unit, text in zip(units, texts, strict=True) for each in split(text)]


def read(path):
    return [sentence for _, sentence in read_units(path)]


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


MARKDOWN = """\
---
title: Front matter
---
# Wind *turbines* {#top}

- [Blades](#blades)
- [The tower](#tower)

A [rotor](https://example.org/a_b) has **three** blades, and its deci-
sion is ~~never~~ final.[^1] Set `max_speed` to 5 &amp; wait. ![A picture](a.png)

```python
print("code")
```

    indented code

1. first item
2. second item

| Part | Job |
|---|---|
| hub | holds the<br>blades |

<!-- a remark -->
> Quoted text <del>struck</del>stays

[^1]: A note
"""


def test_markdown_gives_its_prose_with_its_lines():
    assert read_units(write("a.md", MARKDOWN)) == [
        (4, "Wind turbines"),
        (9, "A rotor has three blades, and its decision is final."),
        (9, "Set max_speed to 5 & wait."),
        (18, "first item"),
        (19, "second item"),
        (21, "Part"),
        (21, "Job"),
        (23, "hub"),
        (23, "holds the blades"),
        (26, "Quoted text stays"),
        (28, "A note"),
    ]


@pytest.mark.parametrize(
    ("on", "off"), list(itertools.product(["vanish", "strike", "dstrike"], repeat=2))
)
def test_word_shows_a_run_only_if_the_property_that_hid_it_is_switched_off(on, off):
    word = run("old ", f'<w:{on}/><w:{off} w:val="0"/>')
    path = write_word("a.docx", paragraph("The ", word, "rotor turns."))
    assert read(path) == ["The old rotor turns." if on == off else "The rotor turns."]


def test_word_gives_what_it_would_print_with_all_changes_accepted():
    deleted = "<w:del><w:r><w:delText>old </w:delText></w:r></w:del>"
    moved = f"<w:moveFrom>{run('moved ')}</w:moveFrom>"
    box = f"<w:txbxContent>{paragraph('In a box')}</w:txbxContent>"
    boxes = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("hub", "blade"))
    path = write_word(
        "a.docx",
        paragraph("Blades 3", properties='<w:pStyle w:val="TOCHeading"/>'),
        paragraph("Tower 4", "<w:r><w:instrText> PAGEREF _Toc1 </w:instrText></w:r>"),
        "Wind turbines",
        paragraph("A ", deleted, moved, f"<w:ins>{run('new ')}</w:ins>", "ro", "tor turns."),
        paragraph("It has a ", run("hidden ", "<w:vanish/>"), run("&lt;b&gt; tag.", "<w:b/>")),
        paragraph("Two halves of ", properties="<w:rPr><w:del/></w:rPr>"),
        paragraph("one line go on after the", "<w:r><w:br/></w:r>", "break."),
        paragraph(run("x = 1", '<w:rFonts w:ascii="Consolas"/>')),
        paragraph(f"<w:r><mc:AlternateContent>{boxes}</mc:AlternateContent></w:r>"),
        f"<w:tbl><w:tr>{cells}</w:tr><w:tr><w:trPr><w:del/></w:trPr>{cells}</w:tr></w:tbl>",
        footnote="A note",
    )
    assert read(path) == [
        "Wind turbines",
        "A new rotor turns.",
        "It has a <b> tag.",
        "Two halves of one line go on after the break.",
        "In a box",
        "hub",
        "blade",
        "A note",
    ]


def test_a_pdf_loses_its_furniture_and_its_sentences_are_whole_and_have_their_pages():
    def furnish(number, *lines):
        head = column([f"Handbook of wind power, chapter {number}"], y=800, size=8)
        return [*head, *(each for some in lines for each in some), *column([str(number)], 300, 30)]

    first = "The operator of the farm has taken a firm deci-"
    mark = 72 + stringWidth("sion about every blade.", "Helvetica", 10)
    path = write_pdf(
        "a.pdf",
        furnish(1, column([f"{title} {'.' * 60} 2" for title in ("Blades", "Towers", "Grids")])),
        furnish(
            2,
            column(["Blades"], y=760, size=14),
            column([first, "sion about every blade."]),
            column(["1"], mark, 732, size=6),
            column(["run --fast --now"], y=700, font="Courier"),
            column(["Each of the turbines in the north is checked by a"], y=670),
            column(["crew of three. The tallest tower stands close to the"], 330),
            column(["1 A footnote in small print"], y=80, size=7),
        ),
        furnish(
            3,
            column(["coast of Denmark. It is new."]),
            column(["• a first item", "• a second item"], y=700),
            *(column([text], x, 650) for x, text in ((72, "Hub"), (200, "Holds the blades"))),
        ),
    )
    assert read_units(path) == [
        (2, "Blades"),
        (2, "The operator of the farm has taken a firm decision about every blade."),
        (2, "Each of the turbines in the north is checked by a crew of three."),
        (2, "The tallest tower stands close to the coast of Denmark."),
        (2, "1 A footnote in small print"),
        (3, "It is new."),
        (3, "a first item"),
        (3, "a second item"),
        (3, "Hub"),
        (3, "Holds the blades"),
    ]


@pytest.mark.parametrize("seed", range(12))
def test_any_typesetting_gives_back_the_sentences(seed):
    draw = random.Random(seed)
    size, columns = draw.choice([9, 10, 12]), draw.choice([1, 2])
    body = ParagraphStyle(
        "body",
        fontName=draw.choice(["Helvetica", "Times-Roman"]),
        fontSize=size,
        leading=size * draw.choice([1.2, 1.5, 2]),
        alignment=draw.choice([0, 4]),
        **draw.choice([{"spaceAfter": size}, {"firstLineIndent": 2 * size}]),
    )
    heading = ParagraphStyle("heading", body, fontSize=size + 4, leading=2 * size, keepWithNext=1)
    story, written = [], []
    for number in range(40):
        sentences = [
            f"Every {' '.join(draw.choices(WORDS, k=draw.randint(4, 25)))} works."
            for _ in range(draw.randint(1, 5))
        ]
        if number % 8 == 0:
            written.append(f"About the {WORDS[number // 8]}")
            story.append(platypus.Paragraph(written[-1], heading))
        written += sentences
        story.append(platypus.Paragraph(escape(" ".join(sentences)), body))

    def furnish(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(60, height - 30, "A handbook")
        canvas.drawString(width / 2, 25, f"Page {document.page}")

    width, height = page = A4 if columns == 2 else draw.choice([A4, A5])
    room = (width - 100) / columns
    frames = [platypus.Frame(50 + at * room, 60, room - 6, height - 120) for at in range(columns)]
    template = platypus.PageTemplate(frames=frames, onPage=furnish)
    platypus.BaseDocTemplate("a.pdf", pagesize=page, pageTemplates=[template]).build(story)
    assert read("a.pdf") == written


def test_a_page_that_lies_on_its_side_is_read():
    canvas = Canvas("a.pdf")
    canvas.rotate(90)
    for at, text in enumerate(["The tallest tower of the farm stands", "close to the coast."]):
        canvas.drawString(200, -200 - 14 * at, text)
    canvas.save()
    assert read("a.pdf") == ["The tallest tower of the farm stands close to the coast."]


def test_a_typewritten_pdf_is_no_code():
    assert read(write_pdf("a.pdf", column(["Blades turn."], font="Courier"))) == ["Blades turn."]


def test_what_only_looks_like_furniture_stays():
    def make_page(number, title):
        head = column(["Acme Pumps"], y=785, size=8)
        heading = column([f"{number} {title}"], y=770, size=14)
        return [*head, *heading, *column([f"The {title.lower()} is agreed."], y=745)]

    titles = ["Scope", "Price", "Law"]
    assert read(write_pdf("a.pdf", *(make_page(*each) for each in enumerate(titles, 1)))) == [
        text
        for number, title in enumerate(titles, 1)
        for text in (f"{number} {title}", f"The {title.lower()} is agreed.")
    ]
    prices = [f"Valve {'.' * 40} {price}" for price in (120, 45, 80)]
    wrapped = ["It opens whenever the pressure in the boiler rises above", "the limit."]
    page = column([prices[0], *wrapped, *prices[1:]], leading=1.3)
    assert " ".join(wrapped) in " ".join(read(write_pdf("b.pdf", page)))
    write(
        "c.md", "---\n\nThe pump is quiet.\n\n---\n\n!!! note\n\n    It gets hot.\n\nType <s> here."
    )
    assert read("c.md") == ["The pump is quiet.", "It gets hot.", "Type here."]
    write("d.html", '<section id="navigation"><p>A gyroscope turns. See <a href="#a">it</a>.')
    assert read("d.html") == ["A gyroscope turns.", "See it."]


def test_cells_and_items_in_lower_case_are_apart():
    rows = [
        ("access token", "a credential that grants access to"),
        ("scope", "a set of permissions"),
    ]
    cells = [column([row[at] for row in rows], x, leading=1.8) for at, x in enumerate([72, 170])]
    items = ["a) a relief valve with its gasket and spring", "b) a plate of stainless steel"]
    page = [*(cell for row in zip(*cells, strict=True) for cell in row), *column(items, y=600)]
    expected = [*(cell for row in rows for cell in row), *(item[3:] for item in items)]
    assert read(write_pdf("a.pdf", page)) == expected


def write_holed(path):
    content = write_pdf(Path(path), PAGE, PAGE).read_bytes()
    at = content.index(b"stream") + 20
    Path(path).write_bytes(content[:at] + b"\0" * 60 + content[at + 60 :])


def write_scan(path):
    canvas = Canvas(path)
    canvas.drawInlineImage(Image.new("L", (50, 50)), 0, 0, 500, 800)
    canvas.drawString(20, 20, "Scanned with an app")
    canvas.save()


def write_cut(path, write_whole):
    write_whole(path)
    Path(path).write_bytes(Path(path).read_bytes()[:-200])


def write_pdf_bomb(path):
    packed = zlib.compress(zlib.compress(b" " * 2**27, 1))
    stream = b"9 0 obj<</Filter[/FlateDecode/FlateDecode]>>stream\n%s\nendstream endobj\n" % packed
    Path(path).write_bytes(b"%PDF-1.4\n" + stream + b"%%EOF")


def write_word_with(path, content):
    replace_member(write_word(path, "Text."), "word/document.xml", content)


PAGE = column(["Blades turn."])
FAULTS = {
    "scan.pdf": (write_scan, "is scanned.*Run OCR"),
    "locked.pdf": (lambda path: write_pdf(path, PAGE, encrypt="secret"), "is encrypted.*password"),
    "cut.pdf": (lambda path: write_cut(path, lambda path: write_pdf(path, PAGE)), "is damaged"),
    "holed.pdf": (write_holed, "is damaged"),
    "empty.pdf": (lambda path: write(path, ""), "is damaged"),
    "bomb.pdf": (write_pdf_bomb, "past the limit"),
    "locked.docx": (lambda path: Path(path).write_bytes(b"\xd0\xcf\x11\xe0" * 9), "is encrypted"),
    "cut.docx": (lambda path: write_cut(path, lambda path: write_word(path, "A")), "is damaged"),
    "bomb.docx": (lambda path: write_word_with(path, b" " * (2**27 + 1)), "past the limit"),
    "deep.docx": (lambda path: write_word_with(path, b"<a>" * 9000), "nested past the limit"),
    "deep.md": (lambda path: write(path, "> " * 9000 + "Text."), "line 1.*nested past the limit"),
    "old.doc": (lambda path: write(path, "Text."), "not read.*save it as .docx"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_document_that_cannot_be_read_stops_the_run_with_its_name_and_the_remedy(name):
    write_it, message = FAULTS[name]
    write("texts/good.txt", "The rotor turns.\n")
    write_it(f"texts/{name}")
    with pytest.raises(LexrelError, match=f"{name}.*{message}"):
        call_job("clean_corpus", corpus="texts", out="out", min_count=1)
    assert not Path("out/cleaned.txt").exists()


def extract(corpus):
    keys = {"patterns": "terms", "min_count": 1, "model": "none", "check_language": False}
    call_job("extract_mwe", corpus=corpus, out="out", **keys)
    return {row["headword"]: row for row in read_tsv(Path("out/candidates.tsv"))}


def test_a_mixed_folder_names_files_and_pages_and_lists_what_it_skips(caplog):
    write("texts/a.md", "# Notes\n\nThe wind turbine is tall.\n")
    write("texts/figures/plan.png", "\x89PNG")
    write("texts/~$b.docx", "lock")
    write_word("texts/License.docx", "The licensee may copy it.")
    write_word("texts/b.docx", "Notes", "We paint the wind turbine.", "We paint the wind turbine.")
    defined = "A nacelle is a housing that covers the generator of a wind turbine."
    write_pdf("texts/c.pdf", column(["The first page is about other things."]), column([defined]))
    with caplog.at_level(logging.INFO):
        terms = extract("texts")
    assert "Skipping 2 file(s) that are no corpus: figures/plan.png, ~$b.docx" in caplog.text
    uses = [row for row in read_tsv(Path("out/occurrences.tsv")) if " " in row["expression"]]
    places = [(row["file"], row["unit"]) for row in uses if row["expression"] == "wind turbine"]
    assert places == [("a.md", "3"), ("b.docx", "2"), ("b.docx", "3"), ("c.pdf", "2")]
    assert "licensee" in terms
    assert terms["nacelle"]["definition_source"] == "c.pdf, page 2"


def test_a_hearst_example_names_its_file_and_unit_also_once_files_are_regrouped():
    write("texts/a.txt", "Nothing here.\nWe sell fruit such as apples.\n")
    write("texts/b.md", "# Shop\n\nWe sell tools such as hammers.\n")
    write_pdf("texts/d.pdf", PAGE, column(["We sell birds such as gulls."]))
    for name in ("e.txt", "f.txt"):
        write(f"texts/{name}", "")
    expected = {"apple": ("a.txt", "2"), "hammer": ("b.md", "3"), "gull": ("d.pdf", "2")}
    for _ in range(2):
        call_job("count_hearst", corpus="texts", out="out")
        rows = read_tsv(Path("out/hearst_examples.tsv"))
        assert {row["hyponym"]: (row["file"], row["unit"]) for row in rows} == expected
        write("texts/aa.jsonl", '{"id": "x7", "text": "We sell trees such as oaks."}\n')
        expected["oak"] = ("aa.jsonl", "x7")


def test_a_repeated_document_counts_once_and_a_repeated_line_every_time():
    record = '{"text": "The solar panel is flat."}\n'
    write("texts/a.jsonl", record * 3 + '{"text": "We clean the solar panel."}\n')
    write("texts/b.jsonl", record)
    write("texts/c.txt", "The wind turbine is tall.\n" * 2)
    shutil.copy("texts/c.txt", "texts/d.txt")
    write("texts/e.md", "The power cable is long.\n")
    write_word("texts/f.docx", "The power cable is long.")
    terms = extract("texts")
    counts = [terms[each]["count"] for each in ("solar panel", "wind turbine", "power cable")]
    assert counts == ["2", "2", "1"]


def test_the_menus_and_footers_of_a_site_are_no_text():
    for name in ("rotor", "tower", "cable"):
        write(
            f"site/{name}.html",
            '<nav><a href="/">Homepage</a></nav><div class="top menu"><a href="/a">Shop</a></div>'
            f'<div class="menu">Soup</div><div id="nav"><h1><a href="/">The {name}</a></h1></div>'
            "<div>Newsletter</div><footer>Copyright</footer>",
        )
    call_job("clean_corpus", corpus="site", out="out", min_count=1)
    words = Counter(Path("out/cleaned.txt").read_text().split())
    assert words == dict.fromkeys(["soup", "cable", "newsletter", "rotor", "tower"], 1)
