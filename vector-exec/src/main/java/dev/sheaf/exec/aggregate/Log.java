package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Memory;

/// An aggregate whose state is one blob of entries, so that merging is appending. If it can say the
/// same in fewer entries, it is asked to whenever the blob would have to grow.
abstract class Log implements Accumulator {
  private final long compactsFrom;

  /// A log that keeps all its entries.
  Log() {
    this(Long.MAX_VALUE);
  }

  /// @param compactsFrom the length below which compacting is not worth its while
  Log(long compactsFrom) {
    this.compactsFrom = compactsFrom;
  }

  void compact(Blobs blobs, long word) {}

  @Override
  public final int words() {
    return 1;
  }

  @Override
  public final boolean isBlob(int word) {
    return true;
  }

  @Override
  public final void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      long source = from.at(sources.get(i), 0);
      int bytes = Blobs.length(source);
      if (bytes > 0) {
        Memory.copy(Blobs.data(source), append(into, targets.get(i), bytes), bytes);
      }
    }
  }

  /// The address of room for more entries.
  final long append(States states, int group, int bytes) {
    long word = states.at(group, 0);
    if (!Blobs.hasRoom(word, bytes)) {
      makeRoom(states.blobs(), word, bytes);
    }
    return Blobs.extend(word, bytes);
  }

  private void makeRoom(Blobs blobs, long word, int bytes) {
    if (Blobs.length(word) >= compactsFrom) {
      compact(blobs, word);
      // With as much room again, the next compaction is paid for by the entries that cause it.
      blobs.reserve(word, 2L * Blobs.length(word));
    }
    blobs.reserve(word, (long) Blobs.length(word) + bytes);
  }
}
