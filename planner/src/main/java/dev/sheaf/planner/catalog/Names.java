package dev.sheaf.planner.catalog;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/// The names of databases, tables, columns and the like.
public final class Names {
  public static final int MAX_LENGTH = 256;

  private Names() {}

  /// What two spellings of one name have in common.
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static boolean same(String left, String right) {
    return key(left).equals(key(right));
  }

  /// The end of a message about an unknown name: the nearest known one, if any is near.
  public static String suggest(String name, Collection<String> known) {
    String wanted = key(name);
    return known.stream()
        .filter(_ -> name.length() <= MAX_LENGTH)
        .min(Comparator.comparingInt(candidate -> distance(wanted, key(candidate))))
        .filter(nearest -> distance(wanted, key(nearest)) <= (name.length() + 1) / 2)
        .map(nearest -> "; did you mean " + nearest + "?")
        .orElse("");
  }

  /// The fewest characters to add, drop or change to make one word the other.
  private static int distance(String from, String to) {
    int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
    for (int row = 0; row < from.length(); row++) {
      int diagonal = costs[0]++;
      for (int column = 0; column < to.length(); column++) {
        int changed = diagonal + (from.charAt(row) == to.charAt(column) ? 0 : 1);
        diagonal = costs[column + 1];
        costs[column + 1] = Math.min(changed, Math.min(diagonal, costs[column]) + 1);
      }
    }
    return costs[to.length()];
  }

  /// The name as SQL that means it whatever it contains.
  public static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
