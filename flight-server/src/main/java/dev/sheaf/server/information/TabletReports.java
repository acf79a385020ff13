package dev.sheaf.server.information;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.ColumnLayout;
import dev.sheaf.store.segment.Segment;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The lowest steps of SHOW PROC: a tablet's rowsets, their segments, and the columns of those.
record TabletReports(Surroundings here, Reports.Tablet tablet) {
  /// A rowset that the tablet has, or has had and still keeps the files of.
  record RowsetRow(long id, long first, long last, String state, List<Part> parts) {
    long sum(ToLongFunction<Part> measure) {
      return parts.stream().mapToLong(measure).sum();
    }

    List<Part.Stored> segments() {
      return ImmutableList.copyOf(Iterables.filter(parts, Part.Stored.class));
    }
  }

  /// @param layout empty if the column was added after the segment was written
  private record ColumnRow(ColumnDefinition column, Supplier<Optional<ColumnLayout>> layout) {
    <V> @Nullable V get(Function<ColumnLayout, V> part) {
      return layout.get().map(part).orElse(null);
    }
  }

  static String nameOf(Part.Stored part) {
    return part.segment().id().fileName();
  }

  List<RowsetRow> rowsetRows() {
    Stream<RowsetRow> present =
        tablet.rowsets().stream()
            .map(
                each ->
                    new RowsetRow(
                        each.id(),
                        each.firstVersion(),
                        each.lastVersion(),
                        each.isBuffered() ? "BUFFERED" : "VISIBLE",
                        each.parts()));
    Stream<RowsetRow> stale =
        here.catalog()
            .staleRowsets(tablet.table().id())
            .filter(each -> each.tabletNumber() == tablet.id())
            .map(
                each ->
                    new RowsetRow(
                        each.id(),
                        each.firstVersion(),
                        each.lastVersion(),
                        "STALE",
                        Lists.transform(each.segments(), Part.Stored::new)));
    return Stream.concat(present, stale).toList();
  }

  SystemTable<?> rowsets() {
    return Reports.listing("rowsets", rowsetRows())
        .number("RowsetId", RowsetRow::id)
        .text("Version", each -> "[" + each.first + "-" + each.last + "]")
        .text("State", RowsetRow::state)
        .number("Segments", each -> each.segments().size())
        .number("RowCount", each -> each.sum(Part::rows))
        .number("DeletedRows", each -> each.sum(part -> part.marks().count()))
        .number("DataSize", each -> each.sum(Part::bytes));
  }

  SystemTable<?> segments(RowsetRow rowset) {
    return Reports.listing("segments", rowset.segments())
        .text("Segment", TabletReports::nameOf)
        .number("RowCount", Part::rows)
        .number("DeletedRows", part -> part.marks().count())
        .number("DataSize", Part::bytes);
  }

  /// The file is read only as the statement runs, when it cannot be deleted.
  SystemTable<?> columns(Part.Stored part) {
    List<ColumnRow> rows =
        tablet.table().definition().columns().stream()
            .map(column -> new ColumnRow(column, Suppliers.memoize(() -> layoutOf(part, column))))
            .toList();
    return Reports.listing("columns", rows)
        .text("ColumnName", row -> row.column.name())
        .text("Type", row -> row.column.type().toString())
        .text("Encoding", row -> row.get(ColumnLayout::encodings))
        .text("Compression", row -> row.get(ColumnLayout::compressions))
        .number("Pages", row -> row.get(ColumnLayout::pages))
        .number("DataSize", row -> row.get(ColumnLayout::dataBytes))
        .text("Indexes", row -> row.get(ColumnLayout::indexes))
        .number("IndexSize", row -> row.get(ColumnLayout::indexBytes));
  }

  private Optional<ColumnLayout> layoutOf(Part.Stored part, ColumnDefinition column) {
    Segment segment = here.facts().store().open(part.segment());
    return segment.has(column.id())
        ? Optional.of(new ColumnLayout(segment.column(column.id())))
        : Optional.empty();
  }
}
