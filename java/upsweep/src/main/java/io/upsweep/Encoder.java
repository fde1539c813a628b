package io.upsweep;

import io.upsweep.internal.NativeExpressions;
import io.upsweep.internal.NativeSpan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Lays a call's expressions out for C++, with each shared part once. */
final class Encoder {
  private static final int WORDS_PER_NODE = NativeExpressions.WORDS_PER_NODE;

  private final Call call;
  private final Map<Expr, Integer> places = new IdentityHashMap<>(8);
  private final List<NativeSpan> arrays = new ArrayList<>();
  private long[] words = new long[8 * WORDS_PER_NODE];
  private int nodes;

  private Encoder(Call call) {
    this.call = call;
  }

  static NativeExpressions encode(Call call, String name, Expr only) {
    return encode(call, name, only, name, only);
  }

  static NativeExpressions encode(
      Call call, String firstName, Expr first, String secondName, Expr second) {
    Encoder encoder = new Encoder(call);
    int firstPlace = encoder.add(firstName, Checks.notNull(firstName, first));
    int secondPlace = encoder.add(secondName, Checks.notNull(secondName, second));
    return new NativeExpressions(
        Arrays.copyOf(encoder.words, encoder.nodes * WORDS_PER_NODE),
        encoder.arrays.toArray(new NativeSpan[0]),
        firstPlace,
        secondPlace);
  }

  private int add(String name, Expr expr) {
    Integer known = places.get(expr);
    if (known != null) {
      return known;
    }
    long[] node = new long[WORDS_PER_NODE];
    if (expr instanceof Formula formula) {
      node[0] = formula.function.ordinal();
      node[1] = formula.parameter;
      for (int i = 0; i < formula.operands.size(); i++) {
        node[2 + i] = add(name, formula.operands.get(i));
      }
    } else {
      node[0] = Formula.Function.ARRAY.ordinal();
      node[1] = arrays.size();
      arrays.add(call.span(name, (DeviceArray) expr));
    }
    if (words.length == nodes * WORDS_PER_NODE) {
      words = Arrays.copyOf(words, 2 * words.length);
    }
    System.arraycopy(node, 0, words, nodes * WORDS_PER_NODE, WORDS_PER_NODE);
    places.put(expr, nodes);
    return nodes++;
  }
}
