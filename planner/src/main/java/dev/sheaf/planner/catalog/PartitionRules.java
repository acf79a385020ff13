package dev.sheaf.planner.catalog;

import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/// Reads the properties by which partitions come and go with time. Each method refuses a bad value.
public record PartitionRules(Map<String, String> properties) {
  static final String TIME_TO_LIVE = "partition_ttl";
  static final String LIVE_NUMBER = "partition_live_number";
  static final String RETENTION_COUNT = "partition.retention_count";
  static final String DYNAMIC = "dynamic_partition.";

  public static final List<String> NAMES =
      Stream.concat(
              Stream.of(TIME_TO_LIVE, LIVE_NUMBER, RETENTION_COUNT),
              Stream.of(
                      "buckets",
                      "create_history_partition",
                      "enable",
                      "end",
                      "history_partition_num",
                      "prefix",
                      "replication_allocation",
                      "replication_num",
                      "start",
                      "start_day_of_month",
                      "start_day_of_week",
                      "time_unit",
                      "time_zone")
                  .map(DYNAMIC::concat))
          .toList();

  boolean isDynamic() {
    return properties.keySet().stream().anyMatch(key -> key.startsWith(DYNAMIC))
        && flag(DYNAMIC + "enable", true);
  }

  boolean flag(String key, boolean ifAbsent) {
    return read(key, "true or false", PartitionRules::parseFlag).orElse(ifAbsent);
  }

  Optional<Integer> number(String key, int least, int most) {
    return read(
        key,
        "a whole number from %d to %d".formatted(least, most),
        text -> Optional.ofNullable(Ints.tryParse(text)).filter(n -> n >= least && n <= most));
  }

  Optional<TimeSpan> timeToLive() {
    return read(TIME_TO_LIVE, "a length of time, such as '7 DAY'", TimeSpan::parse)
        .filter(span -> span.count() > 0);
  }

  Period unit() {
    List<Period> units = List.of(Period.HOUR, Period.DAY, Period.WEEK, Period.MONTH, Period.YEAR);
    String key = DYNAMIC + "time_unit";
    return read(
            key,
            "HOUR, DAY, WEEK, MONTH or YEAR",
            text -> Period.named(text).filter(units::contains))
        .orElseThrow(() -> missing(key));
  }

  ZoneId zone() {
    return read(DYNAMIC + "time_zone", "a zone such as 'Europe/Paris'", PartitionRules::parseZone)
        .orElse(ZoneOffset.UTC);
  }

  static SheafException missing(String key) {
    return new SheafException(ErrorCode.INVALID_STATEMENT, "Dynamic partitions need " + key);
  }

  public static Optional<Boolean> parseFlag(String text) {
    return Optional.of(Names.key(text))
        .filter(Set.of("true", "false")::contains)
        .map("true"::equals);
  }

  private static Optional<ZoneId> parseZone(String text) {
    try {
      return Optional.of(ZoneId.of(text));
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }

  private <T> Optional<T> read(String key, String wanted, Function<String, Optional<T>> parser) {
    return Optional.ofNullable(properties.get(key))
        .map(
            text ->
                parser
                    .apply(text.strip())
                    .orElseThrow(
                        () ->
                            new SheafException(
                                ErrorCode.INVALID_VALUE,
                                "%s takes %s, not '%s'".formatted(key, wanted, text))));
  }
}
