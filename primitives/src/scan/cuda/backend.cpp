#include "scan/backend.hpp"

#include "compact/backend.hpp"
#include "reduce/backend.hpp"

namespace upsweep::detail {

std::unique_ptr<ScanBackend> ScanBackend::cuda(CudaQueue&, const ScanConfig&) {
  throw Error("scan: has no GPU kernel yet");
}
std::unique_ptr<ReduceBackend> ReduceBackend::cuda(CudaQueue&, const ReduceConfig&) {
  throw Error("reduce: has no GPU kernel yet");
}
std::unique_ptr<CompactBackend> CompactBackend::cuda(CudaQueue&, const CompactConfig&) {
  throw Error("compact: has no GPU kernel yet");
}

}  // namespace upsweep::detail
