package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.nested.Unpacker;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntryPieces;
import dev.sheaf.exec.vector.Workspace;

/// The different elements of a group's arrays.
final class UniqueElements extends Frequencies {
  private final Unpacker unpacker;
  private final EntryPieces pieces;
  private final Buffer owners;

  UniqueElements(Recipe recipe, Workspace workspace) {
    super(recipe, UNLIMITED, workspace);
    this.unpacker = new Unpacker(recipe.result(), workspace);
    this.pieces = new EntryPieces(workspace);
    this.owners = workspace.newBuffer();
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    Entries arrays = unpacker.unpack(values, 0);
    for (pieces.start(arrays); pieces.next(); ) {
      int count = pieces.count();
      Groups each = Groups.reserve(owners, count);
      for (int i = 0; i < count; i++) {
        each.set(i, groups.get(pieces.owners()[i]));
      }
      super.add(states, each, pieces.of(arrays, 0));
    }
  }
}
