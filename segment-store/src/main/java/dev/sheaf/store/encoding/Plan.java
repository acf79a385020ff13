package dev.sheaf.store.encoding;

import dev.sheaf.store.io.Output;
import java.util.function.Consumer;

/// One way to store some integers, with its size worked out but nothing written yet.
///
/// @param payloadBytes the size without the header
record Plan(Encoding encoding, Extent extent, long payloadBytes, Consumer<Output> payload) {
  private static final int HEADER_BYTES = 1 + 2 * Long.BYTES;

  long bytes() {
    return HEADER_BYTES + payloadBytes;
  }

  void write(Output out) {
    out.putByte(encoding.ordinal());
    out.putLong(extent.min());
    out.putLong(extent.max());
    payload.accept(out);
  }
}
