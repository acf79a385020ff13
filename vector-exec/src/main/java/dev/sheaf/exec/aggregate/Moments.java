package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;

/// The statistics of one variable. The state is doubles: the count, the mean, and the sums of the
/// second and, if needed, the third and fourth powers of the deviations from it. Unlike plain sums
/// of powers, these lose nothing when the values are large and close together (Welford; Pébay).
final class Moments implements Accumulator {
  private static final int COUNT = 0;
  private static final int MEAN = 1;
  private static final int SQUARES = 2;
  private static final int CUBES = 3;
  private static final int FOURTHS = 4;

  private final AggregateFunction function;
  private final boolean higher;
  private final VectorBuffer flat;

  Moments(AggregateFunction function, Workspace workspace) {
    this.function = function;
    this.higher = function == AggregateFunction.SKEWNESS || function == AggregateFunction.KURTOSIS;
    this.flat = workspace.newVectorBuffer();
  }

  @Override
  public int words() {
    return higher ? FOURTHS + 1 : SQUARES + 1;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    RealVector reals = (RealVector) flat.flatten(values.column(0));
    for (int row = 0; row < groups.count(); row++) {
      int group = groups.get(row);
      double value = reals.getDouble(row);
      double count = states.getDouble(group, COUNT) + 1;
      double mean = states.getDouble(group, MEAN);
      double step = (value - mean) / count;
      double gain = (value - mean) * (value - (mean + step));
      double squares = states.getDouble(group, SQUARES);
      if (higher) {
        double cubes = states.getDouble(group, CUBES);
        states.addDouble(
            group,
            FOURTHS,
            step * (step * (gain * (count * (count - 3) + 3) + 6 * squares) - 4 * cubes));
        states.putDouble(group, CUBES, cubes + step * (gain * (count - 2) - 3 * squares));
      }
      states.putDouble(group, COUNT, count);
      states.putDouble(group, MEAN, mean + step);
      states.putDouble(group, SQUARES, squares + gain);
    }
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      if (into.getDouble(targets.get(i), COUNT) == 0) {
        into.copy(targets.get(i), from, sources.get(i), words());
      } else if (from.getDouble(sources.get(i), COUNT) > 0) {
        merge(into, targets.get(i), from, sources.get(i));
      }
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    boolean sample =
        function == AggregateFunction.VAR_SAMP || function == AggregateFunction.STDDEV_SAMP;
    Results results = new Results(into, groups.count());
    for (int i = 0; i < groups.count(); i++) {
      int group = groups.get(i);
      double count = states.getDouble(group, COUNT) - (sample ? 1 : 0);
      double variance = states.getDouble(group, SQUARES) / count;
      if (count <= 0 || (higher && variance == 0)) {
        results.setNull(i);
        continue;
      }
      results.set(
          i,
          switch (function) {
            case STDDEV_POP, STDDEV_SAMP -> Math.sqrt(variance);
            case SKEWNESS ->
                states.getDouble(group, CUBES) / count / variance / Math.sqrt(variance);
            case KURTOSIS -> states.getDouble(group, FOURTHS) / count / variance / variance - 3;
            default -> variance;
          });
    }
    return results.asReals();
  }

  private void merge(States into, int target, States from, int source) {
    double count = into.getDouble(target, COUNT) + from.getDouble(source, COUNT);
    double own = into.getDouble(target, COUNT) / count;
    double other = from.getDouble(source, COUNT) / count;
    double gap = from.getDouble(source, MEAN) - into.getDouble(target, MEAN);
    double gain = gap * gap * own * other * count;
    double ownSquares = into.getDouble(target, SQUARES);
    double otherSquares = from.getDouble(source, SQUARES);
    if (higher) {
      double ownCubes = into.getDouble(target, CUBES);
      double otherCubes = from.getDouble(source, CUBES);
      into.addDouble(
          target,
          FOURTHS,
          from.getDouble(source, FOURTHS)
              + gain * gap * gap * (own * own - own * other + other * other)
              + 6 * gap * gap * (own * own * otherSquares + other * other * ownSquares)
              + 4 * gap * (own * otherCubes - other * ownCubes));
      into.addDouble(
          target,
          CUBES,
          otherCubes
              + gap * (gain * (own - other) + 3 * (own * otherSquares - other * ownSquares)));
    }
    into.putDouble(target, COUNT, count);
    into.addDouble(target, MEAN, gap * other);
    into.addDouble(target, SQUARES, otherSquares + gain);
  }
}
