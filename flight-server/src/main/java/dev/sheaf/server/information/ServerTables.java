package dev.sheaf.server.information;

import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DATETIME;
import static dev.sheaf.exec.type.DataType.VARCHAR;
import static dev.sheaf.server.information.InformationSchema.CHARACTER_SET;
import static dev.sheaf.server.information.InformationSchema.COLLATION;

import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/// The system tables about settings and the server, and those that tools expect for things that
/// Sheaf has none of.
final class ServerTables {
  /// MySQL's number for [InformationSchema#COLLATION].
  private static final int COLLATION_ID = 309;

  private ServerTables() {}

  static List<SystemTable<?>> all() {
    return List.of(
        LoadTables.loads(null),
        ViewReport.all(),
        AccessReports.processes(),
        AccessReports.auditLog(),
        variables("session_variables", Surroundings::settings),
        variables("global_variables", _ -> Settings.DEFAULT),
        oneRow("character_sets")
            .constant("CHARACTER_SET_NAME", CHARACTER_SET)
            .constant("DEFAULT_COLLATE_NAME", COLLATION)
            .constant("DESCRIPTION", "UTF-8 Unicode")
            .number("MAXLEN", _ -> 4),
        oneRow("collations")
            .constant("COLLATION_NAME", COLLATION)
            .constant("CHARACTER_SET_NAME", CHARACTER_SET)
            .number("ID", _ -> COLLATION_ID)
            .constant("IS_DEFAULT", "Yes")
            .constant("IS_COMPILED", "Yes")
            .number("SORTLEN", _ -> 1)
            .constant("PAD_ATTRIBUTE", "NO PAD"),
        oneRow("engines")
            .constant("ENGINE", InformationSchema.ENGINE)
            .constant("SUPPORT", "DEFAULT")
            .constant("COMMENT", "Sorted, columnar segments")
            .constant("TRANSACTIONS", "NO")
            .constant("XA", "NO")
            .constant("SAVEPOINTS", "NO"),
        constraints("referential_constraints")
            .absent(VARCHAR, "UNIQUE_CONSTRAINT_CATALOG", "UNIQUE_CONSTRAINT_SCHEMA")
            .absent(VARCHAR, "UNIQUE_CONSTRAINT_NAME", "MATCH_OPTION", "UPDATE_RULE", "DELETE_RULE")
            .absent(VARCHAR, "TABLE_NAME", "REFERENCED_TABLE_NAME"),
        constraints("check_constraints").absent(VARCHAR, "CHECK_CLAUSE"),
        SystemTable.empty("routines")
            .absent(VARCHAR, "SPECIFIC_NAME", "ROUTINE_CATALOG", "ROUTINE_SCHEMA", "ROUTINE_NAME")
            .absent(VARCHAR, "ROUTINE_TYPE", "DATA_TYPE", "DTD_IDENTIFIER", "ROUTINE_BODY")
            .absent(VARCHAR, "ROUTINE_DEFINITION", "EXTERNAL_NAME", "EXTERNAL_LANGUAGE")
            .absent(VARCHAR, "PARAMETER_STYLE", "IS_DETERMINISTIC", "SQL_DATA_ACCESS", "SQL_PATH")
            .absent(VARCHAR, "SECURITY_TYPE")
            .absent(DATETIME, "CREATED", "LAST_ALTERED")
            .absent(VARCHAR, "SQL_MODE", "ROUTINE_COMMENT", "DEFINER", "CHARACTER_SET_CLIENT")
            .absent(VARCHAR, "COLLATION_CONNECTION", "DATABASE_COLLATION"),
        SystemTable.empty("triggers")
            .absent(VARCHAR, "TRIGGER_CATALOG", "TRIGGER_SCHEMA", "TRIGGER_NAME")
            .absent(VARCHAR, "EVENT_MANIPULATION", "EVENT_OBJECT_CATALOG", "EVENT_OBJECT_SCHEMA")
            .absent(VARCHAR, "EVENT_OBJECT_TABLE")
            .absent(BIGINT, "ACTION_ORDER")
            .absent(VARCHAR, "ACTION_CONDITION", "ACTION_STATEMENT", "ACTION_ORIENTATION")
            .absent(VARCHAR, "ACTION_TIMING")
            .absent(DATETIME, "CREATED")
            .absent(VARCHAR, "SQL_MODE", "DEFINER"));
  }

  private static SystemTable<?> variables(String name, Function<Surroundings, Settings> settings) {
    return new SystemTable<Map.Entry<String, String>>(
            name, here -> Variables.of(settings.apply(here)).entrySet().stream())
        .text("VARIABLE_NAME", Map.Entry::getKey)
        .text("VARIABLE_VALUE", Map.Entry::getValue);
  }

  private static SystemTable<Surroundings> oneRow(String name) {
    return new SystemTable<>(name, Stream::of);
  }

  private static SystemTable<?> constraints(String name) {
    return SystemTable.empty(name)
        .absent(VARCHAR, "CONSTRAINT_CATALOG", "CONSTRAINT_SCHEMA", "CONSTRAINT_NAME");
  }
}
