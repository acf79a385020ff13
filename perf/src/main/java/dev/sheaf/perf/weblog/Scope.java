package dev.sheaf.perf.weblog;

import dev.sheaf.exec.type.DataType;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjLongConsumer;

/// What an attribute belongs to, and the kinds of column that it can have. Views of the same user,
/// visit or page agree on that one's attributes.
enum Scope {
  VIEW,
  VISIT,
  USER,
  PAGE,
  SITE,
  /// The few visits that an advertisement brought. The attributes of others are 0 or empty.
  CAMPAIGN,
  /// The users who have a phone or a tablet, likewise.
  HANDSET;

  private static final long ABSENT = 0;

  /// The same bits for each view in the scope, and for each column that asks for the `trait`.
  long bits(PageView view, String trait) {
    return Draws.derive(key(view), trait);
  }

  /// 1 in `share` of the cases, and otherwise 0.
  Column flag(String name, double share) {
    return number(name, DataType.TINYINT, share, _ -> 1);
  }

  /// From 1 to `count`, mostly low, in `share` of the cases.
  Column code(String name, DataType type, double share, int count) {
    return number(name, type, share, bits -> 1 + Draws.rank(bits, count, 5));
  }

  /// A duration or an amount.
  Column measure(String name, double share, int median) {
    return number(name, DataType.INT, share, bits -> Draws.longTailed(bits, median));
  }

  Column hash(String name, double share) {
    return number(name, DataType.BIGINT, share, bits -> Draws.derive(bits, 0));
  }

  /// One of `values`, mostly an early one. Columns of one `trait` choose the same position.
  Column oneOf(String name, String trait, int... values) {
    return new Column.Numbers(
        name, DataType.SMALLINT, view -> values[Draws.favourite(bits(view, trait), values.length)]);
  }

  /// One of `labels`, mostly an early one.
  Column label(String name, double share, String... labels) {
    byte[][] encoded = Text.encode(labels);
    return string(
        name, share, (text, bits) -> text.add(encoded[Draws.favourite(bits, encoded.length)]));
  }

  /// One of `count` names, each of some `words`.
  Column slug(String name, double share, int count, int words) {
    return string(
        name,
        share,
        (text, bits) -> {
          long key = Draws.derive(Draws.rank(bits, count, 4), name);
          Vocabulary.LATIN.write(text, key, words, '_');
        });
  }

  Column number(String name, DataType type, double share, LongUnaryOperator value) {
    return new Column.Numbers(
        name,
        type,
        view -> {
          long bits = bitsIfPresent(view, name, share);
          return bits == ABSENT ? 0 : value.applyAsLong(bits);
        });
  }

  Column string(String name, double share, ObjLongConsumer<Text> writer) {
    return new Column.Strings(
        name,
        (view, text) -> {
          long bits = bitsIfPresent(view, name, share);
          if (bits != ABSENT) {
            writer.accept(text, bits);
          }
        });
  }

  private long bitsIfPresent(PageView view, String trait, double share) {
    long bits = bits(view, trait);
    return covers(view) && Draws.chance(bits, share) ? bits : ABSENT;
  }

  private boolean covers(PageView view) {
    return switch (this) {
      case VIEW, VISIT, USER, PAGE, SITE -> true;
      case CAMPAIGN -> Draws.chance(view.visit(), 0.02);
      case HANDSET -> Draws.chance(view.user(), 0.12);
    };
  }

  private long key(PageView view) {
    return switch (this) {
      case VIEW -> view.id();
      case VISIT, CAMPAIGN -> view.visit();
      case USER, HANDSET -> view.user();
      case PAGE -> view.page().key();
      case SITE -> view.page().site().key();
    };
  }
}
