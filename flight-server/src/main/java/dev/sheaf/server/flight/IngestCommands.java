package dev.sheaf.server.flight;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.PartitionRules;
import dev.sheaf.server.statement.IngestMode;
import dev.sheaf.server.statement.IngestOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableExistsOption;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableNotExistOption;
import org.jspecify.annotations.Nullable;

/// Flight SQL's way to say what an ingest does about its table.
public final class IngestCommands {
  private IngestCommands() {}

  /// The command that loads a table of `database`, or of the session's own if that is null.
  public static CommandStatementIngest of(
      @Nullable String database, String table, IngestMode mode) {
    var command =
        CommandStatementIngest.newBuilder()
            .setTable(table)
            .setTableDefinitionOptions(options(mode));
    return (database == null ? command : command.setSchema(database)).build();
  }

  /// Options may also come as headers, which is the only way that ADBC has to send them.
  static IngestOptions optionsOf(CommandStatementIngest command, CallHeaders headers) {
    Map<String, String> options = new HashMap<>(command.getOptionsMap());
    for (String name : List.of("label", "partial_update", "partial_columns")) {
      if (headers.containsKey(name)) {
        options.putIfAbsent(name, headers.get(name));
      }
    }
    String label = "";
    boolean partialUpdate = false;
    for (Map.Entry<String, String> option : options.entrySet()) {
      String value = option.getValue();
      switch (option.getKey()) {
        case "label" -> label = value;
        case "partial_update", "partial_columns" ->
            partialUpdate =
                PartitionRules.parseFlag(value)
                    .orElseThrow(
                        () ->
                            new SheafException(
                                ErrorCode.INVALID_VALUE, option.getKey() + " takes true or false"));
        default ->
            throw new SheafException(
                ErrorCode.NOT_SUPPORTED,
                "An ingest's options are label and partial_update, not " + option.getKey());
      }
    }
    return new IngestOptions(modeOf(command), label, partialUpdate);
  }

  /// The name of the part that an ingest adds to a stage, whose beginning has settled all else.
  static String partOf(CommandStatementIngest command) {
    if (!command.getOptionsMap().keySet().equals(Set.of("part"))) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "An ingest with a transaction adds to a stage, and takes the one option 'part'");
    }
    return command.getOptionsOrThrow("part");
  }

  private static IngestMode modeOf(CommandStatementIngest command) {
    if (command.getTemporary()) {
      throw new SheafException(ErrorCode.NOT_SUPPORTED, "An ingest takes no temporary table");
    }
    for (IngestMode mode : IngestMode.values()) {
      if (options(mode).equals(command.getTableDefinitionOptions())) {
        return mode;
      }
    }
    throw new SheafException(
        ErrorCode.INVALID_STATEMENT,
        "An ingest's mode must be create, append, replace or create_append");
  }

  private static TableDefinitionOptions options(IngestMode mode) {
    return TableDefinitionOptions.newBuilder()
        .setIfNotExist(
            mode == IngestMode.APPEND
                ? TableNotExistOption.TABLE_NOT_EXIST_OPTION_FAIL
                : TableNotExistOption.TABLE_NOT_EXIST_OPTION_CREATE)
        .setIfExists(
            switch (mode) {
              case CREATE -> TableExistsOption.TABLE_EXISTS_OPTION_FAIL;
              case REPLACE -> TableExistsOption.TABLE_EXISTS_OPTION_REPLACE;
              case APPEND, CREATE_OR_APPEND -> TableExistsOption.TABLE_EXISTS_OPTION_APPEND;
            })
        .build();
  }
}
