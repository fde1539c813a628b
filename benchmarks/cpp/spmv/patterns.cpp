#include "spmv/patterns.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <numeric>
#include <random>
#include <set>

#include "runtime/threads.hpp"
#include "upsweep/sparse_matrix.hpp"

namespace upsweep::bench {
namespace {

constexpr std::size_t kLargeEntries = 50'000'000;

using Columns = std::vector<std::int32_t>;
using Random = std::mt19937_64;
/// Appends a row's columns, in ascending order.
using RowMaker = std::function<void(std::size_t row, Random& random, Columns& columns)>;

Pattern from_rows(std::size_t rows, std::size_t columns, const RowMaker& make_row) {
  constexpr std::size_t kRowsPerPart = 2048;
  const Device host = Device::cpu();
  Array offset_array = host.zeros(Type::i32, rows + 1);
  auto* offsets = offset_array.span().as<std::int32_t>();
  // Making each part twice, to count and to store, is quicker than the page faults of keeping it.
  std::vector<Columns> buffers(detail::pool_threads());
  const auto for_each_part = [&](std::int32_t* indices) {
    detail::parallel_for(detail::ceil_div(rows, kRowsPerPart), [&](std::size_t part, int thread) {
      Random random(part);
      Columns made = std::move(buffers[thread]);
      for (std::size_t row = part * kRowsPerPart; row < std::min(rows, (part + 1) * kRowsPerPart);
           ++row) {
        made.clear();
        make_row(row, random, made);
        if (indices == nullptr) {
          offsets[row + 1] = static_cast<std::int32_t>(made.size());
        } else {
          std::ranges::copy(made, indices + offsets[row]);
        }
      }
      buffers[thread] = std::move(made);
    });
  };
  for_each_part(nullptr);
  std::inclusive_scan(offsets, offsets + rows + 1, offsets);
  Array indices = host.allocate(Type::i32, offsets[rows]);
  for_each_part(indices.span().as<std::int32_t>());
  return {columns, std::move(offset_array), std::move(indices), {}};
}

void sort_and_deduplicate(Columns& columns) {
  std::ranges::sort(columns);
  columns.erase(std::ranges::unique(columns).begin(), columns.end());
}

/// A cube of nodes with `unknowns` each, coupled to the nodes that differ on at most `axes` axes.
Pattern grid(int side, int axes, int unknowns) {
  const std::size_t size = std::size_t{1} * side * side * side * unknowns;
  return from_rows(size, size, [=](std::size_t row, Random& /*random*/, Columns& columns) {
    const int node = static_cast<int>(row) / unknowns;
    const std::array at{node % side, node / side % side, node / side / side};
    for (int z = std::max(at[2] - 1, 0); z < std::min(at[2] + 2, side); ++z) {
      for (int y = std::max(at[1] - 1, 0); y < std::min(at[1] + 2, side); ++y) {
        for (int x = std::max(at[0] - 1, 0); x < std::min(at[0] + 2, side); ++x) {
          if (std::abs(x - at[0]) + std::abs(y - at[1]) + std::abs(z - at[2]) > axes) continue;
          const int first = ((((z * side) + y) * side) + x) * unknowns;
          for (int i = 0; i < unknowns; ++i) columns.push_back(first + i);
        }
      }
    }
  });
}

/// R-MAT with quadrant weights 0.57, 0.19, 0.19 and 0.05 and 16 edges a vertex, drawn row by row.
Pattern rmat(int scale) {
  const std::size_t size = std::size_t{1} << scale;
  return from_rows(size, size, [=](std::size_t row, Random& random, Columns& columns) {
    const int ones = std::popcount(row);
    const double share = std::pow(0.24, ones) * std::pow(0.76, scale - ones);
    columns.resize(std::poisson_distribution<std::size_t>(16 * share * size)(random));
    for (std::int32_t& column : columns) {
      std::uint64_t bytes = 0;
      for (int bit = 0; bit < scale; ++bit, bytes >>= 8) {
        if (bit % 8 == 0) bytes = random();
        // In 256ths: 0.05 / 0.24 in the lower half, and 0.19 / 0.76 in the upper.
        const unsigned chance = (row >> bit & 1) != 0 ? 53 : 64;
        column |= static_cast<std::int32_t>((bytes & 0xff) < chance) << bit;
      }
    }
    sort_and_deduplicate(columns);
  });
}

Pattern uniformly_random(std::size_t size) {
  return from_rows(size, size, [=](std::size_t /*row*/, Random& random, Columns& columns) {
    columns.resize(std::poisson_distribution<std::size_t>(16)(random));
    for (std::int32_t& column : columns) column = static_cast<std::int32_t>(random() % size);
    sort_and_deduplicate(columns);
  });
}

/// A band of nine, and eight rows that each have half of all columns.
Pattern long_rows(std::size_t size) {
  return from_rows(size, size, [=](std::size_t row, Random& random, Columns& columns) {
    const bool is_long = row % (size / 8) == size / 16;
    const std::size_t end = is_long ? size : std::min(row + 5, size);
    for (std::size_t column = is_long || row < 4 ? 0 : row - 4; column < end; ++column) {
      if (!is_long || random() % 2 == 0) columns.push_back(static_cast<std::int32_t>(column));
    }
  });
}

/// Copies of `block` along the diagonal, each without its own random 2% of the entries.
Pattern repeated(const Pattern& block) {
  const std::size_t copies = detail::ceil_div(kLargeEntries, block.entries());
  const auto make_row = [&](std::size_t row, Random& random, Columns& columns) {
    const std::size_t shift = row / block.rows() * block.columns;
    const std::int32_t* offsets = block.offsets.span().as<std::int32_t>() + (row % block.rows());
    for (std::int32_t i = offsets[0]; i < offsets[1]; ++i) {
      if (random() % 100 < 2) continue;
      const std::int32_t column = block.indices.span().as<std::int32_t>()[i];
      columns.push_back(static_cast<std::int32_t>(shift + column));
    }
  };
  return from_rows(copies * block.rows(), copies * block.columns, make_row);
}

Pattern from_file(const std::filesystem::path& path) {
  const Device host = Device::cpu();
  const SparseMatrix matrix = SparseMatrix::read_matrix_market(host, path, Type::f64);
  Pattern pattern{matrix.columns(), host.allocate(Type::i32, matrix.rows() + 1),
                  host.allocate(Type::i32, matrix.entries()),
                  std::vector<double>(matrix.entries())};
  matrix.row_offsets(pattern.offsets);
  matrix.column_indices(pattern.indices);
  matrix.values({pattern.values.data(), pattern.values.size()});
  return pattern;
}

}  // namespace

std::vector<NamedPattern> patterns() {
  std::vector<NamedPattern> all{
      {"7-point 176^3", [] { return grid(176, 1, 1); }},
      {"27-point 128^3", [] { return grid(128, 3, 1); }},
      {"27-point 32^3", [] { return grid(32, 3, 1); }},
      {"3x3 blocks 60^3", [] { return grid(60, 3, 3); }},
      {"R-MAT 22", [] { return rmat(22); }},
      {"random 3x10^6", [] { return uniformly_random(3'000'000); }},
      {"long rows", [] { return long_rows(4'000'000); }},
  };
  const char* data = std::getenv("UPSWEEP_DATA");
  if (data == nullptr) return all;
  std::error_code absent;
  const std::filesystem::directory_iterator files(std::filesystem::path(data) / "matrices", absent);
  for (const auto& path : std::set<std::filesystem::path>(begin(files), end(files))) {
    const std::string name = path.stem().stem();
    all.push_back({name, [=] { return from_file(path); }});
    all.push_back({name + " repeated", [=] { return repeated(from_file(path)); }});
  }
  return all;
}

}  // namespace upsweep::bench
