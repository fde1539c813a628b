#include "spmv/peer.hpp"

#include <cusparse.h>

#include <memory>
#include <stdexcept>

namespace upsweep::bench {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

cusparseHandle_t handle() {
  static auto* const shared = [] {
    cusparseHandle_t created = nullptr;
    check(cusparseCreate(&created));
    check(cusparseSetStream(created, stream()));
    return created;
  }();
  return shared;
}

class Multiplier {
 public:
  Multiplier(const CsrProduct& product, cusparseSpMVAlg_t algorithm)
      : type_(product.values.type == Type::f32 ? CUDA_R_32F : CUDA_R_64F), algorithm_(algorithm) {
    check(cusparseCreateCsr(&matrix_, product.y.length, product.x.length, product.values.length,
                            product.offsets.data, product.indices.data, product.values.data,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                            type_));
    check(cusparseCreateDnVec(&x_, product.x.length, product.x.data, type_));
    check(cusparseCreateDnVec(&y_, product.y.length, product.y.data, type_));
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    buffer_ = gpu().allocate(Type::u8, bytes + 1);
    call(cusparseSpMV_preprocess, buffer_.span().data);
  }

  Multiplier(const Multiplier&) = delete;
  Multiplier& operator=(const Multiplier&) = delete;

  ~Multiplier() {
    cusparseDestroyDnVec(y_);
    cusparseDestroyDnVec(x_);
    cusparseDestroySpMat(matrix_);
  }

  void run() { call(cusparseSpMV, buffer_.span().data); }

 private:
  /// The three functions differ only in their last argument.
  template <class Function, class Last>
  void call(Function function, Last last) {
    static constexpr float kFloats[] = {1, 0};
    static constexpr double kDoubles[] = {1, 0};
    const auto factor = [&](int i) {
      return type_ == CUDA_R_32F ? static_cast<const void*>(&kFloats[i]) : &kDoubles[i];
    };
    check(function(handle(), CUSPARSE_OPERATION_NON_TRANSPOSE, factor(0), matrix_, x_, factor(1),
                   y_, type_, algorithm_, last));
  }

  cudaDataType type_;
  cusparseSpMVAlg_t algorithm_;
  cusparseSpMatDescr_t matrix_ = nullptr;
  cusparseDnVecDescr_t x_ = nullptr;
  cusparseDnVecDescr_t y_ = nullptr;
  Array buffer_;
};

}  // namespace

std::vector<Peer> cusparse_peers(const CsrProduct& product) {
  const auto runner = [&](cusparseSpMVAlg_t algorithm) {
    return [multiplier = std::make_shared<Multiplier>(product, algorithm)] { multiplier->run(); };
  };
  return {{"cuSPARSE CSR 1", runner(CUSPARSE_SPMV_CSR_ALG1)},
          {"cuSPARSE CSR 2", runner(CUSPARSE_SPMV_CSR_ALG2)}};
}

}  // namespace upsweep::bench
