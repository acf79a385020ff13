package dev.sheaf.exec.function;

import com.google.common.collect.ImmutableMap;
import java.util.List;

/// The classes that declare scalar functions, under the manual's headings and in its order.
final class FunctionFamilies {
  static final ImmutableMap<String, List<Class<?>>> BY_TOPIC =
      ImmutableMap.<String, List<Class<?>>>builder()
          .put("Mathematics", List.of(MathFunctions.class, RoundingFunctions.class))
          .put("Bits", List.of(BitFunctions.class))
          .put("Comparison", List.of(ComparisonFunctions.class))
          .put("Strings", List.of(StringFunctions.class, SubstringFunctions.class))
          .put("Patterns", List.of(PatternFunctions.class))
          .put("Encodings and hashes", List.of(EncodingFunctions.class))
          .put("Parts of dates and times", List.of(DatePartFunctions.class))
          .put("Arithmetic on dates and times", List.of(DateArithmeticFunctions.class))
          .put("Clocks and formats", List.of(ClockFunctions.class))
          .put(
              "Arrays",
              List.of(ArrayFunctions.class, ArraySearchFunctions.class, ArrayMathFunctions.class))
          .put("Maps and structs", List.of(MapFunctions.class, StructFunctions.class))
          .buildOrThrow();

  private FunctionFamilies() {}
}
