package dev.sheaf.exec.nested;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Takes a vector of nested values apart: into the number of entries in each row, and a flat vector
/// for each part of the type. Entries come in pieces, since a batch may have any number of them.
///
///     unpacker.load(maps);
///     for (int count; (count = unpacker.next(Batch.MAX_ROWS)) > 0; ) {
///       use(unpacker.part(0), unpacker.part(1));
///     }
///
/// A NULL array or map has no entries. A struct always has one, so its fields line up with the rows.
public final class Unpacker {
  private final Layout layout;
  private final boolean isStruct;
  private final VectorBuffer flattened;
  private final Buffer addresses;
  private final ElementDecoder[] decoders;
  private final @Nullable FlatVector[] decoded;
  private BytesVector values = new BytesVector(0, 0, null);
  private int[] lengths = new int[0];
  private int[] paddedLengths = lengths;
  private int[] rows = new int[0];
  private long remaining;
  private int count;
  private int firstPosition;

  /// Where the next piece starts: a row, how many of its entries were taken, and an address.
  private int row;

  private int taken;
  private long position;

  public Unpacker(DataType type, Workspace workspace) {
    this.layout = new Layout(type);
    this.isStruct = type.kind() == TypeKind.STRUCT;
    this.flattened = workspace.newVectorBuffer();
    this.addresses = workspace.newBuffer();
    this.decoders = new ElementDecoder[layout.parts.length];
    this.decoded = new FlatVector[decoders.length];
    Arrays.setAll(decoders, i -> new ElementDecoder(layout.parts[i].type, workspace));
  }

  /// Starts on other values, which must stay valid while their parts are in use.
  public Unpacker load(Vector vector) {
    values = (BytesVector) flattened.flatten(vector);
    if (lengths.length < values.length()) {
      lengths = new int[values.length()];
    }
    for (int i = 0; i < values.length(); i++) {
      long view = values.view(i);
      if (values.isNull(i)) {
        lengths[i] = 0;
      } else {
        int bytes = Views.length(view);
        lengths[i] = isStruct ? Math.min(bytes, 1) : layout.count(Views.data(view), bytes);
      }
    }
    if (!isStruct) {
      return resize(lengths);
    }
    if (paddedLengths.length < values.length()) {
      paddedLengths = new int[values.length()];
      Arrays.fill(paddedLengths, 1);
    }
    return resize(paddedLengths);
  }

  /// Gives each array so many elements, by adding NULLs or dropping the last. Precedes [#next].
  public Unpacker resize(int[] wanted) {
    paddedLengths = wanted;
    row = 0;
    taken = 0;
    remaining = 0;
    for (int i = 0; i < values.length(); i++) {
      remaining += wanted[i];
    }
    return this;
  }

  /// The values that were loaded.
  public BytesVector values() {
    return values;
  }

  /// The number of entries in each row. Not to be changed.
  public int[] lengths() {
    return paddedLengths;
  }

  /// The number of entries after the present piece.
  public long remaining() {
    return remaining;
  }

  /// Moves to the next piece, of up to `most` entries, and returns how many it has.
  public int next(int most) {
    count = (int) Math.min(most, remaining);
    remaining -= count;
    firstPosition = taken;
    Arrays.fill(decoded, null);
    if (rows.length < count) {
      rows = new int[count];
    }
    long table = addresses.reserve(8L * count * decoders.length);
    for (int entry = 0; entry < count; ) {
      if (taken == 0) {
        position = Views.data(values.view(row));
      }
      int wanted = Math.min(paddedLengths[row] - taken, count - entry);
      int present = Math.max(0, Math.min(lengths[row] - taken, wanted));
      list(table, entry, entry + present);
      pad(table, entry + present, entry + wanted);
      entry += wanted;
      taken += wanted;
      if (taken == paddedLengths[row]) {
        row++;
        taken = 0;
      }
    }
    return count;
  }

  /// How many entries of the piece's first row were in earlier pieces.
  public int firstPosition() {
    return firstPosition;
  }

  /// The row of each entry of the piece. Not to be changed.
  public int[] rows() {
    return rows;
  }

  /// The piece's elements, keys (0) or values (1), or one of its fields. Decoded on demand.
  public FlatVector part(int index) {
    FlatVector part = decoded[index];
    if (part == null) {
      part = decoders[index].decode(addresses.address() + 8L * count * index, count);
      decoded[index] = part;
    }
    return part;
  }

  private void list(long table, int from, int to) {
    Layout[] parts = layout.parts;
    long at = position;
    if (parts.length == 1 && layout.stride > 0) {
      for (int entry = from; entry < to; entry++, at += layout.stride) {
        rows[entry] = row;
        Memory.putLong(table + 8L * entry, at);
      }
    } else {
      for (int entry = from; entry < to; entry++) {
        rows[entry] = row;
        for (int part = 0; part < parts.length; part++) {
          Memory.putLong(table + 8 * ((long) count * part + entry), at);
          at = parts[part].skip(at);
        }
      }
    }
    position = at;
  }

  private void pad(long table, int from, int to) {
    for (int entry = from; entry < to; entry++) {
      rows[entry] = row;
      for (int part = 0; part < decoders.length; part++) {
        Memory.putLong(table + 8 * ((long) count * part + entry), ElementDecoder.ABSENT);
      }
    }
  }
}
