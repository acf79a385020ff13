package dev.sheaf.planner.estimate;

import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.planner.plan.Side;
import java.util.List;

/// Roughly what the executor's operators take, in nanoseconds on one core.
public final class Costs {
  private static final double CACHED_ROWS = 50_000;
  private static final double FILTER = 1;
  private static final double INSERT = 12;
  private static final double PAIR = 2;
  private static final double SORT = 50;

  private Costs() {}

  /// The cost of a join, where `carried` is that of keeping the columns of one right row.
  public static double ofJoin(
      JoinKind kind, double left, double right, double carried, Overlap overlap) {
    double lookup = ofJoining(Side.LEFT, 1, right);
    // A runtime filter costs less than the lookup that it saves.
    double probe =
        kind.keepsUnmatchedLeft()
            ? lookup
            : Math.min(lookup, FILTER + overlap.found(right) * lookup);
    double pairs = left * right * overlap.keys();
    boolean stopsAtFirst = !kind.outputsRight() && overlap.residual() == 1;
    return right * (INSERT + carried) + left * probe + (stopsAtFirst ? 0 : pairs * PAIR);
  }

  /// The part of a join's cost that some rows of one side account for.
  public static double ofJoining(Side side, double rows, double rightRows) {
    return rows * (side == Side.RIGHT ? INSERT : rightRows <= CACHED_ROWS ? 3 : 8);
  }

  /// For each row that a join keeps in its table.
  public static double ofCarrying(List<DataType> types) {
    double cost = 0;
    for (DataType type : types) {
      cost += type.physical() == PhysicalType.BYTES ? 5 : 1;
    }
    return cost;
  }

  /// Few groups are found through small arrays or dictionaries, whatever their keys.
  public static double ofAggregation(double rows, double groups, List<DataType> keys) {
    return rows * (groups <= CACHED_ROWS ? 3 : (groups <= 1e6 ? 7 : 17) + 3 * ofCarrying(keys));
  }

  public static double ofSort(double rows) {
    return rows * SORT;
  }
}
