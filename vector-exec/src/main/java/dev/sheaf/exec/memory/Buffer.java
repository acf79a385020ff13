package dev.sheaf.exec.memory;

/// Resizable off-heap memory, owned by a [MemoryScope] and used by one thread at a time.
public final class Buffer {
  private static final Block NONE = new Block(0, -1);

  private final MemoryScope scope;
  private Block block = NONE;

  Buffer(MemoryScope scope) {
    this.scope = scope;
  }

  /// Changes whenever the buffer grows.
  public long address() {
    return block.address();
  }

  public long capacity() {
    return Math.max(0, block.capacity());
  }

  /// The address of at least `bytes`, whose contents are undefined.
  public long reserve(long bytes) {
    if (bytes > block.capacity()) {
      release();
      block = scope.allocate(bytes);
    }
    return block.address();
  }

  public long reserveZeroed(long bytes) {
    Memory.fill(reserve(bytes), bytes, (byte) 0);
    return block.address();
  }

  /// The address of at least `bytes`, which start with the present contents.
  public long grow(long bytes) {
    if (bytes > block.capacity()) {
      Block larger = scope.allocate(Math.max(bytes, capacity() + capacity() / 2));
      Memory.copy(block.address(), larger.address(), capacity());
      release();
      block = larger;
    }
    return block.address();
  }

  /// Returns the memory before the scope closes. The buffer may be used again.
  public void release() {
    if (block.capacity() >= 0) {
      scope.release(block);
      block = NONE;
    }
  }
}
