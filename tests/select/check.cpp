#include "select/check.hpp"

#include "sort/inputs.hpp"
#include "sort/oracle.hpp"
#include "support/arrays.hpp"

namespace upsweep::testing {

std::vector<std::size_t> to_indices(const Column& indices) {
  return detail::with_bits(indices.type(), [&]<class Bits>() {
    return std::vector<std::size_t>(indices.as<Bits>().begin(), indices.as<Bits>().end());
  });
}

std::vector<std::size_t> ranking(const TopKConfig& config, const Column& keys) {
  return stable_order({.key_type = config.key_type, .descending = !config.smallest}, keys);
}

void check_top_k(const TopKPlan& plan, const Column& keys, std::span<const std::size_t> ranked,
                 std::size_t offset) {
  const Device& device = plan.device();
  const TopKConfig& config = plan.config();
  SCOPED_TRACE(::testing::Message()
               << config.k << (config.smallest ? " smallest of " : " largest of ") << keys.length()
               << ' ' << name_of(keys.type()) << " at offset " << offset);
  const Guarded input(device, keys.type(), keys.length(), offset);
  const Guarded top_keys(device, keys.type(), config.k, 3 * offset);
  const Guarded indices(device, config.index_type, config.k, offset);
  device.upload(keys.view(), input);
  plan.run(input, top_keys, indices);

  const std::vector<std::size_t> expected(ranked.begin(), ranked.begin() + config.k);
  EXPECT_TRUE(same_bits(to_indices(Column(device, indices)), expected));
  EXPECT_TRUE(same_bits(Column(device, top_keys), keys.gather(expected)));
  EXPECT_TRUE(same_bits(Column(device, input), keys));
}

void check_misleading_samples(const Device& device, const detail::Sample& sample, std::size_t k) {
  for (const Type type : {Type::u8, Type::u16, Type::u32, Type::u64}) {
    for (const char* shape : {"uniform", "few distinct", "all equal"}) {
      SCOPED_TRACE(shape);
      Column keys = make_keys(shape, type, sample.length, k);
      detail::with_bits(type, [&]<class Bits>() {
        for (Bits& key : keys.as<Bits>()) key >>= 1;
        for (std::size_t i = 0; i < sample.size(); ++i) {
          keys.as<Bits>()[sample.position(i)] = static_cast<Bits>(~Bits{0});
        }
      });
      for (const bool smallest : {false, true}) {
        const TopKConfig config{.key_type = type, .k = k, .smallest = smallest};
        check_top_k(TopKPlan(device, config, sample.length), keys, ranking(config, keys), 1);
      }
    }
  }
}

}  // namespace upsweep::testing
