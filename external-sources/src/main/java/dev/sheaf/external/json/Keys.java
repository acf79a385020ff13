package dev.sheaf.external.json;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.json.JsonMembers;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.external.file.ColumnNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Finds the column of each member of row after row. Rows mostly have their members in one order,
/// so the key that came in the same place before is tried first.
final class Keys {
  /// The member is to be left out.
  static final int IGNORED = -1;

  /// Its column has just been added.
  static final int NEW = -2;

  /// There is no further member.
  static final int END = -3;

  private final List<String> columns;
  private final Map<String, Integer> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final UnaryOperator<@Nullable String> columnOfKey;
  private final Runnable beforeAdding;
  private final TextBuilder key = new TextBuilder();
  private byte[][] usualLeads = new byte[0][];
  private int[] usualColumns = new int[0];

  /// @param columnOfKey gives null for a key to ignore
  Keys(List<String> columns, UnaryOperator<@Nullable String> columnOfKey, Runnable beforeAdding) {
    this.columns = new ArrayList<>(columns);
    this.columnOfKey = columnOfKey;
    this.beforeAdding = beforeAdding;
    columns.forEach(name -> byName.put(name, byName.size()));
  }

  List<String> columns() {
    return columns;
  }

  /// Moves to the value of the member that is at this place in its row, and returns its column.
  int next(JsonMembers member, int place) {
    if (place < usualLeads.length
        && usualLeads[place] != null
        && member.nextHasLead(usualLeads[place])) {
      return usualColumns[place];
    }
    return member.nextKey() ? learn(member, place) : END;
  }

  private int learn(JsonMembers member, int place) {
    String name = columnOfKey.apply(member.appendKey(key.clear()).toString());
    Integer column = name == null ? Integer.valueOf(IGNORED) : byName.get(name);
    if (column == null) {
      beforeAdding.run();
      byName.put(requireNonNull(name), columns.size());
      columns.add(name);
      return NEW;
    }
    if (place < ColumnNames.MAX_COLUMNS) {
      if (place >= usualLeads.length) {
        usualLeads = Arrays.copyOf(usualLeads, 2 * place + 8);
        usualColumns = Arrays.copyOf(usualColumns, usualLeads.length);
      }
      usualLeads[place] = member.lead();
      usualColumns[place] = column;
    }
    return column;
  }
}
