#include "tour/jobs.hpp"

#include <numeric>

#include "pieces/support.hpp"
#include "sort/inputs.hpp"
#include "sort/oracle.hpp"
#include "upsweep/upsweep.hpp"

namespace upsweep::testing {
namespace {

constexpr std::size_t kLength = 21'001;

/// A job that runs a plan for half of `length` elements.
template <class Plan, class Config>
Job with_plan(std::string name, const Config& config,
              const std::function<void(Stage&, const Plan&)>& run, std::size_t length = kLength) {
  return {std::move(name), [=](Stage& stage) {
            run(stage, stage.plan([&] { return Plan(stage.device(), config, length / 2); }));
          }};
}

Column terms(Type type, Op op = Op::sum) {
  return column_of(type, exact_input({type, op}, kLength, 1));
}

Column keys(Type type, std::size_t length = kLength) {
  return make_keys("uniform", type, length, 1);
}

/// Short segments, and a long one at the end.
Words offsets() {
  Words offsets = random_offsets(kLength / 4, 100, 1);
  offsets.insert(offsets.end(), {(kLength / 4) + 1500, kLength});
  return offsets;
}

Column flags() {
  Column flags = keys(Type::u8);
  for (std::uint8_t& flag : flags.as<std::uint8_t>()) flag = flag % 3 == 0 ? flag : 0;
  return flags;
}

}  // namespace

Jobs scans(Type type) {
  Jobs jobs;
  const Column marks = flags();
  const Column bounds = column_of(Type::i32, offsets());
  const Column runs = column_of(type, keys_of(type, offsets()));
  for (const Op op : kAllOps) {
    const ScanConfig config{type, op, op == Op::min, op == Op::max};
    const Column data = terms(type, op);
    jobs.push_back(with_plan<ScanPlan>(describe(config), config, [=](Stage& s, const auto& plan) {
      const ConstSpan input = s.input(data);
      plan.run(input, s.output(type, kLength));
      plan.run_by_flags(input, s.input(marks), s.output(type, kLength));
      if (op != Op::sum) return;
      plan.run_by_offsets(input, s.input(bounds), s.output(type, kLength));
      plan.run_by_key(s.input(runs), input, s.output(type, kLength));
      plan.run_rows(input, {7, 2999, 3000}, s.output(type, kLength));
    }));
  }
  if (type == Type::i64) {
    jobs.push_back(with_plan<ScanPlan>("widening", ScanConfig{type},
                                       [type, ints = keys(Type::i32)](Stage& s, const auto& plan) {
                                         plan.run(s.input(ints), s.output(type, kLength));
                                       }));
  }
  return jobs;
}

Jobs reductions(Type type) {
  Jobs jobs;
  // A GPU reduces few segments and many in different ways.
  const std::vector<Column> cuts{column_of(Type::i64, offsets()),
                                 column_of(Type::i32, {0, 9, kLength}),
                                 column_of(Type::i32, random_offsets(kLength, 4, 1))};
  const Column runs = column_of(type, keys_of(type, offsets()));
  for (const Op op : kAllOps) {
    const Column data = terms(type, op);
    jobs.push_back(with_plan<ReducePlan>(
        describe(ScanConfig{type, op}), ReduceConfig{type, op}, [=](Stage& s, const auto& plan) {
          const ConstSpan input = s.input(data);
          const std::size_t most = cuts.front().length() - 1;
          plan.run(input, s.output(type, 1));
          for (const Column& bounds : cuts) {
            plan.run_by_offsets(input, s.input(bounds), s.output(type, bounds.length() - 1));
          }
          plan.run_by_key(s.input(runs), input, s.output(type, most), s.output(type, most),
                          s.output(Type::i64, 1));
        }));
  }
  return jobs;
}

Jobs compactions(Type type) {
  const Column data = terms(type);
  const Column marks = flags();
  return {with_plan<CompactPlan>("compact", CompactConfig{type}, [=](Stage& s, const auto& plan) {
    const auto output = [&] { return s.output(type, kLength); };
    const auto count = [&] { return s.output(Type::i64, 1); };
    const ConstSpan input = s.input(data);
    const ConstSpan kept = s.input(marks);
    const std::uint64_t zero = 0;
    plan.run(input, kept, output(), count());
    plan.run_if(input, Comparison::greater, &zero, output(), count());
    plan.partition(input, kept, output(), output(), count());
    plan.unique(input, output(), count());
    plan.run_length_encode(input, output(), s.output(Type::i32, kLength), count());
    select(plan, Expr(input) + 1, Expr(kept) & 1, output(), count());
    if (type == Type::i32 || type == Type::i64) plan.run_indices(kept, output(), count());
  })};
}

Jobs sorts(Type type) {
  Jobs jobs;
  for (const std::size_t length : {std::size_t{999}, kLength}) {
    for (const std::size_t value_bytes : {0, 4, 8}) {
      const SortConfig config{type, value_bytes, value_bytes == 4};
      const Column data = keys(type, length);
      const Column values = make_values(value_bytes, length);
      const auto sort = [=](Stage& s, const SortPlan& plan) {
        if (value_bytes == 0) return plan.run(s.input(data), s.output(type, length));
        plan.run(s.input(data), s.input(values), s.output(type, length),
                 s.output(values.type(), length));
      };
      jobs.push_back(with_plan<SortPlan>(describe(config), config, sort, length));
    }
  }
  return jobs;
}

Jobs segmented_sorts(Type type) {
  Jobs jobs;
  const Column data = keys(type);
  const Column bounds = column_of(Type::i32, offsets());
  for (const std::size_t value_bytes : {0, 4}) {
    const SortConfig config{type, value_bytes};
    const Column values = make_values(value_bytes, kLength);
    jobs.push_back(with_plan<SortPlan>(describe(config), config, [=](Stage& s, const auto& plan) {
      const ConstSpan input = s.input(data);
      const Span output = s.output(type, kLength);
      if (value_bytes == 0) return plan.run_by_offsets(input, s.input(bounds), output);
      plan.run_by_offsets(input, s.input(values), s.input(bounds), output,
                          s.output(values.type(), kLength));
    }));
  }
  return jobs;
}

Jobs selections(Type type) {
  const Type index = size_of(type) == 8 ? Type::i64 : Type::i32;
  Jobs jobs{with_plan<ArgsortPlan>(
      "argsort", ArgsortConfig{type, false, index},
      [index, data = keys(type, 999)](Stage& s, const auto& plan) {
        plan.run(s.input(data), s.output(index, data.length()));
      },
      999)};
  // Directly, by a sample, and by digits, which takes long.
  std::vector<std::pair<std::size_t, std::size_t>> cases{{999, 10}, {70'001, 100}};
  if (type == Type::f32) cases.emplace_back(140'001, 131'073);
  for (const auto& [length, k] : cases) {
    jobs.push_back(with_plan<TopKPlan>(
        "top " + std::to_string(k), TopKConfig{type, k, false, index},
        [type, index, data = keys(type, length)](Stage& s, const auto& plan) {
          plan.run(s.input(data), s.output(type, plan.config().k),
                   s.output(index, plan.config().k));
        },
        length));
  }
  const Column bounds = column_of(Type::i32, offsets());
  for (const std::size_t k : {3, 9, 33}) {
    jobs.push_back(with_plan<TopKPlan>(
        "top " + std::to_string(k) + " of segments", TopKConfig{type, k, false, index},
        [=, data = keys(type)](Stage& s, const auto& plan) {
          const std::size_t length = k * (bounds.length() - 1);
          plan.run_by_offsets(s.input(data), s.input(bounds), s.output(type, length),
                              s.output(index, length));
        }));
  }
  return jobs;
}

Jobs searches(Type type) {
  const Column data = keys(type);
  const Column sorted = data.gather(stable_order({type}, data));
  const Column values = make_values(4, kLength);
  return {{"search", [=](Stage& s) {
             const ConstSpan any = s.input(data);
             const ConstSpan ascending = s.input(sorted);
             const ConstSpan tags = s.input(values);
             lower_bound(s.device(), ascending, any, s.output(Type::i32, kLength));
             upper_bound(s.device(), ascending, ascending, s.output(Type::i64, kLength));
             equal_range(s.device(), ascending, ascending, s.output(Type::i32, kLength),
                         s.output(Type::i32, kLength));
             merge(s.device(), ascending, ascending, s.output(type, 2 * kLength));
             merge(s.device(), ascending, tags, ascending, tags, s.output(type, 2 * kLength),
                   s.output(tags.type, 2 * kLength));
             argmax(s.device(), any, s.output(Type::i64, 1));
           }}};
}

Jobs long_merges(Type type) {
  Words words(1'000'000);
  std::iota(words.begin(), words.end(), 0);
  return {{"merge", [type, sorted = column_of(type, words)](Stage& s) {
             const ConstSpan input = s.input(sorted);
             merge(s.device(), input, input, s.output(type, 2 * input.length));
           }}};
}

Jobs long_sorts(Type type) {
  return {with_plan<SortPlan>("sort", SortConfig{type},
                              [type, data = keys(type, 1'700'000)](Stage& s, const auto& plan) {
                                plan.run(s.input(data), s.output(type, data.length()));
                              })};
}

Jobs expressions(Type type) {
  const Column data = terms(type);
  const Column bounds = column_of(Type::i32, offsets());
  const Column zeros = column_of(Type::i32, Words(kLength));
  const auto evaluate = [=](Stage& s) {
    const Device& device = s.device();
    const ConstSpan x = s.input(data);
    const Expr reversed = Expr(std::int64_t{kLength - 1}) - Expr::index();
    assign(device, Expr::at(x, reversed) * 2, s.output(type, kLength));
    reduce(device, Expr(x) > 0, s.output(Type::i64, 1), Op::sum);
    scatter(device, x, reversed, s.output(type, kLength));
    scatter(device, x, Expr::index() % 7, s.output(Type::i32, 7), Op::min);
    histogram(device, x, -8, 8, s.output(Type::i32, 16));
    expand(device, Expr(x) > 0, s.output(Type::i32, kLength), s.output(Type::i32, kLength),
           s.output(Type::i64, 1));
    // Every edge leads to vertex 0, so that the list has only one order.
    const Span table = s.output(Type::i64, 1);
    relax_neighbors(device, std::numeric_limits<std::int64_t>::min(),
                    Expr::index().with_length(bounds.length() - 1), s.input(bounds), s.input(zeros),
                    table, s.output(Type::i32, 1), s.output(Type::i64, 1));
    random_md5(device, 1, s.output(Type::i32, kLength));
  };
  const auto record = [=](Stage& s, const ScanPlan& plan) {
    const ConstSpan input = s.input(data);
    const Span output = s.output(type, kLength);
    const Recording recording(s.device(), [&] { plan.run(input, output); });
    s.device().fill_bytes(output, 0);
    recording.replay();
  };
  return {{"expressions", evaluate}, with_plan<ScanPlan>("recording", ScanConfig{type}, record)};
}

Jobs transfers(Type type) {
  const Column data = terms(type);
  const Column values = make_values(4, kLength);
  const auto stream = [=](Stage& s) {
    const Streaming streaming({s.device()}, {.piece_bytes = 8000 * size_of(type)});
    streaming.sort({type, 4}, s.in_place(data), s.in_place(values));
    streaming.scan({type}, s.in_place(data));
  };
  const auto share = [=](Stage& s) {
    const DeviceGroup group({s.device(), s.device().fork()}, {1, 2});
    PartitionedArray array = group.partition(data.view());
    group.sort({type}, array);
    group.scan({type, Op::max}, array);
    group.download(array, s.in_place(data));
  };
  return {with_plan<SortPlan>(
              "sort", SortConfig{type, 4},
              [=](Stage& s, const auto& plan) { plan.run(s.in_place(data), s.in_place(values)); }),
          with_plan<ScanPlan>("scan", ScanConfig{type},
                              [=](Stage& s, const auto& plan) { plan.run(s.in_place(data)); }),
          with_plan<TopKPlan>("top-k", TopKConfig{type, 9},
                              [=](Stage& s, const auto& plan) {
                                plan.run(data.view(), s.in_place(Column(Type::i32, 9)));
                              }),
          {"streaming", stream},
          {"group", share}};
}

}  // namespace upsweep::testing
