// Expressions, rebuilt from the nodes that Java lists, and the calls that take them.
#include <bit>
#include <cstdint>
#include <vector>

#include "entry.hpp"
#include "handles.hpp"
#include "upsweep/expand.hpp"
#include "upsweep/expr.hpp"

namespace upsweep::jni {
namespace {

/// Java's Formula.Function, which starts with Expr::Binary and Expr::Unary.
// clang-format off
enum class Function : jlong {
  first_unary = static_cast<jlong>(Expr::Binary::not_equal) + 1,
  array = first_unary + static_cast<jlong>(Expr::Unary::sqrt) + 1,
  i32, i64, f32, f64, index, where, uniform, normal, at, as, first, with_length,
};
// clang-format on

struct Node {
  Function function;
  jlong parameter;
  jlong operands[3];
};

/// What an io.upsweep.internal.NativeExpressions stands for.
class Decoded {
 public:
  Decoded(JNIEnv* env, jobject encoded) {
    const auto field = [&](const char* name, const char* type) {
      return checked(env, env->GetFieldID(env->GetObjectClass(encoded), name, type));
    };
    static auto* const words_field = field("words", "[J");
    static auto* const arrays_field = field("arrays", "[Lio/upsweep/internal/NativeSpan;");
    static auto* const first_field = field("first", "I");
    static auto* const second_field = field("second", "I");
    first_ = env->GetIntField(encoded, first_field);
    second_ = env->GetIntField(encoded, second_field);
    auto* const words = static_cast<jlongArray>(env->GetObjectField(encoded, words_field));
    auto* const arrays = static_cast<jobjectArray>(env->GetObjectField(encoded, arrays_field));

    const jsize length = env->GetArrayLength(words);
    std::vector<Node> nodes(length * sizeof(jlong) / sizeof(Node));
    env->GetLongArrayRegion(words, 0, length, reinterpret_cast<jlong*>(nodes.data()));
    built_.reserve(nodes.size());
    spans_.resize(nodes.size());
    for (const Node& node : nodes) {
      if (node.function == Function::array) {
        jobject span = env->GetObjectArrayElement(arrays, static_cast<jsize>(node.parameter));
        spans_[built_.size()] = span_of(env, span);
        env->DeleteLocalRef(span);
      }
      built_.push_back(build(node));
    }
  }

  [[nodiscard]] const Expr& first() const { return built_[first_]; }
  [[nodiscard]] const Expr& second() const { return built_[second_]; }

 private:
  [[nodiscard]] Expr build(const Node& node) const {
    const auto operand = [&](int i) -> const Expr& { return built_[node.operands[i]]; };
    const auto code = static_cast<jlong>(node.function);
    if (node.function < Function::first_unary) {
      return {static_cast<Expr::Binary>(code), operand(0), operand(1)};
    }
    // clang-format off
    switch (node.function) {
      case Function::array:       return spans_[built_.size()];
      case Function::i32:         return static_cast<std::int32_t>(node.parameter);
      case Function::i64:         return node.parameter;
      case Function::f32:         return std::bit_cast<float>(static_cast<jint>(node.parameter));
      case Function::f64:         return std::bit_cast<double>(node.parameter);
      case Function::index:       return Expr::index();
      case Function::where:       return Expr::where(operand(0), operand(1), operand(2));
      case Function::uniform:     return Expr::uniform(static_cast<Type>(node.parameter), operand(0));
      case Function::normal:      return Expr::normal(operand(0));
      case Function::at:          return Expr::at(spans_[node.operands[0]], operand(1));
      case Function::as:          return operand(0).as(static_cast<Type>(node.parameter));
      case Function::first:       return operand(0).first(spans_[node.operands[1]]);
      case Function::with_length: return operand(0).with_length(node.parameter);
      default:
        return {static_cast<Expr::Unary>(code - static_cast<jlong>(Function::first_unary)), operand(0)};
    }
    // clang-format on
  }

