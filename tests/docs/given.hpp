// The names that the manual's C++ examples use without declaring them.
#pragma once

#include <cstddef>
#include <upsweep/upsweep.hpp>
#include <vector>

using namespace upsweep;

extern Device device;
extern std::size_t capacity;
extern Array x, y, result;
extern Array keys, top_keys, indices, ids, order;
