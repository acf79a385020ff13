package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.spill.PartitionedFile;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Groups in the form in which they wait on disk, or go to another node, for one thread: a column
/// for each key, and one for each word of their states. Where a word points to a blob, its column
/// has the blob itself.
final class SpilledStates {
  /// The blobs that are handed to the file at once, which copies them, take about this much.
  private static final int SLICE_BYTES = 1 << 20;

  private final int keyCount;
  private final Accumulators accumulators;
  private final Kernels kernels;
  private final LazyColumns columns;
  private final Buffer restored;
  private final RowHashes hasher;
  private final List<Integer> keyColumns;

  SpilledStates(int keyCount, Accumulators accumulators, Workspace workspace) {
    this.keyCount = keyCount;
    this.keyColumns = IntStream.range(0, keyCount).boxed().toList();
    this.hasher = new RowHashes(workspace.kernels());
    this.accumulators = accumulators;
    this.kernels = workspace.kernels();
    this.columns = new LazyColumns(workspace);
    this.restored = workspace.newBuffer();
  }

  static List<DataType> types(List<DataType> keyTypes, Accumulators accumulators) {
    List<DataType> types = new ArrayList<>(keyTypes);
    for (int word = 0; word < accumulators.words(); word++) {
      types.add(accumulators.isBlob(word) ? DataType.VARBINARY : DataType.BIGINT);
    }
    return types;
  }

  void write(GroupBatch groups, PartitionedFile.Writer file) {
    slicesOf(groups).forEach(slice -> file.append(slice, hasher.of(slice, keyColumns)));
  }

  /// They are valid until the next call.
  List<Batch> slicesOf(GroupBatch groups) {
    List<Batch> slices = new ArrayList<>();
    List<Vector> vectors = new ArrayList<>();
    columns.reset(accumulators.words());
    for (int key = 0; key < keyCount; key++) {
      vectors.add(groups.column(key));
    }
    for (int word = 0; word < accumulators.words(); word++) {
      vectors.add(columns.get(word, (each, into) -> columnOf(each, groups, into)));
    }
    Batch all = Batch.of(groups.rows(), vectors);

    for (int from = 0, end; from < all.rows(); from = end) {
      end = accumulators.grows() ? endOfSlice(vectors, from) : all.rows();
      slices.add(new SlicedBatch(all, from, end - from));
    }
    return slices;
  }

  /// The states of a batch that was read back, by row. They are only to be merged from.
  States read(Batch batch, Blobs blobs) {
    int rows = batch.rows();
    long stride = 8L * rows + Memory.SLACK;
    States states =
        new States(restored.reserve(stride * accumulators.words()), Long.BYTES, stride, blobs);
    for (int word = 0; word < accumulators.words(); word++) {
      FlatVector column = (FlatVector) batch.column(keyCount + word);
      if (column instanceof BytesVector strings) {
        for (int row = 0; row < rows; row++) {
          long view = strings.view(row);
          Memory.putLong(states.at(row, word), Views.length(view) == 0 ? 0 : Views.data(view));
        }
      } else {
        kernels
            .move()
            .convert(column.address(), column.width(), rows, 0, states.at(0, word), Long.BYTES);
      }
    }
    return states;
  }

  private FlatVector columnOf(int word, GroupBatch batch, VectorBuffer into) {
    States states = batch.states();
    Groups groups = batch.groups();
    int rows = groups.count();
    if (accumulators.isBlob(word)) {
      Results blobs = new Results(into, rows);
      for (int row = 0; row < rows; row++) {
        long at = states.at(groups.get(row), word);
        if (Blobs.exists(at)) {
          blobs.setBytes(row, Memory.getLong(at), Blobs.HEADER_BYTES + Blobs.length(at));
        } else {
          blobs.setBytes(row, at, 0);
        }
      }
      return blobs.asBytes();
    }
    long address = into.reserve(rows, Long.BYTES);
    for (int row = 0; row < rows; row++) {
      Memory.putLong(address + 8L * row, Memory.getLong(states.at(groups.get(row), word)));
    }
    return IntegerVector.measured(address, Long.BYTES, rows, null, kernels);
  }

  private static int endOfSlice(List<Vector> vectors, int from) {
    int end = from;
    for (long bytes = 0; end < vectors.getFirst().length() && bytes < SLICE_BYTES; end++) {
      for (int column = 0; column < vectors.size(); column++) {
        if (vectors.get(column) instanceof BytesVector strings) {
          bytes += Views.length(strings.view(end));
        }
      }
    }
    return end;
  }
}
