package dev.sheaf.server.exchange;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.sheaf.exec.exchange.Mailbox;
import dev.sheaf.server.peer.Outlet;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// The messages of one exchange for one other node, which go on as fast as that reads them.
final class Outbox {
  private @Nullable Mailbox mailbox;
  private @Nullable Outlet<ByteString> outlet;
  private boolean isDeclined;

  /// The writer, the reader and the reader's refusal may come in any order.
  synchronized Mailbox open(long mostBytes) {
    mailbox = new Mailbox(1, mostBytes);
    mailbox.watch(this::forward);
    if (isDeclined) {
      mailbox.decline();
    }
    return mailbox;
  }

  synchronized void attach(Outlet<ByteString> reader) {
    outlet = reader;
    reader.whenReady(this::forward);
    forward();
  }

  synchronized void decline() {
    isDeclined = true;
    if (mailbox != null) {
      mailbox.decline();
    }
  }

  private synchronized void forward() {
    if (mailbox == null || outlet == null) {
      return;
    }
    for (ByteBuffer message; outlet.isReady() && (message = mailbox.poll()) != null; ) {
      outlet.send(UnsafeByteOperations.unsafeWrap(message));
    }
    if (mailbox.isDrained()) {
      outlet.end(null);
    }
  }
}
