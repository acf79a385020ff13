package dev.sheaf.server.sql;

import com.google.common.math.DoubleMath;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.PartitionKeys;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Compares the answers of two engines.
final class Answers {
  private static final double TOLERANCE = 1e-9;

  private Answers() {}

  /// Empty if there is none.
  static String difference(SqlClient.Result actual, List<List<Value>> expected, RandomQuery query) {
    List<List<Value>> ours = new ArrayList<>(actual.rows());
    List<List<Value>> theirs = new ArrayList<>(expected);
    if (!query.ordered()) {
      ours.sort(PartitionKeys.ORDER);
      theirs.sort(PartitionKeys.ORDER);
    }
    for (int row = 0; row < Math.max(ours.size(), theirs.size()); row++) {
      if (row == ours.size()
          || row == theirs.size()
          || !same(ours.get(row), theirs.get(row), query)) {
        return "from row %d, Sheaf has %s and DuckDB %s"
            .formatted(row + 1, excerpt(actual, ours, row), excerpt(actual, theirs, row));
      }
    }
    return "";
  }

  private static String excerpt(SqlClient.Result like, List<List<Value>> rows, int from) {
    List<List<Value>> some = rows.subList(from, Math.min(rows.size(), from + 4));
    return "%s (of %d rows)"
        .formatted(new SqlClient.Result(like.fields(), some).lines(), rows.size());
  }

  private static boolean same(List<Value> one, List<Value> other, RandomQuery query) {
    return IntStream.range(0, one.size())
        .allMatch(
            at ->
                one.get(at).compareTo(other.get(at)) == 0
                    || (at >= query.exactColumns() && near(one.get(at), other.get(at))));
  }

  private static boolean near(Value one, Value other) {
    if (one.isNull() || other.isNull()) {
      return false;
    }
    return one instanceof Value.Real(double real)
        ? DoubleMath.fuzzyEquals(real, other.asDouble(), TOLERANCE * Math.max(1, Math.abs(real)))
        : one.asBigInteger().subtract(other.asBigInteger()).abs().compareTo(BigInteger.ONE) <= 0;
  }
}
