package dev.sheaf.external.lake;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.external.slice.Slice;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.external.storage.Blob;
import dev.sheaf.planner.catalog.SourceTable;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// Finds the files, row groups and pages that a scan cannot skip, once its joins' filters are
/// settled.
final class Pruning {
  private final List<TableColumn> columns;
  private final Set<PruningStep> steps;
  private final List<ColumnFilter> filters;
  private final Profile profile;

  Pruning(List<TableColumn> columns, SourceTable.Demand demand, Profile profile) {
    this.columns = columns;
    this.steps = demand.steps();
    this.profile = profile;
    this.filters =
        Stream.concat(
                demand.filters().stream(),
                demand.runtimeFilters().stream()
                    .filter(_ -> steps.contains(PruningStep.RUNTIME_FILTERS))
                    .map(RuntimeFilter::asItStands))
            .toList();
  }

  List<DataFile> kept(List<DataFile> files) {
    List<DataFile> kept =
        files.stream()
            .filter(
                file -> !steps.contains(PruningStep.PARTITIONS) || file.mayPass(columns, filters))
            .toList();
    profile.count("files read", kept.size());
    profile.count("files skipped", files.size() - kept.size());
    return kept;
  }

  /// @param stored the slice's columns
  boolean keeps(Slice slice, List<TableColumn> stored) {
    boolean isKept =
        slice.rows() > 0
            && (!steps.contains(PruningStep.SEGMENT_ZONE_MAPS)
                || filters.stream()
                    .allMatch(
                        each -> {
                          int at = stored.indexOf(columns.get(each.columnId()));
                          return at < 0
                              || slice
                                  .bounds(at)
                                  .map(bounds -> each.domain().test(bounds) != Match.NONE)
                                  .orElse(true);
                        }));
    profile.count(isKept ? "row groups read" : "row groups skipped", 1);
    return isKept;
  }

  RangeSet<Long> rowsOutside(Slice slice, List<TableColumn> stored, Blob file) {
    RangeSet<Long> outside = TreeRangeSet.create();
    for (ColumnFilter each :
        steps.contains(PruningStep.PAGE_ZONE_MAPS) ? filters : List.<ColumnFilter>of()) {
      int at = stored.indexOf(columns.get(each.columnId()));
      if (at >= 0
          && slice
              .bounds(at)
              .filter(bounds -> each.domain().test(bounds) == Match.MAYBE)
              .isPresent()) {
        outside.addAll(slice.rowsOutside(at, each.domain(), file));
      }
    }
    return outside;
  }
}
