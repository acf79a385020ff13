package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;

/// The minimum or maximum of strings or 128-bit integers. The state is a blob of the best so far,
/// and then the place of some entry of a sorted dictionary that is no better. Entries past that
/// place need not be read.
final class WideExtreme implements Accumulator.Reducing {
  private static final int PLACE_BITS = 31;

  private final int better;
  private final Codec codec;
  private final Kernels kernels;
  private final VectorBuffer flat;
  private final VectorBuffer single;

  WideExtreme(DataType type, boolean greatest, Workspace workspace) {
    this.better = greatest ? 1 : -1;
    this.kernels = workspace.kernels();
    this.flat = workspace.newVectorBuffer();
    this.single = workspace.newVectorBuffer();
    this.codec = new Codec(type, workspace);
  }

  @Override
  public int words() {
    return 2;
  }

  @Override
  public boolean isBlob(int word) {
    return word == 0;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    if (values.column(0) instanceof DictionaryVector(Dictionary dictionary, IntegerVector codes)
        && dictionary.isSorted()
        && dictionary.entries() instanceof BytesVector entries) {
      addCoded(states, groups, dictionary.id(), entries, codes);
      return;
    }
    BytesVector encoded = (BytesVector) codec.encode(values.column(0));
    for (int row = 0; row < groups.count(); row++) {
      long view = encoded.view(row);
      offer(states, groups.get(row), Views.data(view), Views.length(view));
    }
  }

  @Override
  public void add(States states, int group, Batch values) {
    Vector column = values.column(0);
    if (column instanceof DictionaryVector(Dictionary dictionary, IntegerVector codes)
        && dictionary.isSorted()) {
      IntegerVector tight = codes.tightened(kernels);
      column = dictionary.entries().slice((int) (better > 0 ? tight.max() : tight.min()), 1);
    }
    FlatVector all = flat.flatten(column);
    long best = ((BytesVector) codec.encode(bestOf(all))).view(0);
    offer(states, group, Views.data(best), Views.length(best));
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      long source = from.at(sources.get(i), 0);
      if (Blobs.exists(source)) {
        offer(into, targets.get(i), Blobs.data(source), Blobs.length(source));
      }
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count(), true);
    for (int i = 0; i < groups.count(); i++) {
      long word = states.at(groups.get(i), 0);
      if (Blobs.exists(word)) {
        results.setBytes(i, Blobs.data(word), Blobs.length(word));
      } else {
        results.setNull(i);
      }
    }
    return results.decodedBy(codec);
  }

  private void addCoded(
      States states, Groups groups, long dictionary, BytesVector entries, IntegerVector codes) {
    for (int row = 0; row < groups.count(); row++) {
      int group = groups.get(row);
      int code = (int) codes.getLong(row);
      long place = dictionary << PLACE_BITS | (better > 0 ? entries.length() - 1 - code : code);
      long known = states.getLong(group, 1);
      if (known >>> PLACE_BITS != place >>> PLACE_BITS || place < known) {
        states.putLong(group, 1, place);
        offer(states, group, Views.data(entries.view(code)), Views.length(entries.view(code)));
      }
    }
  }

  private Vector bestOf(FlatVector values) {
    if (values instanceof IntegerVector narrow) {
      IntegerVector tight = narrow.tightened(kernels);
      return single.constant(
          Value.of(better > 0 ? tight.max() : tight.min()), PhysicalType.INTEGER, 1);
    }
    int best = 0;
    for (int row = 1; row < values.length(); row++) {
      best = Integer.signum(Rows.compare(values, row, values, best)) == better ? row : best;
    }
    return values.slice(best, 1);
  }

  private void offer(States states, int group, long data, int length) {
    long word = states.at(group, 0);
    if (!Blobs.exists(word) || Codec.compare(data, length, word) == better) {
      states.blobs().set(word, data, length);
    }
  }
}
