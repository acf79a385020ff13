package dev.sheaf.exec.spill;

import dev.sheaf.exec.memory.Extent;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// One operator's way to the disk: the memory that it answers for, whether that is too much, and
/// files to put the excess in. Safe for many threads, and cheap until something is written.
///
/// Whatever is written is gone when the workspace that this was made from closes. An operator must
/// make progress even if a spill is always due.
public final class Spill {
  /// The profile's counter.
  public static final String SPILLED_BYTES = "spilled bytes";

  private final Workspace statement;
  private final Workspace workspace;
  private final Profile profile;
  private final Set<Extent> written = ConcurrentHashMap.newKeySet();

  public Spill(Workspace statement, Profile profile) {
    this.statement = statement;
    this.workspace = childOf(statement);
    this.profile = profile;
    statement.memory().onClose(() -> written.forEach(this::free));
  }

  /// A workspace whose memory can be closed before its parent's.
  public static Workspace childOf(Workspace parent) {
    return new Workspace(parent.memory().newChild(), parent.kernels());
  }

  /// Where the operator keeps all that grows with its input. This is what [#isDue] weighs.
  public Workspace workspace() {
    return workspace;
  }

  /// Whether the operator should move what it holds to disk. Cheap enough to ask for each batch.
  public boolean isDue() {
    return isDue(0);
  }

  /// Whether it would have to, if it held `moreBytes` besides.
  public boolean isDue(long moreBytes) {
    return moreBytes > allowance() - workspace.memory().heldBytes();
  }

  /// The most that the operator's threads together should hold. It moves as others take memory and
  /// give it back, and may be zero.
  public long allowance() {
    return workspace.memory().allowance();
  }

  /// Writes a raw block.
  public Extent write(long address, long bytes) {
    Extent extent = statement.memory().spillFile().write(address, bytes);
    written.add(extent);
    profile.count(SPILLED_BYTES, bytes);
    return extent;
  }

  /// Copies a block to `address`, which has room for it.
  public void read(Extent extent, long address) {
    statement.memory().spillFile().read(extent, address);
  }

  /// Gives up a block's space on the disk, at most once.
  public void free(Extent extent) {
    if (written.remove(extent)) {
      statement.memory().spillFile().free(extent);
    }
  }

  public BatchFile newFile() {
    return new BatchFile(this, statement);
  }

  /// Files for `1 << bits` partitions of rows by their hash.
  ///
  /// @param level 0 at first, and one more each time that a partition is split again
  public PartitionedFile newPartitions(List<DataType> types, int bits, int level) {
    return new PartitionedFile(types, bits, level, this, statement);
  }
}
