package dev.sheaf.exec.function;

import com.google.common.collect.ImmutableMap;
import java.util.List;

/// The classes that declare scalar functions, under the manual's headings and in its order.
final class FunctionFamilies {
  static final ImmutableMap<String, List<Class<?>>> BY_TOPIC =
      ImmutableMap.<String, List<Class<?>>>builder()
          .put(
              "Mathematics",
              List.of(MathFunctions.class, TrigonometricFunctions.class, RoundingFunctions.class))
          .put("Bits", List.of(BitFunctions.class))
          .put("Comparison", List.of(ComparisonFunctions.class, ChoiceFunctions.class))
          .put(
              "Strings",
              List.of(
                  StringFunctions.class,
                  SubstringFunctions.class,
                  SearchFunctions.class,
                  LetterFunctions.class,
                  SimilarityFunctions.class,
                  NumberTextFunctions.class,
                  SplitFunctions.class))
          .put("Patterns", List.of(PatternFunctions.class, RegexFunctions.class))
          .put("Encodings", List.of(EncodingFunctions.class))
          .put(
              "Hashes, ciphers and identifiers",
              List.of(HashFunctions.class, CryptographicFunctions.class))
          .put("URLs and IP addresses", List.of(UrlFunctions.class, AddressFunctions.class))
          .put("JSON", List.of(JsonFunctions.class, JsonQueryFunctions.class))
          .put(
              "Parts of dates and times", List.of(DatePartFunctions.class, CalendarFunctions.class))
          .put(
              "Arithmetic on dates and times",
              List.of(
                  DateArithmeticFunctions.class,
                  DateDifferenceFunctions.class,
                  DateSliceFunctions.class))
          .put(
              "Clocks, zones and formats",
              List.of(ClockFunctions.class, UnixTimeFunctions.class, DateTextFunctions.class))
          .put(
              "Arrays",
              List.of(
                  ArrayAssemblyFunctions.class,
                  ArraySliceFunctions.class,
                  ArraySearchFunctions.class,
                  ArraySetFunctions.class,
                  ArrayFunctions.class,
                  ArrayMathFunctions.class,
                  VectorDistanceFunctions.class))
          .put("Maps and structs", List.of(MapFunctions.class, StructFunctions.class))
          .put("HLL sketches", List.of(HllFunctions.class))
          .put("Bitmaps", List.of(BitmapConversionFunctions.class, BitmapFunctions.class))
          .buildOrThrow();

  private FunctionFamilies() {}
}
