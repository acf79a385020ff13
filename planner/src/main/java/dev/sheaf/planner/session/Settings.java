package dev.sheaf.planner.session;

import com.google.common.collect.Sets;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.WorkloadGroup;
import java.time.ZoneId;
import java.util.Set;

/// What SET has chosen for a session.
///
/// @param ansiQuotes whether double quotes make a name rather than a string
/// @param maxThreads the most threads that a statement may use, where 0 means all
/// @param queryMemLimit the bytes past which a statement spills, where 0 leaves that to the node
/// @param timeoutSeconds how long a statement may run, where 0 means for ever
/// @param maxRecursionDepth the most rounds of a recursive query
/// @param partialUpdates whether a write to a Unique table keeps the columns that it leaves out
/// @param cachesResults whether queries use the SQL cache
/// @param keepsProfiles whether every statement keeps its profile
/// @param slowMillis the time from which one does so in any case
/// @param joinDistribution what a cluster's joins use where they can
/// @param distributionThreshold the rows from which a cluster's nodes share a scan
/// @param shortcuts if false, every pruning step, rewrite and SIMD is off, whatever its own switch
/// @param switchedOff the names of the shortcuts' own switches that are off
/// @param group that of the session's user, which is filled in as each statement begins
public record Settings(
    ZoneId timeZone,
    boolean ansiQuotes,
    int maxThreads,
    long queryMemLimit,
    long timeoutSeconds,
    long maxRecursionDepth,
    boolean partialUpdates,
    boolean cachesResults,
    boolean keepsProfiles,
    long slowMillis,
    JoinDistribution joinDistribution,
    long distributionThreshold,
    boolean shortcuts,
    Set<String> switchedOff,
    WorkloadGroup group) {

  public static final Settings DEFAULT =
      new Settings(
          ZoneId.of("UTC"),
          true,
          0,
          0,
          0,
          1_000_000,
          false,
          false,
          false,
          1000,
          JoinDistribution.AUTO,
          500_000,
          true,
          Set.of(),
          WorkloadGroup.NORMAL);

  static final String SIMD = "enable_simd";
  static final String DATA_CACHE = "enable_scan_datacache";

  private static final Set<PruningStep> ALL_STEPS = Set.of(PruningStep.values());

  public Settings in(WorkloadGroup other) {
    return new Settings(
        timeZone,
        ansiQuotes,
        maxThreads,
        queryMemLimit,
        timeoutSeconds,
        maxRecursionDepth,
        partialUpdates,
        cachesResults,
        keepsProfiles,
        slowMillis,
        joinDistribution,
        distributionThreshold,
        shortcuts,
        switchedOff,
        other);
  }

  public boolean isOn(Rewrite rewrite) {
    return shortcuts && (switchedOff.isEmpty() || !switchedOff.contains(switchName(rewrite)));
  }

  public boolean isOn(PruningStep step) {
    return shortcuts && (switchedOff.isEmpty() || !switchedOff.contains(switchName(step)));
  }

  public Set<PruningStep> pruningSteps() {
    return shortcuts && switchedOff.isEmpty()
        ? ALL_STEPS
        : Set.copyOf(Sets.filter(ALL_STEPS, this::isOn));
  }

  public boolean usesDataCache() {
    return shortcuts && !switchedOff.contains(DATA_CACHE);
  }

  public Kernels kernels() {
    return shortcuts && !switchedOff.contains(SIMD) ? Kernels.BEST : Kernels.PLAIN;
  }

  static String switchName(Rewrite rewrite) {
    return "enable_" + Names.key(rewrite.name());
  }

  static String switchName(PruningStep step) {
    return "enable_pruning_by_" + Names.key(step.name());
  }
}
