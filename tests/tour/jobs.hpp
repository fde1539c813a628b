// Every way to run every plan and matrix, on the least data that fills several tiles. Results are
// exact, so they are the same on every device. Plans start too small, and must grow.
#pragma once

#include <vector>

#include "tour/stage.hpp"

namespace upsweep::testing {

using Jobs = std::vector<Job>;

Jobs scans(Type type);
Jobs reductions(Type type);
Jobs compactions(Type type);
Jobs sorts(Type type);
Jobs segmented_sorts(Type type);
Jobs selections(Type type);
Jobs searches(Type type);
Jobs expressions(Type type);
/// These two are long enough for the GPU to find its splits in a step of their own.
Jobs long_merges(Type type);
Jobs long_sorts(Type type);
/// Of host data, through plans, in pieces and on a group.
Jobs transfers(Type type);

// These take the types of a matrix. The large ones are too large for a GPU to store by rows.
Jobs matrices(Type type);
Jobs large_matrices(Type type);

}  // namespace upsweep::testing
