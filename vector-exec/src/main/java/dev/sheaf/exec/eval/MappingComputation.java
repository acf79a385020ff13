package dev.sheaf.exec.eval;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.nested.Unpacker;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntriesBuffer;
import dev.sheaf.exec.vector.EntryPieces;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Computes a [Expression.Mapping]: evaluates the bodies over the entries of all rows, as over the
/// rows of any batch. The keys of a map are left as they come.
final class MappingComputation {
  private final List<Expression> bodies;
  private final Operands operands;
  private final List<Unpacker> unpackers;
  private final int partsPerSource;
  private final int parameters;
  private final Evaluator evaluator;
  private final List<VectorBuilder> results;
  private final EntryPieces pieces;
  private final EntriesBuffer runs = new EntriesBuffer();
  private final LazyColumns captured;
  private final long[] present = Masks.create();

  MappingComputation(Expression.Mapping mapping, Scope scope) {
    Workspace workspace = scope.workspace();
    this.bodies = mapping.bodies();
    this.operands = new Operands(scope, mapping.children());
    this.unpackers =
        mapping.sources().stream().map(source -> new Unpacker(source.type(), workspace)).toList();
    this.partsPerSource = mapping.sources().getFirst().type().fields().size();
    this.parameters = unpackers.size() * partsPerSource;
    this.evaluator = new Evaluator(bodies, scope.time(), workspace);
    this.results =
        bodies.stream().map(body -> new VectorBuilder(body.type().physical(), workspace)).toList();
    this.pieces = new EntryPieces(workspace);
    this.captured = new LazyColumns(workspace);
  }

  /// The position of the column whose values a body gives unchanged, or -1.
  static int passedOn(Expression body) {
    return switch (body) {
      case Expression.Column column -> column.index();
      case Expression.Cast cast when Coercions.keepsValue(cast.input().type(), cast.type()) ->
          passedOn(cast.input());
      default -> -1;
    };
  }

  Entries compute() {
    List<Entries> sources = new ArrayList<>();
    for (Unpacker unpacker : unpackers) {
      sources.add(unpacker.unpack(operands, sources.size()));
    }
    Entries first = sources.getFirst();
    long[] validity = align(sources);
    int[] shared = new int[bodies.size()];
    Arrays.setAll(shared, i -> sources.size() == 1 && first.dense() ? sharedPart(i) : -1);
    results.forEach(VectorBuilder::reset);
    for (pieces.start(runs.reserve(first.rows()), first.rows()); pieces.next(); ) {
      Batch values = evaluator.evaluate(piece(sources));
      for (int i = 0; i < shared.length; i++) {
        if (shared[i] < 0) {
          results.get(i).append(values.column(i));
        }
      }
    }
    return runs.dense(
        validity,
        new LazyBatch(
            runs.layOut(),
            shared.length,
            i -> shared[i] < 0 ? results.get(i).build() : first.parts().column(shared[i]),
            i -> shared[i] < 0 ? null : first.parts().entries(shared[i])));
  }

  private int sharedPart(int body) {
    int column = passedOn(bodies.get(body));
    return column < parameters ? column : -1;
  }

  /// Writes the lengths, which are 0 where any array is NULL, and returns the other rows.
  private long @Nullable [] align(List<Entries> sources) {
    Entries first = sources.getFirst();
    int rows = first.rows();
    int[] lengths = runs.reserve(rows);
    System.arraycopy(first.lengths(), 0, lengths, 0, rows);
    if (sources.size() == 1) {
      return first.validity();
    }
    Bits.fill(present, rows, true);
    for (Entries source : sources) {
      long[] validity = source.validity();
      if (validity != null) {
        Bits.and(present, validity, rows);
      }
    }
    for (Entries source : sources) {
      for (int row = 0; row < rows; row++) {
        if (!Bits.get(present, row)) {
          lengths[row] = 0;
        } else if (source.lengths()[row] != lengths[row]) {
          throw new SheafException(
              ErrorCode.INVALID_VALUE,
              "The arrays of a lambda must be equally long, but have %d and %d elements"
                  .formatted(lengths[row], source.lengths()[row]));
        }
      }
    }
    return Masks.nullIfFull(present, rows);
  }

  /// The present piece: the parameters, and then what each entry's row has for the captures.
  private Batch piece(List<Entries> sources) {
    List<Batch> parts = new ArrayList<>();
    sources.forEach(source -> parts.add(pieces.of(source, parts.size())));
    captured.reset(operands.columnCount());
    return new LazyBatch(
        pieces.count(),
        parameters + operands.columnCount() - sources.size(),
        index ->
            index < parameters
                ? parts.get(index / partsPerSource).column(index % partsPerSource)
                : captured.get(index - parameters + sources.size(), this::capture));
  }

  private Vector capture(int operand, VectorBuffer into) {
    return into.gather(operands.column(operand), pieces.owners(), pieces.count());
  }
}
