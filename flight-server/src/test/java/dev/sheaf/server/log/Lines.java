package dev.sheaf.server.log;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// A log's state for tests: its entries, as text.
class Lines implements LogState {
  final List<String> lines = new CopyOnWriteArrayList<>();
  volatile int restored;

  @Override
  public byte[] apply(long index, ByteBuffer entry) {
    lines.add(StandardCharsets.UTF_8.decode(entry).toString());
    return String.valueOf(lines.size()).getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public Image capture() {
    List<String> captured = List.copyOf(lines);
    return out -> {
      DataOutputStream data = new DataOutputStream(out);
      data.writeInt(captured.size());
      for (String line : captured) {
        byte[] bytes = line.getBytes(StandardCharsets.UTF_8);
        data.writeInt(bytes.length);
        data.write(bytes);
      }
    };
  }

  @Override
  public void restore(InputStream image) throws IOException {
    DataInputStream data = new DataInputStream(image);
    lines.clear();
    restored = data.readInt();
    while (lines.size() < restored) {
      lines.add(new String(data.readNBytes(data.readInt()), StandardCharsets.UTF_8));
    }
  }
}
