package dev.sheaf.planner.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;

/// What the statements of some users may together take of each node.
///
/// @param cpuShare its weight against the other groups that want the cores at the same time
/// @param memoryPercent of the node's budget
/// @param maxConcurrency how many statements run at once, while up to `maxQueueSize` wait
/// @param queryTimeoutSeconds the longest that a session's own may be, where 0 means for ever
public record WorkloadGroup(
    String name,
    int cpuShare,
    int memoryPercent,
    int maxConcurrency,
    int maxQueueSize,
    int queueTimeoutMillis,
    int queryTimeoutSeconds) {

  /// That of users who have been given no other, as it is at first.
  public static final WorkloadGroup NORMAL = named("normal");

  private static final int MOST_SHARES = 10_000;

  public static WorkloadGroup named(String name) {
    return new WorkloadGroup(name, 1024, 100, 256, 1024, 60_000, 0);
  }

  /// By the names that Doris gives them.
  public SequencedMap<String, Integer> properties() {
    SequencedMap<String, Integer> values = new LinkedHashMap<>();
    values.put("cpu_share", cpuShare);
    values.put("memory_limit", memoryPercent);
    values.put("max_concurrency", maxConcurrency);
    values.put("max_queue_size", maxQueueSize);
    values.put("queue_timeout", queueTimeoutMillis);
    values.put("query_timeout", queryTimeoutSeconds);
    return values;
  }

  public WorkloadGroup with(Map<String, String> changes) {
    Map<String, String> left = new TreeMap<>(changes);
    WorkloadGroup changed =
        new WorkloadGroup(
            name,
            take(left, "cpu_share", "", 1, MOST_SHARES),
            take(left, "memory_limit", "%", 1, 100),
            take(left, "max_concurrency", "", 1, Integer.MAX_VALUE),
            take(left, "max_queue_size", "", 0, Integer.MAX_VALUE),
            take(left, "queue_timeout", "", 0, Integer.MAX_VALUE),
            take(left, "query_timeout", "", 0, Integer.MAX_VALUE));
    if (!left.isEmpty()) {
      String unknown = left.keySet().iterator().next();
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          "A workload group has no property %s%s"
              .formatted(unknown, Names.suggest(unknown, properties().keySet())));
    }
    return changed;
  }

  private int take(Map<String, String> changes, String key, String unit, int least, int most) {
    String text = changes.remove(key);
    if (text == null) {
      return requireNonNull(properties().get(key));
    }
    Integer value =
        text.endsWith(unit)
            ? Ints.tryParse(text.substring(0, text.length() - unit.length()))
            : null;
    if (value == null || value < least || value > most) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "%s takes %d%s to %d%s, not '%s'".formatted(key, least, unit, most, unit, text));
    }
    return value;
  }
}