  std::vector<Expr> built_;
  /// Of the nodes that are arrays.
  std::vector<ConstSpan> spans_;
  jint first_;
  jint second_;
};

}  // namespace

UPSWEEP_JNI(jint, NativeExpressions, type)(JNIEnv* env, jobject self) {
  return guarded(env, [&] { return static_cast<jint>(Decoded(env, self).first().type()); });
}

UPSWEEP_JNI(void, NativeExpressions, assign)
(JNIEnv* env, jobject self, jlong device, jobject output) {
  guarded(env,
          [&] { assign(unbox<Device>(device), Decoded(env, self).first(), span_of(env, output)); });
}

UPSWEEP_JNI(void, NativeExpressions, reduce)
(JNIEnv* env, jobject self, jlong device, jobject result, jint op) {
  guarded(env, [&] {
    reduce(unbox<Device>(device), Decoded(env, self).first(), span_of(env, result),
           static_cast<Op>(op));
  });
}

UPSWEEP_JNI(void, NativeExpressions, dot)(JNIEnv* env, jobject self, jlong device, jobject result) {
  guarded(env, [&] {
    const Decoded both(env, self);
    dot(unbox<Device>(device), both.first(), both.second(), span_of(env, result));
  });
}

UPSWEEP_JNI(void, NativeExpressions, norm)
(JNIEnv* env, jobject self, jlong device, jobject result) {
  guarded(env,
          [&] { norm(unbox<Device>(device), Decoded(env, self).first(), span_of(env, result)); });
}

UPSWEEP_JNI(void, NativeExpressions, scatter)
(JNIEnv* env, jobject self, jlong device, jobject output, jint op) {
  guarded(env, [&] {
    const Decoded both(env, self);
    if (op < 0) {
      scatter(unbox<Device>(device), both.first(), both.second(), span_of(env, output));
    } else {
      scatter(unbox<Device>(device), both.first(), both.second(), span_of(env, output),
              static_cast<Op>(op));
    }
  });
}

UPSWEEP_JNI(void, NativeExpressions, histogram)
(JNIEnv* env, jobject self, jlong device, jdouble low, jdouble high, jobject counts) {
  guarded(env, [&] {
    histogram(unbox<Device>(device), Decoded(env, self).first(), low, high, span_of(env, counts));
  });
}

UPSWEEP_JNI(void, NativeExpressions, select)
(JNIEnv* env, jobject self, jlong plan, jobject output, jobject count) {
  guarded(env, [&] {
    const Decoded both(env, self);
    select(unbox<CompactPlan>(plan), both.first(), both.second(), span_of(env, output),
           span_of(env, count));
  });
}

UPSWEEP_JNI(void, NativeExpressions, relax)
(JNIEnv* env, jobject self, jlong plan, jobject table, jobject lowered, jobject count) {
  guarded(env, [&] {
    const Decoded both(env, self);
    relax(unbox<CompactPlan>(plan), both.first(), both.second(), span_of(env, table),
          span_of(env, lowered), span_of(env, count));
  });
}

UPSWEEP_JNI(void, NativeExpressions, relaxNeighbors)
(JNIEnv* env, jobject self, jlong device, jobject offsets, jobject targets, jobject table,
 jobject lowered, jobject count) {
  guarded(env, [&] {
    const Decoded both(env, self);
    relax_neighbors(unbox<Device>(device), both.first(), both.second(), span_of(env, offsets),
                    span_of(env, targets), span_of(env, table), span_of(env, lowered),
                    span_of(env, count));
  });
}

UPSWEEP_JNI(void, NativeExpressions, ranges)
(JNIEnv* env, jobject self, jlong device, jobject output, jobject total) {
  guarded(env, [&] {
    const Decoded both(env, self);
    ranges(unbox<Device>(device), both.first(), both.second(), span_of(env, output),
           span_of(env, total));
  });
}

UPSWEEP_JNI(void, NativeExpressions, expand)
(JNIEnv* env, jobject self, jlong device, jobject owners, jobject ranks, jobject total) {
  guarded(env, [&] {
    expand(unbox<Device>(device), Decoded(env, self).first(), span_of(env, owners),
           span_of(env, ranks), span_of(env, total));
  });
}

}  // namespace upsweep::jni
