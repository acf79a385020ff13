package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.nested.Unpacker;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// The different elements of a group's arrays.
final class UniqueElements extends Frequencies {
  private final Unpacker unpacker;
  private final Buffer owners;

  UniqueElements(Recipe recipe, Workspace workspace) {
    super(recipe, UNLIMITED, workspace);
    this.unpacker = new Unpacker(recipe.result(), workspace);
    this.owners = workspace.newBuffer();
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    unpacker.load(values.column(0));
    for (int count; (count = unpacker.next(Batch.MAX_ROWS)) > 0; ) {
      Groups each = Groups.reserve(owners, count);
      for (int i = 0; i < count; i++) {
        each.set(i, groups.get(unpacker.rows()[i]));
      }
      super.add(states, each, Batch.of(count, List.of(unpacker.part(0))));
    }
  }
}
