package dev.sheaf.external.value;

import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.external.file.ReadOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/// The conventions under which one value is a number, or is a date. Used by one thread.
final class Readings {
  private final Respeller respeller;
  private final List<Convention> ofNumbers;
  private final List<Convention> ofDates;
  private final TextBuilder first = new TextBuilder();
  private int viable;
  private boolean differ;
  private boolean hasDoubtfulYear;

  Readings(ReadOptions options) {
    this.respeller = new Respeller(options.firstYear());
    Character mark = options.decimalMark();
    String order = options.dateOrder();
    this.ofNumbers =
        mark == null
            ? Convention.OF_NUMBERS
            : List.of(mark == '.' ? Convention.POINT : Convention.COMMA);
    this.ofDates =
        order == null
            ? Convention.OF_DATES
            : List.of(Convention.valueOf(order.toUpperCase(Locale.ROOT)));
  }

  /// Whether the value is a number or a date under any convention that the options allow.
  boolean find(byte[] bytes, int start, int length, boolean asDate) {
    viable = 0;
    differ = false;
    if (respeller.take(bytes, start, length)) {
      List<Convention> conventions = asDate ? ofDates : ofNumbers;
      boolean onlyCustomary = asDate && conventions.size() > 1;
      tryEach(conventions, onlyCustomary);
      if (viable == 0 && onlyCustomary) {
        tryEach(conventions, false);
      }
    }
    return viable != 0;
  }

  /// A bit for each [Convention].
  int viable() {
    return viable;
  }

  /// Whether it matters which is taken.
  boolean differ() {
    return differ;
  }

  boolean hasDoubtfulYear() {
    return hasDoubtfulYear;
  }

  /// The value as SQL reads it: under the preferred convention, if that matters and is viable.
  TextBuilder under(Convention preferred) {
    return differ && (viable & preferred.bit()) != 0 && respeller.rewrite(preferred)
        ? respeller.result()
        : first;
  }

  private void tryEach(List<Convention> conventions, boolean onlyCustomary) {
    for (int i = 0; i < conventions.size(); i++) {
      Convention convention = conventions.get(i);
      if (respeller.rewrite(convention) && (!onlyCustomary || respeller.wasCustomary())) {
        TextBuilder result = respeller.result();
        if (viable == 0) {
          first.clear().append(result.bytes(), 0, result.length());
          hasDoubtfulYear = Convention.OF_DATES.contains(convention) && respeller.hadDoubtfulYear();
        }
        differ |=
            !Arrays.equals(first.bytes(), 0, first.length(), result.bytes(), 0, result.length());
        viable |= convention.bit();
      }
    }
  }
}
