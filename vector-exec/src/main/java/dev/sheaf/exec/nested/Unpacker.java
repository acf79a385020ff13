package dev.sheaf.exec.nested;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntriesBuffer;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Takes a vector of nested values apart. A part is decoded when it is asked for.
public final class Unpacker {
  private final Layout layout;
  private final boolean isStruct;
  private final VectorBuffer flattened;
  private final EntriesBuffer runs = new EntriesBuffer();
  private final EntriesBuffer repeated = new EntriesBuffer();
  private final Buffer addresses;
  private final ElementDecoder[] decoders;
  private final @Nullable FlatVector[] decoded;
  private BytesVector values = new BytesVector(0, 0, null);
  private int[] zeros = new int[0];
  private int total;
  private boolean listed;

  public Unpacker(DataType type, Workspace workspace) {
    this.layout = new Layout(type);
    this.isStruct = type.kind() == TypeKind.STRUCT;
    this.flattened = workspace.newVectorBuffer();
    this.addresses = workspace.newBuffer();
    this.decoders = new ElementDecoder[layout.parts.length];
    this.decoded = new FlatVector[decoders.length];
    Arrays.setAll(decoders, i -> new ElementDecoder(layout.parts[i].type, workspace));
  }

  /// A batch's column, as the batch has it if that is apart already.
  public Entries unpack(Batch batch, int column) {
    Entries apart = batch.entries(column);
    return apart != null ? apart : unpack(batch.column(column));
  }

  /// Valid while the vector is, and until the next call.
  public Entries unpack(Vector vector) {
    if (vector instanceof ConstantVector(FlatVector value, int rows)) {
      zeros = zeros.length < rows ? new int[rows] : zeros;
      return repeated.gather(unpack(value), zeros, rows);
    }
    values = (BytesVector) flattened.flatten(vector);
    int[] lengths = runs.reserve(values.length());
    for (int row = 0; row < values.length(); row++) {
      long view = values.view(row);
      lengths[row] =
          isStruct
              ? 1
              : values.isNull(row) ? 0 : layout.count(Views.data(view), Views.length(view));
    }
    total = runs.layOut();
    listed = false;
    Arrays.fill(decoded, null);
    return runs.dense(values.validity(), new LazyBatch(total, decoders.length, this::part));
  }

  private FlatVector part(int index) {
    if (!listed) {
      list(addresses.reserve(8L * total * decoders.length));
      listed = true;
    }
    FlatVector part = decoded[index];
    if (part == null) {
      part = decoders[index].decode(addresses.address() + 8L * total * index, total);
      decoded[index] = part;
    }
    return part;
  }

  /// Writes the address of every element, part by part.
  private void list(long table) {
    Layout[] parts = layout.parts;
    int[] starts = runs.starts();
    for (int row = 0; row < values.length(); row++) {
      long at = Views.data(values.view(row));
      if (parts.length == 1 && layout.stride > 0 && !isStruct) {
        for (int entry = starts[row]; entry < starts[row + 1]; entry++, at += layout.stride) {
          Memory.putLong(table + 8L * entry, at);
        }
        continue;
      }
      boolean absent = isStruct && values.isNull(row);
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        for (int part = 0; part < parts.length; part++) {
          Memory.putLong(
              table + 8 * ((long) total * part + entry), absent ? ElementDecoder.ABSENT : at);
          at = absent ? at : parts[part].skip(at);
        }
      }
    }
  }
}
