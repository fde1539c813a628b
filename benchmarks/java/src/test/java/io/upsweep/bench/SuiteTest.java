package io.upsweep.bench;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SuiteTest {
  private static final String WITHOUT_CUB = "^(?!heap-sort/|heap-scan/|floor/heap scan on the GPU)";

  @ParameterizedTest
  @EnumSource
  void everyKindOfCasePassesItsCheckOnShortInput(Suite suite) {
    var kinds = Suite.kinds(suite.select(Pattern.compile(WITHOUT_CUB)));
    assertFalse(kinds.isEmpty());
    kinds.forEach(kind -> kind.setup().run(1 << 12, Contest::verify));
  }

  @Test
  void wrongResultFailsTheCheck() {
    var idle = new InPlace<>(Element.INT, keys -> {}, Map.of(Contender.jdk("sort"), Arrays::sort));
    Contest contest = idle.on(new int[] {2, 1});
    String message = assertThrows(IllegalStateException.class, contest::verify).getMessage();
    assertTrue(message.startsWith("wrong result beside JDK"), message);
  }
}
