package dev.sheaf.planner.catalog;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A length of time as a property gives it, such as `7 DAY`.
public record TimeSpan(int count, Period unit) {
  private static final Pattern FORM = Pattern.compile("(\\d{1,6})\\s*([a-zA-Z]+?)[sS]?");

  public static Optional<TimeSpan> parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    return parts.matches()
        ? Period.named(parts.group(2))
            .map(unit -> new TimeSpan(Integer.parseInt(parts.group(1)), unit))
        : Optional.empty();
  }

  /// In the largest unit up to a day that divides it.
  public static String format(Duration length) {
    for (Period unit : List.of(Period.DAY, Period.HOUR, Period.MINUTE)) {
      if (length.toSeconds() % unit.length().toSeconds() == 0) {
        return length.dividedBy(unit.length()) + " " + unit;
      }
    }
    return length.toSeconds() + " " + Period.SECOND;
  }

  /// Months and years have their average length.
  public Duration length() {
    return unit.length().multipliedBy(count);
  }
}
