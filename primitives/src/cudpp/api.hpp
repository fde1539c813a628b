// CUDPP's functions, for cudpp.h and for bindings whose data may be in host arrays. They throw, and
// `result_of` gives the code.
#pragma once

#include <cstddef>
#include <exception>

#include "cudart/handle_table.hpp"
#include "cudart/pointer.hpp"
#include "cudpp.h"

namespace upsweep::cudpp {

using cudart::Handle;
using cudart::Pointer;

/// A CUDPPConfiguration as plain numbers, since its unused fields may hold no enumerator.
struct Config {
  int algorithm;
  int op;
  int datatype;
  unsigned options;
};

CUDPPResult result_of(const std::exception& error);

Handle create_library();
void check_library(Handle library);
void destroy_library(Handle library);

Handle create_plan(const Config& config, std::size_t n, std::size_t rows, std::size_t row_pitch);
void destroy_plan(Handle plan);

Handle create_matrix(const Config& config, std::size_t entries, std::size_t rows,
                     const Pointer& values, const Pointer& row_starts, const Pointer& columns);
void destroy_matrix(Handle matrix);
void multiply(Handle matrix, const Pointer& y, const Pointer& x);

void scan(Handle plan, const Pointer& out, const Pointer& in, std::size_t n, std::size_t rows);
void segmented_scan(Handle plan, const Pointer& out, const Pointer& in, const Pointer& flags,
                    std::size_t n);
void compact(Handle plan, const Pointer& out, const Pointer& count, const Pointer& in,
             const Pointer& flags, std::size_t n);
void reduce(Handle plan, const Pointer& out, const Pointer& in, std::size_t n);

/// `algorithm` is the one that the plan must have.
void sort(Handle plan, CUDPPAlgorithm algorithm, const Pointer& keys, const Pointer& values,
          std::size_t n);
/// CUDPP 1.1.1's cudppSort.
void sort_by_bits(Handle plan, const Pointer& keys, const Pointer& values, int key_bits,
                  std::size_t n);

void random(Handle plan, const Pointer& out, std::size_t n);
void seed_random(Handle plan, unsigned seed);

}  // namespace upsweep::cudpp
