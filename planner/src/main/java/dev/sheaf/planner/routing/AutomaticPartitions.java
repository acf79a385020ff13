package dev.sheaf.planner.routing;

import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/// Defines the partition that a key calls for.
final class AutomaticPartitions {
  private static final Value BEFORE_ALL_TIMES = Value.of(Long.MIN_VALUE);
  private static final int LONGEST_PLAIN_NAME = 50;

  private AutomaticPartitions() {}

  /// Empty if the table's partitions are all declared.
  static Optional<PartitionDefinition> holding(List<Value> key, TableDefinition table) {
    return switch (table.partitioning()) {
      case PartitionScheme.ByTime scheme -> Optional.of(period(key.getFirst(), scheme, table));
      case PartitionScheme.ByList scheme when scheme.automatic() -> Optional.of(listed(key, table));
      case PartitionScheme.ByList _, PartitionScheme.ByRange _, PartitionScheme.Single _ ->
          Optional.empty();
    };
  }

  private static PartitionDefinition period(
      Value value, PartitionScheme.ByTime scheme, TableDefinition table) {
    if (value.isNull()) {
      return new PartitionDefinition(
          "p_null", new PartitionKeys.Between(List.of(), List.of(BEFORE_ALL_TIMES)), 0);
    }
    DataType type = table.column(scheme.columnId()).type();
    PartitionKeys slice = scheme.unit().slice(value, scheme.count(), type);
    return new PartitionDefinition(
        "p" + scheme.unit().label(slice.first().getFirst(), type), slice, 0);
  }

  /// Names ignore case and have few characters to choose from, so a name that does not spell its
  /// key out exactly ends in a digest of it.
  private static PartitionDefinition listed(List<Value> key, TableDefinition table) {
    List<String> parts = new ArrayList<>();
    boolean exact = true;
    for (int index = 0; index < key.size(); index++) {
      Value value = key.get(index);
      DataType type = table.column(table.partitioning().columnIds().get(index)).type();
      String text = ValueText.format(value, type);
      String part = text.replaceAll("[^A-Za-z0-9]", "");
      boolean isFixedForm = type.kind() == TypeKind.DATE;
      exact &= !value.isNull() && (isFixedForm || text.matches("[a-z0-9]+"));
      parts.add(part);
    }
    String name = "p" + String.join("_", parts);
    if (!exact || name.length() > LONGEST_PLAIN_NAME) {
      long digest = key.stream().mapToLong(Hashes::of).reduce(0, Hashes::combine);
      name =
          name.substring(0, Math.min(name.length(), LONGEST_PLAIN_NAME))
              + "_"
              + HexFormat.of().toHexDigits(digest);
    }
    return new PartitionDefinition(name, new PartitionKeys.Listed(List.of(key)), 0);
  }
}
