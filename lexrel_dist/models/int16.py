"""Linear layers in 16-bit integers.

One x86 instruction multiplies twice as many int16 as fp32 values. Scaling each row by its Euclidean
norm keeps about 11 bits of every value, where int8 ruins BERT's scores, and by Cauchy-Schwarz no
32-bit sum can overflow. The sums are exact, so they do not depend on the batch or on the
processor, and the nodes of a cluster need not be alike. PyTorch has no int16 product, hence this
kernel. ``benchmarks/precisions.py`` compares it with the alternatives.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
import torch
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from lexrel_dist.files.cache import Arrays, recall
from lexrel_dist.models.runtime import processor_has

Dense = tuple[torch.Tensor, torch.Tensor]

_HAS_VNNI = processor_has("avx512vnni")
_HAS_AVX512 = processor_has("avx512bw")
_HAS_AVX2 = processor_has("avx2")
# A tile's accumulators, weight vectors and temporaries just fit the registers: AVX-512 has 32,
# and AVX2 has 16.
_LANES, _TILE_ROWS, _TILE_VECTORS = (16, 6, 4) if _HAS_AVX512 else (8, 5, 2)
_TILE_COLUMNS = _LANES * _TILE_VECTORS
_ROWS_IN_CACHE = 24 * _TILE_ROWS
# Rounding cannot lift either norm by 2%, so their product stays under 2**31.
_NORM = 45_000.0
_LARGEST_INT16 = 32_767.0


class Int16Linear:
    """Computes ``torch.nn.functional.linear`` on a CPU, to a relative error of about 5e-4."""

    def __init__(self, packed: Arrays) -> None:
        self._outputs = int(packed["outputs"])
        self._weights, self._scales, self._bias = (packed[n] for n in ("weights", "scales", "bias"))

    @classmethod
    def load(cls, read: Callable[[], Dense], identity: object = None) -> "Int16Linear":
        """Pack the weight and the bias that ``read`` gives, or find them by their identity."""
        if identity is None:
            return cls(_pack(*read()))
        return cls(recall("int16-1", [identity, _TILE_COLUMNS], lambda: _pack(*read())))

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        integers, scales = _quantise(inputs.contiguous().numpy(), _TILE_ROWS)
        outputs = torch.empty(len(integers), *self._scales.shape)
        array = outputs.numpy()
        for start in range(0, len(integers), _ROWS_IN_CACHE):
            rows = slice(start, start + _ROWS_IN_CACHE)
            _multiply(
                integers[rows], scales[rows], self._weights, self._scales, self._bias, array[rows]
            )
        return outputs.flatten(1)[: len(inputs), : self._outputs]


def _pack(weight: torch.Tensor, bias: torch.Tensor) -> Arrays:
    integers, scales = _quantise(weight.detach().numpy(), _TILE_COLUMNS)
    panels = len(integers) // _TILE_COLUMNS
    spare = len(integers) - len(weight)
    return {
        # Each panel holds a tile's columns in the order in which the kernel reads them.
        "weights": integers.reshape(panels, _TILE_COLUMNS, -1, 2).swapaxes(1, 2).copy(),
        "scales": scales.reshape(panels, -1),
        "bias": np.pad(bias.detach().numpy(), (0, spare)).reshape(panels, -1),
        "outputs": np.array(len(weight)),
    }


@numba.njit(nogil=True, fastmath=True, cache=True)
def _quantise(values: Any, row_multiple: int) -> tuple[Any, Any]:
    """Return the values as int16 and a scale for each row, padded with zeros to whole tiles."""
    rows, width = values.shape
    padded_rows = rows + -rows % row_multiple
    even_width = width + width % 2
    integers = np.zeros((padded_rows, even_width), np.int16)
    scales = np.zeros(len(integers), np.float32)
    for row in range(rows):
        source, target = values[row], integers[row]
        squares, peak_bits = np.float32(0), np.int32(0)
        bits = source.view(np.int32)  # Integer maxima vectorise; float ones do not.
        for column in range(width):
            squares += source[column] * source[column]
            peak_bits = max(peak_bits, np.int32(bits[column] & 0x7FFFFFFF))
        peak = np.int32(peak_bits).view(np.float32)
        scales[row] = max(np.sqrt(squares) / _NORM, peak / _LARGEST_INT16, 1e-30)
        inverse = np.float32(1) / scales[row]
        for column in range(width):
            target[column] = np.int32(np.rint(source[column] * inverse))
    return integers, scales


@intrinsic
def _tile_product(_context: Any, inputs: Any, panel: Any, sums: Any) -> Any:
    """Compute ``sums = inputs @ panel`` for one tile, accumulating in registers."""
    i32, i64 = ir.IntType(32), ir.IntType(64)
    shorts = ir.VectorType(ir.IntType(16), 2 * _LANES)
    longs = ir.VectorType(i32, _LANES)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        inputs, panel, sums = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, arguments, strict=True)
        )

        def element(array: Any, kind: Any, index: Any) -> Any:
            return builder.gep(builder.bitcast(array.data, kind.as_pointer()), [index])

        def instruction(name: str, *operands: Any) -> Any:
            kind = ir.FunctionType(longs, [operand.type for operand in operands])
            function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.{name}")
            return builder.call(function, operands)

        def multiply_add(total: Any, left: Any, right: Any) -> Any:
            if _HAS_VNNI:
                left, right = builder.bitcast(left, longs), builder.bitcast(right, longs)
                return instruction("avx512.vpdpwssd.512", total, left, right)
            if _HAS_AVX512:
                return builder.add(total, instruction("avx512.pmaddw.d.512", left, right))
            if _HAS_AVX2:
                return builder.add(total, instruction("avx2.pmadd.wd", left, right))
            # The same sum of neighbouring products, in operations that every processor has.
            wide = ir.VectorType(i32, 2 * _LANES)
            products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
            for first in (0, 1):
                lanes = longs(list(range(first, 2 * _LANES, 2)))
                total = builder.add(total, builder.shuffle_vector(products, products, lanes))
            return total

        zeros = longs(None)
        totals = [
            cgutils.alloca_once_value(builder, zeros) for _ in range(_TILE_ROWS * _TILE_VECTORS)
        ]
        steps = builder.extract_value(panel.shape, 0)
        with cgutils.for_range(builder, steps) as step:
            first = builder.mul(step.index, i64(_TILE_VECTORS))
            weights = [
                builder.load(element(panel, shorts, builder.add(first, i64(vector))), align=2)
                for vector in range(_TILE_VECTORS)
            ]
            for row in range(_TILE_ROWS):
                index = builder.add(step.index, builder.mul(steps, i64(row)))
                # Two int16 inputs are loaded as one int32, and copied to every lane.
                two_inputs = builder.load(element(inputs, i32, index), align=2)
                lane = builder.insert_element(zeros, two_inputs, i32(0))
                spread = builder.bitcast(builder.shuffle_vector(lane, zeros, zeros), shorts)
                for total, weight in zip(totals[row * _TILE_VECTORS :], weights, strict=False):
                    builder.store(multiply_add(builder.load(total), spread, weight), total)
        for index, total in enumerate(totals):
            builder.store(builder.load(total), element(sums, longs, i64(index)), align=4)

    return numba.void(inputs, panel, sums), generate


@numba.njit(nogil=True, cache=True)
def _multiply(
    inputs: Any, input_scales: Any, weights: Any, weight_scales: Any, bias: Any, outputs: Any
) -> None:
    """Multiply quantised inputs by the weights, tile by tile, and write floats to ``outputs``."""
    sums = np.empty((_TILE_ROWS, _TILE_COLUMNS), np.int32)
    for panel in range(len(weights)):
        for top in range(0, len(inputs), _TILE_ROWS):
            _tile_product(inputs[top : top + _TILE_ROWS], weights[panel], sums)  # type: ignore[call-arg]
            for row in range(_TILE_ROWS):
                scale = input_scales[top + row]
                for column in range(_TILE_COLUMNS):
                    product = np.float32(sums[row, column]) * scale * weight_scales[panel, column]
                    outputs[top + row, panel, column] = product + bias[panel, column]
