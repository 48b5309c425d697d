"""Constants in the place of the ``[CLS]`` and ``[SEP]`` that frame each term.

A term has about two pieces, so its frame is half of the rows that an encoder runs. In the lower
layers of LaBSE, the frame's states depend on the term's length and hardly on its words. They are
therefore measured once for each length, on fixed words, so that no vector depends on the input.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lexrel_dist.files.cache import Arrays, recall
from lexrel_dist.models.encoder import Encoder, Frames
from lexrel_dist.models.tokenizer import Ints, WordPieces

# Past this length, the frame is too small a share of the rows to be worth leaving out.
_LONGEST = 8
_FEWEST_SEQUENCES = 4
_LEAST_COSINE = 0.999
# Both lists have common and rare words of several languages.
_MEASURED = """
    river hammer justice violin cousin granite janela cadeira saudade queso Lisboa forgiveness
    window bread doctor cidade sparrow thermometer goiabeira ferrovia orvalho murciélago almohada
    lighthouse pelican sawmill tangerine cobbler alambique jangadeiro candeeiro marmelada
    hummingbird wheelbarrow chrysanthemum harpsichord rhinoceros paralelepípedo carrapateira
    sapateado mandacaru escaravelho berimbau pterodactyl xylophonist oxyacetylene jacarandá
    maracujazeiro otorrinolaringologista espantapájaros quetzalcoatlus pirilampo cachimbada
"""
_CHECKED = """
    horse engine sorrow copper orchid librarian avalanche escola farinha tamanduá coragem
    desfiladeiro naranja herramienta Kepler DNA photosynthesis
"""


class ConstantFrames:
    """An encoder's frames, ``by_length``. It has none if constants would change its vectors."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        if encoder.identity:
            measured = recall("frames-1", [encoder.identity, torch.__version__], self._measure)
        else:
            measured = self._measure()
        self.by_length: Frames = {
            int(length): list(encoder.to_device(frame)) for length, frame in measured.items()
        }

    def _measure(self) -> Arrays:
        pieces = self._encoder.tokenizer.split(_MEASURED.split(), after="a ")
        lengths = range(1, min(_LONGEST, self._encoder.tokenizer.room) + 1)
        frames = {n: self._encoder.measure_frame(_list_sequences(pieces, n)) for n in lengths}
        if not any(frames.values()) or self._measure_agreement(frames) < _LEAST_COSINE:
            return {}
        return {str(n): torch.stack(each).float().cpu().numpy() for n, each in frames.items()}

    def _measure_agreement(self, constants: Frames) -> float:
        """Return the least cosine between a word's vectors with a real and a constant frame."""
        pieces = self._encoder.tokenizer.split(_CHECKED.split(), after="a ")
        pieces = pieces[(pieces.lengths > 0) & (pieces.lengths <= _LONGEST) & ~pieces.unknown]
        ids, lengths = pieces.flat(), pieces.lengths
        if len(lengths) < 2:
            return 0
        real, constant = (
            self._encoder.sum_pieces(ids, lengths, lengths, frames) / Tensor(lengths)[:, None]
            for frames in ({}, constants)
        )
        # All vectors share a large part, which would hide any difference.
        centre = real.mean(0)
        return float(functional.cosine_similarity(real - centre, constant - centre).min())


def _list_sequences(pieces: WordPieces, length: int) -> Ints:
    """Return the fixed words of that length or, if they are few, runs of their pieces."""
    words = pieces[pieces.lengths == length]
    if len(words.lengths) >= _FEWEST_SEQUENCES:
        return words.matrix()
    return np.resize(pieces.flat(), (_FEWEST_SEQUENCES, length))
