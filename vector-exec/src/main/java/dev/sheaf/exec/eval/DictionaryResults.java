package dev.sheaf.exec.eval;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A function's results for every entry of the latest dictionary, which make a dictionary in turn.
///
/// They are computed once as many rows have come with the dictionary as it has entries, so the work
/// is never more than twice the least possible. Batches that are nearly full tell that sooner,
/// since a stored dictionary has at least two rows for each entry.
final class DictionaryResults {
  /// How many rows each of a dense batch is taken to stand for.
  private static final int DENSE_PROMISE = 16;

  private final Supplier<Computation> computation;
  private final VectorBuffer scratch;
  private @Nullable Dictionary source;
  private long rowsSeen;
  private boolean attempted;
  private @Nullable Dictionary results;
  private long @Nullable [] resultValidity;

  DictionaryResults(Supplier<Computation> computations, Workspace workspace) {
    this.computation = Suppliers.memoize(computations::get);
    this.scratch = workspace.newVectorBuffer();
  }

  /// The function of `input` at `position` and the other `arguments`, which never change, or null
  /// if it is to be computed row by row.
  @SuppressWarnings("ReferenceEquality") // A dictionary's identity stands for its entries.
  @Nullable DictionaryVector apply(Vector[] arguments, int position, DictionaryVector input) {
    if (input.dictionary() != source) {
      source = input.dictionary();
      rowsSeen = 0;
      attempted = false;
      results = null;
    }
    rowsSeen += input.length();
    boolean dense = input.length() > Batch.MAX_ROWS / 2;
    if (!attempted && rowsSeen * (dense ? DENSE_PROMISE : 1) >= source.size()) {
      attempted = true;
      compute(arguments, position, source);
    }
    return results == null ? null : new DictionaryVector(results, withNullResults(input.codes()));
  }

  private void compute(Vector[] arguments, int position, Dictionary dictionary) {
    int size = dictionary.size();
    Vector[] entries = FunctionNode.resized(arguments, size);
    entries[position] = dictionary.entries();
    // An entry that fails may be one that no row uses.
    FlatVector values =
        Speculation.attempt(() -> computation.get().apply(entries, size, null)).orElse(null);
    if (values != null) {
      resultValidity = values.validity();
      results =
          values.equals(dictionary.entries())
              ? dictionary
              : new Dictionary(values.at(values.address(), size, null), false);
    }
  }

  private IntegerVector withNullResults(IntegerVector codes) {
    if (resultValidity == null) {
      return codes;
    }
    int rows = codes.length();
    long[] validity = scratch.validity(rows);
    Bits.fill(validity, rows, false);
    for (int row = 0; row < rows; row++) {
      validity[row >>> 6] |= (Bits.get(resultValidity, (int) codes.getLong(row)) ? 1L : 0L) << row;
    }
    Masks.clearNulls(validity, codes);
    return codes.at(codes.address(), rows, validity);
  }
}
