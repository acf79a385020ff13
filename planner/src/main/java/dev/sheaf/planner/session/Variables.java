package dev.sheaf.planner.session;

import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.planner.catalog.Names;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// [Settings] by the names and texts that SET and SHOW VARIABLES use.
public final class Variables {
  /// The peers' variables that only tune those engines.
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "batch_size",
          "chunk_size",
          "enable_nereids_planner",
          "enable_pipeline_engine",
          "enable_query_cache",
          "enable_spill",
          "net_read_timeout",
          "net_write_timeout",
          "parallel_fragment_exec_instance_num",
          "parallel_pipeline_task_num",
          "partial_update_mode",
          "pipeline_dop",
          "wait_timeout");

  /// Modes that ask for what Sheaf always does.
  private static final Set<String> PERMANENT_MODES =
      Set.of("ONLY_FULL_GROUP_BY", "PIPES_AS_CONCAT", "STRICT_ALL_TABLES", "STRICT_TRANS_TABLES");

  private static final String ANSI_QUOTES = "ANSI_QUOTES";

  public static final String PARTIAL_UPDATES = "enable_unique_key_partial_update";

  private static final String SQL_CACHE = "enable_sql_cache";

  public static final String PROFILES = "enable_profile";
  private static final String SLOW = "big_query_profile_threshold";
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9})(ms|s|m)");

  private Variables() {}

  /// Every variable that has an effect, in order of name.
  public static Map<String, String> of(Settings settings) {
    Map<String, String> values = new TreeMap<>();
    values.put("autocommit", "true");
    values.put("character_set_client", "utf8");
    values.put("distribution_threshold", String.valueOf(settings.distributionThreshold()));
    values.put("join_distribution", Names.key(settings.joinDistribution().name()));
    values.put("enable_shortcuts", String.valueOf(settings.shortcuts()));
    values.put(PARTIAL_UPDATES, String.valueOf(settings.partialUpdates()));
    values.put(SQL_CACHE, String.valueOf(settings.cachesResults()));
    values.put(PROFILES, String.valueOf(settings.keepsProfiles()));
    values.put(SLOW, settings.slowMillis() + "ms");
    values.put("max_threads", String.valueOf(settings.maxThreads()));
    values.put("query_mem_limit", String.valueOf(settings.queryMemLimit()));
    values.put("query_timeout", String.valueOf(settings.timeoutSeconds()));
    values.put("recursive_cte_max_depth", String.valueOf(settings.maxRecursionDepth()));
    values.put("sql_mode", settings.ansiQuotes() ? ANSI_QUOTES : "");
    values.put("time_zone", settings.timeZone().getId());
    Stream.of(
            Stream.of(Settings.SIMD, Settings.DATA_CACHE),
            Arrays.stream(Rewrite.values()).map(Settings::switchName),
            Arrays.stream(PruningStep.values()).map(Settings::switchName))
        .flatMap(names -> names)
        .forEach(name -> values.put(name, String.valueOf(!settings.switchedOff().contains(name))));
    return values;
  }

  public static boolean hasNoEffect(String name) {
    return WITHOUT_EFFECT.contains(Names.key(name));
  }

  public static String get(Settings settings, String name) {
    Map<String, String> values = of(settings);
    String value = values.get(ownName(name));
    if (value == null) {
      throw new SheafException(
          ErrorCode.NOT_FOUND,
          "There is no variable " + name + Names.suggest(name, values.keySet()));
    }
    return value;
  }

  /// The settings with one variable changed, where a null `given` restores its default.
  public static Settings set(Settings old, String variable, @Nullable String given) {
    String name = ownName(variable);
    if (hasNoEffect(name)) {
      return old;
    }
    String initial = get(Settings.DEFAULT, variable);
    String value = given == null ? initial : given;
    ZoneId zone = old.timeZone();
    boolean ansiQuotes = old.ansiQuotes();
    int threads = old.maxThreads();
    long memory = old.queryMemLimit();
    long timeout = old.timeoutSeconds();
    long rounds = old.maxRecursionDepth();
    boolean partialUpdates = old.partialUpdates();
    boolean caches = old.cachesResults();
    boolean profiles = old.keepsProfiles();
    long slow = old.slowMillis();
    JoinDistribution joins = old.joinDistribution();
    long threshold = old.distributionThreshold();
    boolean shortcuts = old.shortcuts();
    Set<String> switchedOff = new HashSet<>(old.switchedOff());
    switch (name) {
      case "autocommit" -> require(flag(name, value), "Each statement is a transaction");
      case "character_set_client" ->
          require(value.matches("(?i)utf8(mb4)?"), "Text is always UTF-8");
      case "distribution_threshold" -> threshold = count(name, value, 0, "a number of rows");
      case "join_distribution" -> joins = joinDistribution(name, value);
      case "enable_shortcuts" -> shortcuts = flag(name, value);
      case PARTIAL_UPDATES -> partialUpdates = flag(name, value);
      case SQL_CACHE -> caches = flag(name, value);
      case PROFILES -> profiles = flag(name, value);
      case SLOW -> slow = millis(name, value);
      case "max_threads" -> threads = threads(value);
      case "query_mem_limit" ->
          memory = count(name, value, 0, "a number of bytes, or 0 for no limit");
      case "query_timeout" ->
          timeout = count(name, value, 0, "a number of seconds, or 0 for no limit");
      case "recursive_cte_max_depth" -> rounds = count(name, value, 1, "a number of rounds");
      case "sql_mode" -> ansiQuotes = hasAnsiQuotes(value);
      case "time_zone" -> zone = zone(value);
      default -> {
        switchedOff.remove(name);
        if (!flag(name, value)) {
          switchedOff.add(name);
        }
      }
    }
    return new Settings(
        zone,
        ansiQuotes,
        threads,
        memory,
        timeout,
        rounds,
        partialUpdates,
        caches,
        profiles,
        slow,
        joins,
        threshold,
        shortcuts,
        Set.copyOf(switchedOff),
        old.group());
  }

  private static String ownName(String variable) {
    return Names.same(variable, "exec_mem_limit") ? "query_mem_limit" : Names.key(variable);
  }

  private static long count(String name, String value, long least, String wanted) {
    Long count = Longs.tryParse(value);
    if (count == null || count < least) {
      throw invalid(name, value, wanted);
    }
    return count;
  }

  private static long millis(String name, String value) {
    Matcher parts = DURATION.matcher(Names.key(value));
    if (!parts.matches()) {
      throw invalid(name, value, "a time such as '500ms', '10s' or '2m'");
    }
    return Long.parseLong(parts.group(1))
        * switch (parts.group(2)) {
          case "m" -> 60_000;
          case "s" -> 1000;
          default -> 1;
        };
  }

  private static void require(boolean holds, String fact) {
    if (!holds) {
      throw new SheafException(ErrorCode.NOT_SUPPORTED, fact + ", and no setting changes that");
    }
  }

  private static boolean flag(String name, String value) {
    return switch (Names.key(value)) {
      case "true", "on", "1" -> true;
      case "false", "off", "0" -> false;
      default -> throw invalid(name, value, "true or false");
    };
  }

  private static JoinDistribution joinDistribution(String name, String value) {
    return Enums.getIfPresent(JoinDistribution.class, value.toUpperCase(Locale.ROOT))
        .toJavaUtil()
        .orElseThrow(
            () -> invalid(name, value, "auto, colocated, broadcast, bucket_shuffle or shuffle"));
  }

  private static int threads(String value) {
    Integer count = Ints.tryParse(value);
    if (count == null || count < 0) {
      throw invalid("max_threads", value, "a number of threads, or 0 for all");
    }
    return count;
  }

  private static boolean hasAnsiQuotes(String value) {
    List<String> modes =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToList(value.toUpperCase(Locale.ROOT));
    for (String mode : modes) {
      if (!mode.equals(ANSI_QUOTES) && !PERMANENT_MODES.contains(mode)) {
        throw new SheafException(
            ErrorCode.NOT_SUPPORTED,
            "Sheaf has no sql_mode " + mode + Names.suggest(mode, List.of(ANSI_QUOTES)));
      }
    }
    return modes.contains(ANSI_QUOTES);
  }

  private static ZoneId zone(String value) {
    try {
      return ZoneId.of(value);
    } catch (DateTimeException _) {
      throw invalid("time_zone", value, "a zone such as 'Europe/Paris' or '+08:00'");
    }
  }

  private static SheafException invalid(String name, String value, String wanted) {
    return new SheafException(
        ErrorCode.INVALID_VALUE, "%s takes %s, not '%s'".formatted(name, wanted, value));
  }
}
