package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.MemoryScope;
import java.util.function.LongFunction;
import org.apache.arrow.memory.AllocationManager;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/// Gives Arrow memory that comes from elsewhere, such as a budget that reuses it. Arrow's own
/// allocator maps and clears fresh memory for each large request.
public final class ArrowAllocations implements AllocationManager.Factory {
  private final LongFunction<Piece> source;
  private final ArrowBuf empty = new RootAllocator().getEmpty();

  public record Piece(long address, Runnable release) {
    public static Piece of(MemoryScope memory, long bytes) {
      Buffer buffer = memory.newBuffer();
      return new Piece(buffer.reserve(bytes), buffer::release);
    }
  }

  private ArrowAllocations(LongFunction<Piece> source) {
    this.source = source;
  }

  public static BufferAllocator from(LongFunction<Piece> source, long limit) {
    return new RootAllocator(
        RootAllocator.configBuilder()
            .allocationManagerFactory(new ArrowAllocations(source))
            .roundingPolicy(size -> size)
            .maxAllocation(limit)
            .build());
  }

  /// It needs no closing but that of the scope.
  public static BufferAllocator from(MemoryScope memory) {
    return from(bytes -> Piece.of(memory, bytes), Long.MAX_VALUE);
  }

  @Override
  public AllocationManager create(BufferAllocator allocator, long size) {
    Piece piece = source.apply(size);
    return new AllocationManager(allocator) {
      @Override
      public long getSize() {
        return size;
      }

      @Override
      protected long memoryAddress() {
        return piece.address;
      }

      @Override
      protected void release0() {
        piece.release.run();
      }
    };
  }

  @Override
  public ArrowBuf empty() {
    return empty;
  }
}
