// The whole plan API.
#pragma once

#include "upsweep/argsort.hpp"
#include "upsweep/compact.hpp"
#include "upsweep/device.hpp"
#include "upsweep/errors.hpp"
#include "upsweep/kernel.hpp"
#include "upsweep/pinned_array.hpp"
#include "upsweep/random.hpp"
#include "upsweep/recording.hpp"
#include "upsweep/reduce.hpp"
#include "upsweep/scan.hpp"
#include "upsweep/sort.hpp"
#include "upsweep/sparse_matrix.hpp"
#include "upsweep/top_k.hpp"
