package dev.sheaf.exec.function;

/// One step of a [DateFormat].
///
/// @param width the fewest digits; for a name, 3 if it is cut short; for a literal, its byte
record DateField(Kind kind, int width) {
  enum Kind {
    LITERAL,
    YEAR,
    YEAR_OF_CENTURY,
    MONTH,
    MONTH_NAME,
    DAY,
    /// Such as `2nd`.
    DAY_WITH_SUFFIX,
    DAY_OF_YEAR,
    DAY_NAME,
    /// From 0 for Sunday.
    WEEKDAY,
    ISO_WEEKDAY,
    // MySQL's modes 0 to 3.
    SUNDAY_WEEK,
    MONDAY_WEEK,
    WHOLE_SUNDAY_WEEK,
    ISO_WEEK,
    YEAR_OF_SUNDAY_WEEK,
    YEAR_OF_ISO_WEEK,
    HOUR,
    HOUR_OF_TWELVE,
    HALF_OF_DAY,
    MINUTE,
    SECOND,
    FRACTION;

    boolean isOfWeek() {
      return compareTo(SUNDAY_WEEK) >= 0 && !isOfTime();
    }

    boolean isOfTime() {
      return compareTo(HOUR) >= 0;
    }

    DateField of(int width) {
      return new DateField(this, width);
    }
  }
}
