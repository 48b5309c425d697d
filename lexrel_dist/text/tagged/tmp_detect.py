import re

_CONLLU_LINE = re.compile(r"\d+(-\d+)?(\t[^\t]*){9}")
_TREETAGGER_LINE = re.compile(r"[^\t]{1,50}\t(([A-Z][\w+:$/-]*|\W+)\t[^\t]{1,50}|[A-Z+:$]+|\W+)")


def detect_tagged_format(name: str, head: str) -> str | None:
    lines = [line for line in map(str.strip, head.split("\n")) if line and line[0] not in "#<"]
    if re.search(r"\.(conllu|cupt)\b", name.lower()) or any(map(_CONLLU_LINE.match, lines[:1])):
        return "conllu"
    tagged_lines = sum(bool(_TREETAGGER_LINE.fullmatch(line)) for line in lines)
    is_tagged = 2 * tagged_lines > len(lines)
    return "treetagger" if is_tagged else None
