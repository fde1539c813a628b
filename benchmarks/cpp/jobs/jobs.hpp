// The jobs of samples/ in C++, call for call. They check the peers, and show what Java adds.
#pragma once

#include "upsweep/upsweep.hpp"

namespace upsweep::bench {

void conjugate_gradient(const SparseMatrix& a, ConstSpan diagonal, ConstSpan b, Span x, int steps);
void page_rank(const SparseMatrix& incoming, ConstSpan link_counts, Span ranks, int steps);
void breadth_first_search(ConstSpan offsets, ConstSpan targets, Span distances);
/// The same with a list of the edges, as a search with weights needs one.
void search_by_edges(ConstSpan offsets, ConstSpan targets, Span distances);
void group_by(Span keys, Span values, Span group_keys, Span sizes, Span largest);
void join(Span left, Span right, Span left_rows, Span right_rows);

}  // namespace upsweep::bench
