package dev.sheaf.server.http;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.Properties;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.parse.Parser;
import dev.sheaf.server.statement.LoadRequest;
import io.javalin.http.Context;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Reads a Stream Load's options, with the defaults that the peers give them.
final class LoadHeaders {
  /// To ignore these would load other rows than were meant.
  private static final List<String> REFUSED =
      List.of(
          "merge_condition",
          "temporary_partitions",
          "function_column.sequence_col",
          "envelope",
          "sql");

  private static final String DELETE_SIGN = "__DORIS_DELETE_SIGN__";

  private final Context call;

  LoadHeaders(Context call) {
    this.call = call;
  }

  /// Empty if there is none. HTTP has headers in Latin-1, but clients send UTF-8.
  String text(String name) {
    return new String(
        Strings.nullToEmpty(call.header(name)).getBytes(StandardCharsets.ISO_8859_1),
        StandardCharsets.UTF_8);
  }

  boolean flag(String name) {
    return properties(name).flag(name).orElse(false);
  }

  Optional<Integer> timeoutSeconds() {
    return properties("timeout").count("timeout");
  }

  LoadRequest request(String database, String table, String label) {
    for (String name : REFUSED) {
      if (!text(name).isEmpty()) {
        throw new SheafException(
            ErrorCode.NOT_SUPPORTED, "Stream Load does not take the header " + name);
      }
    }
    boolean isPartial =
        flag("partial_update")
            || flag("partial_columns")
            || choice("unique_key_update_mode", "upsert", "update_fixed_columns") == 1;
    if (isPartial && text("columns").isEmpty() && Names.key(text("format")).equals("json")) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "A partial update from JSON needs the header columns, since a member that a row lacks is NULL");
    }
    return new LoadRequest(
        database,
        table,
        label,
        false,
        isPartial,
        columns(),
        text("where"),
        names("hidden_columns"),
        names("partitions"),
        true,
        options());
  }

  private String columns() {
    String deletes =
        switch (choice("merge_type", "append", "delete", "merge")) {
          case 0 -> "";
          case 1 -> DELETE_SIGN + " = 1";
          default -> {
            // Parsed alone first, so that it is one condition and no more.
            var _ = Parser.expression(text("delete"));
            yield "%s = if(%s\n, 1, 0)".formatted(DELETE_SIGN, text("delete"));
          }
        };
    String listed = text("columns");
    List<String> hidden =
        listed.isEmpty()
            ? List.of()
            : names("hidden_columns").stream()
                .filter(name -> !listed.contains(name))
                .map(Names::quote)
                .toList();
    return Streams.concat(Stream.of(listed), hidden.stream(), Stream.of(deletes))
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("\n,"));
  }

  private Map<String, String> options() {
    Map<String, String> options = new HashMap<>();
    for (String name : Iterables.concat(ReadOptions.NAMES.keySet(), ReadOptions.ALIASES.keySet())) {
      if (call.header(name) != null) {
        options.put(ReadOptions.ALIASES.getOrDefault(name, name), text(name));
      }
    }
    String format = Names.key(options.getOrDefault("format", "csv"));
    boolean hasNames = format.equals("csv_with_names");
    if (format.equals("csv_with_names_and_types")) {
      options.put("skip_header", "2");
    }
    options.put("format", format.startsWith("csv_with_names") ? "csv" : format);
    options.putIfAbsent("round_decimals", "true");
    options.putIfAbsent("header", Boolean.toString(hasNames));
    // A file that names its columns is taken as people save one; any other is a program's.
    if (!Names.key(options.get("header")).matches("true|1")) {
      options.putIfAbsent("column_separator", "\t");
      options.putIfAbsent("row_delimiter", "\n");
      options.putIfAbsent("enclose", flag("trim_double_quotes") ? "\"" : "");
      options.putIfAbsent("empty_is_null", "false");
      options.putIfAbsent("keep_empty_rows", "true");
      options.putIfAbsent("encoding", "UTF-8");
    }
    // HTTP drops the white space around a header's value, so this was a tab.
    options.replace("column_separator", "", "\t");
    return options;
  }

  /// The position of the header's value among these, or 0 if there is none.
  private int choice(String name, String... values) {
    List<String> known = List.of(values);
    return properties(name)
        .parse(
            name,
            String.join(" or ", values),
            text -> known.contains(Names.key(text)) ? text : null)
        .map(text -> known.indexOf(Names.key(text)))
        .orElse(0);
  }

  private List<String> names(String name) {
    return properties(name).names(name);
  }

  private Properties properties(String name) {
    return new Properties(
        text(name).isEmpty() ? Map.of() : Map.of(name, text(name)), List.of(name), Map.of());
  }
}
