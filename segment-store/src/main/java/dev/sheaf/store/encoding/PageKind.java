package dev.sheaf.store.encoding;

/// How a page's values are made of [IntegerStream]s. The ordinal is the tag on disk.
public enum PageKind {
  INTEGERS,
  /// Codes into the column's dictionary.
  CODES,
  /// The low and the high halves of 128-bit integers.
  WIDE_INTEGERS,
  /// The bits of doubles.
  REALS,
  /// Doubles as integers over a power of ten, and the bits by which that is off, if any.
  DECIMAL_REALS,
  /// Offsets and bytes.
  STRINGS,
  /// Offsets and the codes of a [SymbolTable].
  SYMBOL_STRINGS
}
