package dev.sheaf.planner.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One clause of ALTER TABLE, as it was written.
public sealed interface Alteration {
  /// One that changes nothing but the table's definition, and so may stand beside others.
  sealed interface Redefinition extends Alteration {}

  record AddColumn(TableClauses.Column column, Place place) implements Redefinition {}

  /// What the column does not mention stays as it is.
  record ModifyColumn(TableClauses.Column column, Place place) implements Redefinition {}

  record DropColumn(Name name) implements Redefinition {}

  record RenameColumn(Name from, Name to) implements Redefinition {}

  record AddIndex(TableClauses.Index index, boolean ifNotExists) implements Redefinition {}

  record DropIndex(Name name, boolean ifExists) implements Redefinition {}

  record SetProperties(List<TableClauses.Property> properties) implements Redefinition {}

  record SetComment(String comment) implements Redefinition {}

  record OrderBy(List<Name> columns) implements Redefinition {}

  record Distribute(TableClauses.Bucketing bucketing) implements Redefinition {}

  record Rename(Name to) implements Alteration {}

  record Swap(Name other) implements Alteration {}

  record AddPartitions(
      TableClauses.Partition partitions,
      boolean ifNotExists,
      TableClauses.@Nullable Bucketing bucketing)
      implements Alteration {}

  record DropPartitions(List<Name> names, boolean ifExists, boolean force) implements Alteration {}

  record Compact(boolean cumulative, List<Name> partitions) implements Alteration {}

  record AddRollup(
      Name name, List<Name> columns, List<Name> sortKey, List<TableClauses.Property> properties)
      implements Alteration {}

  record DropRollup(Name name, boolean ifExists) implements Alteration {}

  /// Where a column is to stand: first, after another, or if neither, at the end or where it is.
  record Place(boolean first, @Nullable Name after) {
    public static final Place ANY = new Place(false, null);
  }
}
