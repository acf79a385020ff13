package dev.sheaf.external.lake;

import dev.sheaf.exec.domain.Bounds;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.external.storage.Blob;
import dev.sheaf.external.storage.Storage;
import java.util.List;
import java.util.Optional;

/// One file of a snapshot, and what its table's metadata says of it.
public interface DataFile {
  String location();

  /// With its table's description, it tells its rows from any others.
  default String version() {
    return location();
  }

  /// Empty if it turns out to have no rows. May wait for the network.
  default Optional<Blob> blob(Storage storage) {
    return Optional.of(storage.get(location()));
  }

  /// Otherwise it is Parquet.
  default boolean isOrc() {
    return false;
  }

  /// Whether it takes more than the file itself to tell its rows.
  default boolean hasChanges() {
    return false;
  }

  /// Deleted ones too, or an estimate of that.
  long rows();

  /// The value that the column has throughout, as the table's partitions give it.
  Optional<Value> constant(TableColumn column);

  default Optional<Bounds> bounds(TableColumn column) {
    return Optional.empty();
  }

  /// May wait for the network.
  default Deletions deletions(DeleteFiles files) {
    return Deletions.NONE;
  }

  /// False only if no row passes them all.
  default boolean mayPass(List<TableColumn> columns, List<ColumnFilter> filters) {
    return filters.stream().allMatch(each -> mayHave(columns.get(each.columnId()), each.domain()));
  }

  /// False only if no row has a value of the domain.
  default boolean mayHave(TableColumn column, Domain domain) {
    return constant(column)
        .map(domain::contains)
        .or(() -> bounds(column).map(known -> domain.test(known) != Match.NONE))
        .orElse(!domain.isNone());
  }
}
