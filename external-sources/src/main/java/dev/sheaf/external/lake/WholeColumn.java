package dev.sheaf.external.lake;

import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.slice.Slice;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Decodes a column of a row group into one vector for the cache. Strings keep their dictionary if
/// one serves them all.
final class WholeColumn {
  private final ColumnCache cache;
  private final ColumnCache.Key key;
  private final Supplier<Slice.Reader> opener;
  private final Workspace workspace;

  /// @param opener gives a reader of just that column, at its start
  WholeColumn(
      ColumnCache cache, ColumnCache.Key key, Supplier<Slice.Reader> opener, Workspace workspace) {
    this.cache = cache;
    this.key = key;
    this.opener = opener;
    this.workspace = workspace;
  }

  ColumnCache.Column keep() {
    ColumnCache.Column coded =
        key.column().type().physical() == PhysicalType.BYTES ? keepCodes() : null;
    return coded == null ? keepValues() : coded;
  }

  private ColumnCache.@Nullable Column keepCodes() {
    VectorBuilder codes = new VectorBuilder(PhysicalType.INTEGER, workspace);
    Slice.Reader reader = opener.get();
    Dictionary shared = null;
    for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
      if (!(batch.column(0) instanceof DictionaryVector coded)
          || (shared != null && shared.id() != coded.dictionary().id())) {
        codes.release();
        return null;
      }
      shared = coded.dictionary();
      codes.append(coded.codes());
    }
    return shared == null ? null : cache.add(key, codes.build(), shared.entries());
  }

  private ColumnCache.Column keepValues() {
    VectorBuilder values = new VectorBuilder(key.column().type().physical(), workspace);
    Slice.Reader reader = opener.get();
    for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
      values.append(batch.column(0));
    }
    return cache.add(key, values.build(), null);
  }
}
