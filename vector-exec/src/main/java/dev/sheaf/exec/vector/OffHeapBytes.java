package dev.sheaf.exec.vector;

import com.dynatrace.hash4j.hashing.ByteAccess;
import dev.sheaf.exec.memory.Memory;

/// Lets a hasher read by address. It is passed as the input too.
public enum OffHeapBytes implements ByteAccess<OffHeapBytes> {
  ALL;

  @Override
  public byte getByte(OffHeapBytes unused, long address) {
    return Memory.getByte(address);
  }

  @Override
  public int getInt(OffHeapBytes unused, long address) {
    return Memory.getInt(address);
  }

  @Override
  public long getLong(OffHeapBytes unused, long address) {
    return Memory.getLong(address);
  }
}
