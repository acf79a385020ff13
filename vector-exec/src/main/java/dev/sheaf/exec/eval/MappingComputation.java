package dev.sheaf.exec.eval;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.nested.Packer;
import dev.sheaf.exec.nested.Unpacker;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Computes a [Expression.Mapping]: takes the values of all rows apart, evaluates the bodies over
/// their entries as over the rows of any batch, and puts the results together.
final class MappingComputation implements Computation {
  private final Unpacker[] sources;
  private final int parameters;
  private final int partsPerSource;
  private final Evaluator bodies;
  private final Packer packer;
  private final VectorBuffer masks;
  private final LazyColumns captured;
  private final Batch entries = new Entries();
  private Vector[] arguments = new Vector[0];
  private int[] lengths = new int[0];
  private int count;

  /// @param orNull whether a map with a NULL key is NULL, instead of an error
  MappingComputation(Expression.Mapping mapping, boolean orNull, Scope scope) {
    Workspace workspace = scope.workspace();
    this.sources =
        mapping.sources().stream()
            .map(source -> new Unpacker(source.type(), workspace))
            .toArray(Unpacker[]::new);
    this.partsPerSource = mapping.sources().getFirst().type().fields().size();
    this.parameters = sources.length * partsPerSource;
    this.bodies = new Evaluator(mapping.bodies(), scope.time(), workspace);
    this.packer =
        new Packer(mapping.type(), orNull ? Packer.Keys.OR_NULL : Packer.Keys.CHECKED, workspace);
    this.masks = workspace.newVectorBuffer();
    this.captured = new LazyColumns(workspace);
  }

  @Override
  public FlatVector apply(Vector[] arguments, int rows, @Nullable Interval bounds) {
    this.arguments = arguments;
    long[] validity = Computation.validity(Arrays.copyOf(arguments, sources.length), rows, masks);
    for (int i = 0; i < sources.length; i++) {
      sources[i].load(arguments[i]);
    }
    if (sources.length > 1) {
      align(rows, validity);
    }
    packer.start(sources[0].lengths(), rows, validity);
    while (sources[0].remaining() > 0) {
      for (Unpacker source : sources) {
        count = source.next(Batch.MAX_ROWS);
      }
      captured.reset(arguments.length);
      Batch results = bodies.evaluate(entries);
      packer.append(IntStream.range(0, results.columnCount()).mapToObj(results::column).toList());
    }
    return packer.finish();
  }

  /// Leaves no elements in a row where any array is NULL, and checks the lengths of the others.
  private void align(int rows, long @Nullable [] validity) {
    lengths = lengths.length < rows ? new int[rows] : lengths;
    for (int row = 0; row < rows; row++) {
      boolean present = validity == null || Bits.get(validity, row);
      lengths[row] = present ? sources[0].lengths()[row] : 0;
      for (int i = 1; present && i < sources.length; i++) {
        if (sources[i].lengths()[row] != lengths[row]) {
          throw new SheafException(
              ErrorCode.INVALID_VALUE,
              "The arrays of a lambda must be equally long, but have %d and %d elements"
                  .formatted(lengths[row], sources[i].lengths()[row]));
        }
      }
    }
    for (Unpacker source : sources) {
      source.resize(lengths);
    }
  }

  /// The present piece: the parameters, and then what each entry's row has for the captures.
  private final class Entries implements Batch {
    @Override
    public int rows() {
      return count;
    }

    @Override
    public int columnCount() {
      return parameters + arguments.length - sources.length;
    }

    @Override
    public Vector column(int index) {
      if (index < parameters) {
        return sources[index / partsPerSource].part(index % partsPerSource);
      }
      return captured.get(
          index - parameters + sources.length,
          (argument, into) -> into.gather(arguments[argument], sources[0].rows(), count));
    }
  }
}
