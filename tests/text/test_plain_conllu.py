"""The fast reader of CoNLL-U gives what the reader of lines gives, or else leaves the text to it."""

import random
from collections import Counter

import pytest

from lexrel_dist import LexrelError
from lexrel_dist.files.characters import normalise_characters
from lexrel_dist.files.locations import Location
from lexrel_dist.text.splits import Reading, Split
from lexrel_dist.text.tagged.columns import read_conllu
from lexrel_dist.text.tagged.plain_conllu import read_plain_conllu
from lexrel_dist.text.tagged.sentences import Sentences

FORMS = [
    "a",
    "São",
    "Sa\u0303o",
    "d\u2019água",
    "\ufb01m",
    "x y",
    " z ",
    "_",
    "",
    "\u00a0",
    "\u200d",
    "a_x000D_",
    "#",
    "日本",
]


def draw_sentence(draw):
    def line(number, forms=FORMS):
        tags = draw.choice(["NOUN\t_", "_\tNN", "SPACE\t_"][: 3 if forms is FORMS else 2])
        features = draw.choice(["_", "Number=Plur"])
        misc = draw.choice(["_", "SpaceAfter=No", "A=b|SpaceAfter=No\t*", "_\tSpaceAfter=No"])
        return f"{number}\t{draw.choice(forms)}\t{draw.choice(FORMS)}\t{tags}\t{features}\t_\t_\t_\t{misc}\n"

    lines = ["# sent_id = é\n"] * draw.randint(0, 1)
    for number in range(1, draw.randint(2, 8)):
        if draw.random() < 0.2:
            lines.append(line(f"{number}-{number + 1}", ["do", "à"]))
        lines.append(line(number))
        if draw.random() < 0.1:
            lines.append(line(f"{number}.1"))
    return "".join(lines) + "\n"


def read_by_lines(text):
    lines = enumerate(map(normalise_characters, text.split("\n")), 1)
    return Sentences.of(read_conllu("text", lines)).table


def read_file(tmp_path, text):
    (tmp_path / "a.conllu").write_text(text)
    split = Split(Location.parse(str(tmp_path / "a.conllu")), Reading())
    return Sentences.of(each for each, _ in split.documents(Counter())).table


@pytest.mark.parametrize("seed", range(5))
def test_both_readers_agree(seed):
    draw = random.Random(seed)
    text = "".join(draw_sentence(draw) for _ in range(200))
    assert read_plain_conllu(text.encode()).table == read_by_lines(text)


@pytest.mark.parametrize("odd", ["# sent_id = 0\n\n", "\n\n", "# note\r\n", ""])
def test_the_reader_of_lines_takes_over(odd, tmp_path, monkeypatch):
    monkeypatch.setattr("lexrel_dist.text.formats.tagged._BYTES_AT_ONCE", 1000)
    draw = random.Random(0)
    sentences = [draw_sentence(draw) for _ in range(60)]
    text = "".join([*sentences[:40], odd, *sentences[40:]]).rstrip("\n")
    assert read_file(tmp_path, text) == read_by_lines(text)


@pytest.mark.parametrize("line", ["1\tshort\n", "2\ta\ta\tX\t_\t_\t_\t_\t_\t_\n", "x\n"])
def test_an_error_gives_the_true_line(line, tmp_path, monkeypatch):
    monkeypatch.setattr("lexrel_dist.text.formats.tagged._BYTES_AT_ONCE", 100)
    good = "1\ta\ta\tX\t_\t_\t_\t_\t_\t_\n\n"
    with pytest.raises(LexrelError, match="line 101:"):
        read_file(tmp_path, good * 50 + line + "\n" + good)
