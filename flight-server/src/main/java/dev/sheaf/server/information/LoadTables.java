package dev.sheaf.server.information;

import com.google.common.base.Strings;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.server.history.LoadHistory;
import dev.sheaf.server.history.LoadRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// The tables about loads, with StarRocks's names for the columns that it has too.
final class LoadTables {
  private LoadTables() {}

  /// Of one database, or if that is null of all.
  static SystemTable<LoadRecord> loads(@Nullable String database) {
    return new SystemTable<LoadRecord>(
            "loads",
            here ->
                here.loads()
                    .filter(
                        load ->
                            database == null
                                || load.database().isEmpty()
                                || Names.same(load.database(), database)))
        .number("JobId", LoadRecord::id)
        .text("Label", load -> Strings.emptyToNull(load.label()))
        .text("DbName", load -> Strings.emptyToNull(load.database()))
        .text("TableName", LoadRecord::table)
        .text("Type", load -> load.kind().name())
        .text("State", load -> load.state().name())
        .number("ScanRows", load -> load.counts().rows())
        .number("FilteredRows", load -> load.counts().rejected())
        .number("UnselectedRows", load -> load.counts().unselected())
        .number(
            "SinkRows",
            load -> load.state() == LoadRecord.State.CANCELLED ? 0 : load.counts().accepted())
        .number("ScanBytes", LoadRecord::bytes)
        .time("CreateTime", load -> Instant.ofEpochMilli(load.startMillis()))
        .time(
            "LoadFinishTime",
            load -> load.hasEnded() ? Instant.ofEpochMilli(load.endMillis()) : null)
        .text("ErrorMsg", load -> Strings.emptyToNull(load.error()));
  }

  static ExternalTable rejectedRows(String labelOrId, Surroundings here) {
    LoadRecord load =
        here.facts()
            .loads()
            .find(here.rights(), null, labelOrId)
            .orElseThrow(
                () ->
                    new SheafException(
                        ErrorCode.NOT_FOUND,
                        "No recent load has the label or id '%s'; SHOW LOAD lists them"
                            .formatted(labelOrId)));
    SystemTable<Void> none = SystemTable.empty("rejected_rows");
    LoadHistory.rejectedFields().forEach(field -> none.absent(field.type(), field.name()));
    return here.facts().loads().rejectedRows(load).orElseGet(() -> none.in(here));
  }
}
