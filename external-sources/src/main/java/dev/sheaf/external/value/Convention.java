package dev.sheaf.external.value;

import java.util.List;

/// One way to read a number or a date that may be written in several.
enum Convention {
  /// 1,234.5
  POINT,
  /// 1.234,5
  COMMA,
  DMY,
  MDY,
  YMD;

  static final List<Convention> OF_NUMBERS = List.of(POINT, COMMA);
  static final List<Convention> OF_DATES = List.of(DMY, MDY, YMD);

  int bit() {
    return 1 << ordinal();
  }
}
