"""Translation memories in TMX."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lexrel_dist.files.locations import Location
from lexrel_dist.files.xml import get_attribute
from lexrel_dist.text.parallel import COPIED, NO_TEXT, SUB_FLOW, UNTRANSLATED, Codes
from lexrel_dist.text.parallel.files import read_elements
from lexrel_dist.text.parallel.inline_elements import has_sub_flow, read_segment
from lexrel_dist.text.parallel.languages import base_language, wrong_languages
from lexrel_dist.text.parallel.messages import is_copy, make_plain


def read_tmx(file: Location, codes: Codes, dropped: Counter[str]) -> Iterator[tuple[str, str]]:
    """Yield the two sides of each unit. A missing side is empty, so that numbers do not shift."""
    found: set[str] = set()
    has_translations = False
    for unit, _ in read_elements(file, ["tu"]):
        variants = _read_variants(unit)
        found.update(language for language, _ in variants)
        has_translations = has_translations or len(variants) > 1
        # Of two regional variants, the first one counts.
        texts = dict(reversed(variants))
        source, target = (make_plain(texts.get(code, ""), code) for code in codes)
        if not all(code in texts for code in codes):
            dropped[UNTRANSLATED] += 1
        elif not source or not target:
            dropped[NO_TEXT] += 1
        elif is_copy(source, target):
            dropped[COPIED] += 1
            source = target = ""
        elif has_sub_flow(unit):
            dropped[SUB_FLOW] += 1
        yield source, target
    if has_translations and not found.issuperset(codes):
        raise wrong_languages(file, codes, found)


def _read_variants(unit: Element) -> list[tuple[str, str]]:
    """Return the language and the text of each variant that is not empty."""
    variants = []
    for variant in unit.iterfind("{*}tuv"):
        # Some tools write the text straight inside <tuv>.
        segments = variant.findall("{*}seg") or [variant]
        text = " ".join(map(read_segment, segments))
        if text.strip():
            variants.append((base_language(get_attribute(variant, "lang")), text))
    return variants
