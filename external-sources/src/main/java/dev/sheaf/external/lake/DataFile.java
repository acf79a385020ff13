package dev.sheaf.external.lake;
import java.util.Optional;
import dev.sheaf.external.parquet.TableColumn;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.domain.Bounds;

/// One Parquet file of a snapshot, and what its table's metadata says of it.
public interface DataFile {
  String location();

  /// Deleted ones too, or an estimate of that.
  long rows();

  /// The value that the column has throughout, as the table's partitions give it.
  Optional<Value> constant(TableColumn column);

  Optional<Bounds> bounds(TableColumn column);

  /// May wait for the network.
  Deletions deletions(DeleteFiles files);

  /// False only if no row has a value of the domain.
  default boolean mayHave(TableColumn column, Domain domain) {
    return constant(column).map(domain::contains).or(() -> bounds(column).map(known -> domain.test(known) != Match.NONE)).orElse(!domain.isNone());
  }
}
