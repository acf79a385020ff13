package dev.sheaf.external.value;

import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueParser;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.external.file.Misjudged;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.external.file.VectorWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Parses a column's numbers, booleans, dates and times, however they are spelt. Used by one
/// thread.
final class ScalarParser {
  private final Spelling spelling;
  private final DataType type;
  private final ReadOptions options;
  private final ValueParser parser;
  private final Readings readings;

  ScalarParser(Spelling spelling, ReadOptions options) {
    this.spelling = spelling;
    this.type = spelling.field.type();
    this.options = options;
    this.parser = new ValueParser(options.zone());
    this.readings = new Readings(options);
  }

  boolean mayHaveDecimalCommas() {
    return type.isNumeric()
        && (spelling.convention == Convention.COMMA || Objects.equals(options.decimalMark(), ','));
  }

  boolean isMissing(byte[] bytes, int start, int length) {
    Word word = Word.of(bytes, start, length);
    return word == Word.MISSING || (word == Word.NAN && !type.isFloatingPoint());
  }

  /// Adds the value, or else returns what is wrong with it.
  @Nullable String add(byte[] bytes, int start, int length, VectorWriter writer) {
    if (!type.isNumeric() || !mayHaveDecimalCommas() || Word.of(bytes, start, length) != null) {
      if (parser.parse(bytes, start, start + length, type)) {
        return addParsed(bytes, start, start + length, writer);
      }
    }
    Word word = type.kind() == TypeKind.BOOLEAN ? Word.of(bytes, start, length) : null;
    if (word != null && word.truth() >= 0) {
      writer.add(word.truth());
      return null;
    }
    if (Spelling.mayBeLocal(type) && readings.find(bytes, start, length, !type.isNumeric())) {
      if (spelling.isGuess
          && !mayHaveDecimalCommas()
          && !parser.parse(
              bytes, start, start + length, type.isNumeric() ? DataType.DOUBLE : type)) {
        throw new Misjudged();
      }
      TextBuilder plain = readings.under(spelling.convention);
      if (parser.parse(plain.bytes(), 0, plain.length(), type)) {
        return addParsed(plain.bytes(), 0, plain.length(), writer);
      }
    }
    return "is not a value of type " + type;
  }

  private @Nullable String addParsed(byte[] bytes, int from, int to, VectorWriter writer) {
    if (type.isFloatingPoint()) {
      writer.add(Double.doubleToRawLongBits(parser.real()));
      return null;
    }
    long high = parser.integer().high();
    long low = parser.integer().low();
    if (type.isDecimal() && !options.roundsDecimals() && !parser.isExact(bytes, from, to, type)) {
      return "has more decimal places than %s holds; widen the column, or set round_decimals"
          .formatted(type);
    }
    if (type.kind() == TypeKind.DATE
        && parser.parse(bytes, from, to, DataType.DATETIME)
        && Dates.timeOfDay(parser.integer().low()) != 0) {
      return "has a time of day, which a DATE does not hold";
    }
    writer.add(high, low);
    return null;
  }
}
