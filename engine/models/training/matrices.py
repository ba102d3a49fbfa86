"""The matrix product, for the network's loop: in plain loops where it is small, and otherwise by BLAS.

Compiled or not, it is the same routine of SciPy's BLAS, on one thread. So the bits are the same as well.
"""

from neuronscope.engine.arrays import Floats
from neuronscope.engine.models.compiled import jitable
from neuronscope.engine.models.training.blas import gemm, gemv

AS_IT_IS, TRANSPOSED = ord("N"), ord("T")


@jitable
def multiply(A: Floats, B: Floats, out: Floats, in_order: bool, adding: bool) -> None:
    """out = AB, or out += AB. `in_order` adds each sum from left to right, as a pencil does."""
    (rows, inner), columns = A.shape, B.shape[1]
    if in_order:
        for i in range(rows):
            for k in range(columns):
                total = out[i, k] if adding else 0.0
                for j in range(inner):
                    total += A[i, j] * B[j, k]
                out[i, k] = total
        return
    # BLAS reads by columns, and so sees each matrix transposed: it is asked for outᵀ = BᵀAᵀ.
    (a_way, a_gap), (b_way, b_gap), kept = _storage(A), _storage(B), 1.0 if adding else 0.0
    if rows == 1:
        height, width = (columns, inner) if b_way == AS_IT_IS else (inner, columns)
        gemv((b_way, height, width, 1.0, B, b_gap, A, A.strides[1] // 8, kept, out, 1))
    else:
        gemm((b_way, a_way, columns, rows, inner, 1.0, B, b_gap, A, a_gap, kept, out, _storage(out)[1]))


@jitable
def _storage(M: Floats) -> tuple[int, int]:
    """Whether it lies row by row or is the transpose of one that does, and how far apart those rows are."""
    if M.strides[1] == 8:
        return AS_IT_IS, max(M.strides[0] // 8, M.shape[1])
    return TRANSPOSED, M.strides[1] // 8
