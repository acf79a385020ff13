package dev.sheaf.exec.exchange;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Workspace;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/// The rows that come into a [Mailbox], in the order of their arrival.
public final class Receiver implements Source {
  private final Mailbox inbox;
  private final Runnable connect;
  private final int parallelism;
  private final Workspace workspace;
  private final AtomicInteger openReaders = new AtomicInteger();
  private final AtomicLong nextMorsel = new AtomicLong();

  /// @param connect starts the messages. It runs only once they can be used, so that few wait here
  public Receiver(Mailbox inbox, Runnable connect, int parallelism, Workspace workspace) {
    this.inbox = inbox;
    this.connect = connect;
    this.parallelism = parallelism;
    this.workspace = workspace;
  }

  @Override
  public int parallelism() {
    return parallelism;
  }

  @Override
  public Reader open() {
    if (openReaders.getAndIncrement() == 0) {
      connect.run();
    }
    Buffer block = workspace.newBuffer();
    return new Reader() {
      @Override
      public Pull next() {
        ByteBuffer message = inbox.poll();
        if (message == null) {
          return inbox.isDrained() ? Pull.FINISHED : new Pull.Blocked(inbox.arrival());
        }
        return new Pull.Rows(Messages.decode(message, block), nextMorsel.getAndIncrement());
      }

      @Override
      public void close() {
        if (openReaders.decrementAndGet() == 0 && !inbox.isDrained()) {
          inbox.decline();
        }
      }
    };
  }
}
