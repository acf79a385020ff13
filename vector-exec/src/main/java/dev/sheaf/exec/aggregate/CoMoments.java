package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;

/// The statistics of pairs, kept as in [Moments]: the count, the two means, and the sums of the
/// products of the deviations.
final class CoMoments implements Accumulator {
  private static final int COUNT = 0;
  private static final int MEAN_X = 1;
  private static final int MEAN_Y = 2;
  private static final int XX = 3;
  private static final int YY = 4;
  private static final int XY = 5;

  private final AggregateFunction function;
  private final VectorBuffer flatX;
  private final VectorBuffer flatY;

  CoMoments(AggregateFunction function, Workspace workspace) {
    this.function = function;
    this.flatX = workspace.newVectorBuffer();
    this.flatY = workspace.newVectorBuffer();
  }

  @Override
  public int words() {
    return XY + 1;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    RealVector ys = (RealVector) flatY.flatten(values.column(0));
    RealVector xs = (RealVector) flatX.flatten(values.column(1));
    for (int row = 0; row < groups.count(); row++) {
      shift(states, groups.get(row), 1, xs.getDouble(row), ys.getDouble(row));
    }
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      int source = sources.get(i);
      double count = from.getDouble(source, COUNT);
      if (count > 0) {
        int target = targets.get(i);
        shift(into, target, count, from.getDouble(source, MEAN_X), from.getDouble(source, MEAN_Y));
        for (int word = XX; word <= XY; word++) {
          into.addDouble(target, word, from.getDouble(source, word));
        }
      }
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count());
    for (int i = 0; i < groups.count(); i++) {
      if (isDefined(states, groups.get(i))) {
        results.set(i, result(states, groups.get(i)));
      } else {
        results.setNull(i);
      }
    }
    return results.asReals();
  }

  /// Adds so many rows that are all at one point.
  private static void shift(States states, int group, double rows, double x, double y) {
    double before = states.getDouble(group, COUNT);
    double share = rows / (before + rows);
    double gapX = x - states.getDouble(group, MEAN_X);
    double gapY = y - states.getDouble(group, MEAN_Y);
    double weight = before * share;
    states.putDouble(group, COUNT, before + rows);
    states.addDouble(group, MEAN_X, gapX * share);
    states.addDouble(group, MEAN_Y, gapY * share);
    states.addDouble(group, XX, weight * gapX * gapX);
    states.addDouble(group, YY, weight * gapY * gapY);
    states.addDouble(group, XY, weight * gapX * gapY);
  }

  private boolean isDefined(States states, int group) {
    return switch (function) {
      case COVAR_SAMP -> states.getDouble(group, COUNT) > 1;
      case CORR -> states.getDouble(group, XX) != 0 && states.getDouble(group, YY) != 0;
      case REGR_SLOPE, REGR_INTERCEPT, REGR_R2 -> states.getDouble(group, XX) != 0;
      default -> states.getDouble(group, COUNT) > 0;
    };
  }

  private double result(States states, int group) {
    double xx = states.getDouble(group, XX);
    double yy = states.getDouble(group, YY);
    double xy = states.getDouble(group, XY);
    return switch (function) {
      case COVAR_POP -> xy / states.getDouble(group, COUNT);
      case COVAR_SAMP -> xy / (states.getDouble(group, COUNT) - 1);
      case CORR -> Math.copySign(Math.sqrt(explained(xx, yy, xy)), xy);
      case REGR_AVGX -> states.getDouble(group, MEAN_X);
      case REGR_AVGY -> states.getDouble(group, MEAN_Y);
      case REGR_SXX -> xx;
      case REGR_SYY -> yy;
      case REGR_SLOPE -> xy / xx;
      case REGR_INTERCEPT ->
          states.getDouble(group, MEAN_Y) - xy / xx * states.getDouble(group, MEAN_X);
      case REGR_R2 -> yy == 0 ? 1 : explained(xx, yy, xy);
      default -> xy;
    };
  }

  private static double explained(double xx, double yy, double xy) {
    return Math.min(1, xy / xx * (xy / yy));
  }
}
