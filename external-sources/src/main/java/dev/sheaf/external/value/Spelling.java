package dev.sheaf.external.value;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import org.jspecify.annotations.Nullable;

/// A column of text, and how it is to be read.
public final class Spelling {
  final Field field;

  /// For the values that could be read in several ways.
  final Convention convention;

  /// Whether only the first rows have been seen, all of them spelt as SQL has it.
  final boolean isGuess;

  /// What the type rests on, if that was guessed too.
  final @Nullable Evidence basis;

  Spelling(Field field, Convention convention, boolean isGuess, @Nullable Evidence basis) {
    this.field = field;
    this.convention = convention;
    this.isGuess = isGuess;
    this.basis = basis;
  }

  public Field field() {
    return field;
  }

  /// Whether values of this type have local spellings.
  public static boolean mayBeLocal(DataType type) {
    return type.isNumeric()
        || type.kind() == TypeKind.DATE
        || type.kind() == TypeKind.DATETIME
        || type.kind() == TypeKind.TIMESTAMPTZ;
  }
}
