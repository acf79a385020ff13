package dev.sheaf.planner.catalog;

import static dev.sheaf.planner.catalog.PartitionRules.DYNAMIC;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.PartitionKeys.Between;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// The partitions that a table's [PartitionRules] call for, and those that have expired, at one
/// moment. Making one refuses rules that make no sense.
public final class PartitionSchedule {
  private static final int MOST_UNITS = Partitions.MAX_COUNT / 2;

  private final TableDefinition table;
  private final PartitionRules rules;
  private final LocalDateTime now;
  private final List<PartitionDefinition> wanted = new ArrayList<>();
  private final int liveNumber;

  /// A partition that ends by this has expired; NULL if none does by age.
  private Value horizon = Value.NULL;

  public PartitionSchedule(TableDefinition table, Instant instant) {
    this.table = table;
    this.rules = new PartitionRules(table.options().partitionRules());
    this.liveNumber =
        rules
            .number(PartitionRules.LIVE_NUMBER, -1, Integer.MAX_VALUE)
            .or(() -> rules.number(PartitionRules.RETENTION_COUNT, -1, Integer.MAX_VALUE))
            .orElse(0);
    Optional<TimeSpan> timeToLive = rules.timeToLive();
    if (liveNumber > 0 || timeToLive.isPresent() || rules.isDynamic()) {
      requireTimeRanges();
    }
    this.now = LocalDateTime.ofInstant(instant, rules.zone());
    timeToLive.ifPresent(span -> expireBy(span.unit().add(now, -span.count())));
    if (rules.isDynamic()) {
      planDynamic();
    }
  }

  /// Those that are called for, and that none of the existing ones is in the way of.
  public List<PartitionDefinition> missingFrom(Partitions existing) {
    return wanted.stream().filter(each -> existing.clashWith(each).isEmpty()).toList();
  }

  public List<Partition> expiredOf(Partitions existing) {
    if (liveNumber <= 0 && horizon.isNull()) {
      return List.of();
    }
    List<Partition> expired = new ArrayList<>();
    int begun = 0;
    for (Partition partition : existing.list().reversed()) {
      Between keys = (Between) partition.keys();
      boolean holdsOnlyNull = keys.lower().isEmpty() && table.partitioning().isAutomatic();
      if (holdsOnlyNull) {
        continue;
      }
      begun +=
          keys.lower().isEmpty() || keys.lower().getFirst().compareTo(valueOf(now)) <= 0 ? 1 : 0;
      boolean isOld = !keys.upper().isEmpty() && keys.upper().getFirst().compareTo(horizon) <= 0;
      if (isOld || (liveNumber > 0 && begun > liveNumber)) {
        expired.add(partition);
      }
    }
    return expired;
  }

  private void planDynamic() {
    Period unit = rules.unit();
    if (unit.isShorterThanDay() && type().kind() == TypeKind.DATE) {
      throw new SheafException(ErrorCode.INVALID_STATEMENT, "A DATE cannot be partitioned by HOUR");
    }
    LocalDateTime current = startOfCurrent(unit);
    // The peers write no start as the least integer.
    Optional<Integer> start =
        rules.number(DYNAMIC + "start", Integer.MIN_VALUE, -1).filter(n -> n >= -Period.MAX_COUNT);
    start.ifPresent(units -> expireBy(unit.add(current, units)));
    if (table.partitioning().isAutomatic()) {
      return;
    }
    int history = rules.number(DYNAMIC + "history_partition_num", -1, MOST_UNITS).orElse(0);
    if (history <= 0) {
      history = rules.flag(DYNAMIC + "create_history_partition", false) ? MOST_UNITS : 0;
      if (history > 0 && start.isEmpty()) {
        throw PartitionRules.missing(DYNAMIC + "start to create those of the past");
      }
    }
    int end =
        rules
            .number(DYNAMIC + "end", 0, MOST_UNITS - 1)
            .orElseThrow(() -> PartitionRules.missing(DYNAMIC + "end"));
    int buckets = rules.number(DYNAMIC + "buckets", 1, Distribution.MAX_BUCKETS).orElse(0);
    String prefix = rules.properties().getOrDefault(DYNAMIC + "prefix", "p");
    for (int offset = Math.max(-history, start.orElse(-history)); offset <= end; offset++) {
      LocalDateTime from = unit.add(current, offset);
      Value lower = valueOf(from);
      Value upper = valueOf(unit.add(current, offset + 1));
      if (!upper.isNull() && lower.compareTo(upper) < 0) {
        PartitionKeys keys = new Between(List.of(lower), List.of(upper));
        wanted.add(new PartitionDefinition(prefix + label(unit, from), keys, buckets));
      }
    }
    wanted.removeIf(each -> ((Between) each.keys()).upper().getFirst().compareTo(horizon) <= 0);
  }

  private LocalDateTime startOfCurrent(Period unit) {
    LocalDateTime today = now.truncatedTo(ChronoUnit.DAYS);
    int dayOfMonth = rules.number(DYNAMIC + "start_day_of_month", 1, 28).orElse(1);
    return switch (unit) {
      case WEEK -> today.with(TemporalAdjusters.previousOrSame(firstDayOfWeek()));
      case MONTH ->
          today.withDayOfMonth(dayOfMonth).minusMonths(today.getDayOfMonth() < dayOfMonth ? 1 : 0);
      case YEAR -> today.withDayOfYear(1);
      case HOUR -> now.truncatedTo(ChronoUnit.HOURS);
      default -> today;
    };
  }

  private DayOfWeek firstDayOfWeek() {
    return DayOfWeek.of(rules.number(DYNAMIC + "start_day_of_week", 1, 7).orElse(1));
  }

  private String label(Period unit, LocalDateTime start) {
    if (unit != Period.WEEK) {
      return unit.label(start);
    }
    int week = start.get(WeekFields.of(firstDayOfWeek(), 1).weekOfYear());
    return String.format(Locale.ROOT, "%d_%02d", start.getYear(), week);
  }

  private void expireBy(LocalDateTime time) {
    Value end = valueOf(time);
    horizon = end.compareTo(horizon) > 0 ? end : horizon;
  }

  private Value valueOf(LocalDateTime local) {
    boolean isInstant = type().kind() == TypeKind.TIMESTAMPTZ;
    return Period.toValue(
        isInstant
            ? LocalDateTime.ofInstant(local.atZone(rules.zone()).toInstant(), ZoneOffset.UTC)
            : local,
        type());
  }

  private DataType type() {
    return table.column(table.partitioning().columnIds().getFirst()).type();
  }

  private void requireTimeRanges() {
    PartitionScheme scheme = table.partitioning();
    if (!(scheme instanceof PartitionScheme.ByRange || scheme instanceof PartitionScheme.ByTime)
        || scheme.columnIds().size() != 1
        || !Period.isDateOrTimestamp(type())) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "Partitions come and go with time only if they are ranges of one date or timestamp");
    }
  }
}
