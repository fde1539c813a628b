// From counts to one element for each thing counted: the inverse of a run-length encoding, and the
// step from vertices to their edges.
#pragma once

#include "upsweep/expr.hpp"

namespace upsweep {

/// Writes each index `i` to `owners` `counts[i]` times, beside 0, 1, 2, ... in `ranks`: the counts
/// 2, 0, 1 give the owners 0, 0, 2 and the ranks 0, 1, 0. The two hold 4- or 8-byte integers,
/// and past the sum of the counts they are untouched. That sum goes to `total` (one `i64`). A
/// negative count, or a sum beyond an output's length, is BadIndex. The outputs may be arrays that
/// `counts` reads.
UPSWEEP_API void expand(const Device& device, const Expr& counts, Span owners, Span ranks,
                        Span total);

/// Writes the numbers from `from[i]` up to, but without, `to[i]`, for one `i` after another: the
/// ranges 5 to 7 and 2 to 3 give 5, 6, 2. They are cast to the integers of `output`. The rest is as
/// in `expand`, with `to - from` for the counts.
UPSWEEP_API void ranges(const Device& device, const Expr& from, const Expr& to, Span output,
                        Span total);

/// `relax` along the edges of a graph in CSR form, which it reads once and never lists: lowers
/// `table[targets[e]]` to `values[i]`, for each `e` from `offsets[vertices[i]]` up to
/// `offsets[vertices[i] + 1]`. The expressions are evaluated first, so they may read any of the
/// outputs. `targets` and `lowered` hold 4- or 8-byte integers.
UPSWEEP_API void relax_neighbors(const Device& device, const Expr& values, const Expr& vertices,
                                 ConstSpan offsets, ConstSpan targets, Span table, Span lowered,
                                 Span count);

}  // namespace upsweep
