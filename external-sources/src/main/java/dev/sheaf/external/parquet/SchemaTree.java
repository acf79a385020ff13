package dev.sheaf.external.parquet;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.external.parquet.ParquetColumn.Levels;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/// Turns a Parquet schema into columns. Lists and maps are recognised in every layout that the
/// format has had.
final class SchemaTree {
  /// Of the schema's own groups, of which a list takes two.
  private static final int MAX_DEPTH = 100;

  private final Iterator<SchemaElement> elements;
  private final List<ParquetColumn> columns = new ArrayList<>();
  private final IdentityHashMap<ParquetColumn, SchemaElement> elementsByColumn =
      new IdentityHashMap<>();
  private int leaves;

  private record Node(SchemaElement element, List<Node> children, int chunk) {
    boolean repeats() {
      return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    boolean isList() {
      return element.getConverted_type() == ConvertedType.LIST
          || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
    }

    boolean isMap() {
      return element.getConverted_type() == ConvertedType.MAP
          || (element.isSetLogicalType() && element.getLogicalType().isSetMAP())
          || (element.getConverted_type() == ConvertedType.MAP_KEY_VALUE && !repeats());
    }
  }

  /// @param schema the tree, listed depth first
  SchemaTree(List<SchemaElement> schema) {
    this.elements = schema.iterator();
    for (Node node : read(0).children) {
      columns.add(field(node, node.element.getName(), new Levels(0, 0)));
    }
    Damage.check(!columns.isEmpty() && !elements.hasNext(), "the schema is malformed");
  }

  List<ParquetColumn> columns() {
    return columns;
  }

  /// That of a top-level column, or of a struct's part.
  SchemaElement elementOf(ParquetColumn column) {
    return requireNonNull(elementsByColumn.get(column));
  }

  /// How many chunks each row group has.
  int leaves() {
    return leaves;
  }

  private Node read(int depth) {
    Damage.check(depth <= MAX_DEPTH, "the schema nests more than " + MAX_DEPTH + " deep");
    SchemaElement element = elements.next();
    List<Node> children = new ArrayList<>();
    while (children.size() < element.getNum_children()) {
      children.add(read(depth + 1));
    }
    return new Node(element, children, children.isEmpty() ? leaves++ : -1);
  }

  /// Every part goes by the name of its top-level column, for errors.
  private ParquetColumn field(Node node, String name, Levels above) {
    Levels own = above.below(node.element.getRepetition_type());
    ParquetColumn value = value(node, name, own);
    ParquetColumn column =
        node.repeats()
            ? nested(
                name,
                above.definition(),
                own,
                List.of(value),
                types -> DataType.array(types.getFirst()))
            : value;
    elementsByColumn.put(column, node.element);
    return column;
  }

  /// One occurrence of a node.
  private ParquetColumn value(Node node, String name, Levels own) {
    if (node.children.isEmpty()) {
      return ParquetTypes.columnOf(node.element, name, node.chunk, own);
    }
    Node entry = node.children.getFirst();
    if (!(node.isList() || node.isMap()) || node.children.size() > 1 || !entry.repeats()) {
      List<String> names = node.children.stream().map(child -> child.element.getName()).toList();
      return nested(
          name,
          own.definition(),
          own,
          fields(node, name, own),
          types -> DataType.struct(names, types));
    }
    Levels inner = own.below(FieldRepetitionType.REPEATED);
    if (node.isMap() && entry.children.size() == 2) {
      return nested(
          name,
          own.definition(),
          inner,
          fields(entry, name, inner),
          types -> DataType.map(types.getFirst(), types.getLast()));
    }
    String entryName = entry.element.getName();
    boolean isWrapper =
        entry.children.size() == 1
            && !entry.children.getFirst().repeats()
            && !entryName.equals("array")
            && !entryName.equals(node.element.getName() + "_tuple");
    List<ParquetColumn> element =
        isWrapper ? fields(entry, name, inner) : List.of(value(entry, name, inner));
    return nested(
        name, own.definition(), inner, element, types -> DataType.array(types.getFirst()));
  }

  private List<ParquetColumn> fields(Node group, String name, Levels levels) {
    return group.children.stream().map(child -> field(child, name, levels)).toList();
  }

  private static ParquetColumn nested(
      String name,
      int defined,
      Levels entry,
      List<ParquetColumn> parts,
      Function<List<DataType>, DataType> typeOf) {
    for (ParquetColumn part : parts) {
      if (part instanceof ParquetColumn.Unsupported) {
        return part;
      }
    }
    try {
      DataType type = typeOf.apply(parts.stream().map(part -> part.field().type()).toList());
      return new ParquetColumn.Nested(new Field(name, type, true), defined, entry, parts);
    } catch (SheafException e) {
      return new ParquetColumn.Unsupported(name, "nested past a limit (" + e.getMessage() + ")");
    }
  }
}
