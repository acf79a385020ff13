package dev.sheaf.exec.nested;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.testing.Samples.Column;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Vector;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/// Random types and values, compared with a model that is a tree of plain values.
class NestedFormatTest extends SampledTest {
  private static final List<DataType> LEAVES =
      List.of(
          DataType.TINYINT,
          DataType.SMALLINT,
          DataType.INT,
          DataType.BIGINT,
          DataType.LARGEINT,
          DataType.DOUBLE,
          DataType.VARBINARY,
          DataType.VARBINARY);

  /// A leaf or a NULL has no children.
  private record Tree(Value value, List<Tree> children) implements Comparable<Tree> {
    @Override
    public int compareTo(Tree other) {
      if (value.isNull() || other.value.isNull() || children.size() + other.children.size() == 0) {
        return value.compareTo(other.value);
      }
      return Arrays.compare(children.toArray(Tree[]::new), other.children.toArray(Tree[]::new));
    }
  }

  @Property(tries = 150)
  void bytesOrderAsValuesDo(@ForAll long seed) {
    Samples samples = samples(seed);
    DataType type = nestedType(samples.random, 3);
    List<Tree> trees = Stream.generate(() -> tree(type, samples)).limit(30).toList();
    for (Tree left : trees) {
      for (Tree right : trees) {
        assertThat(Integer.signum(left.value.compareTo(right.value)))
            .isEqualTo(Integer.signum(left.compareTo(right)));
      }
      if (!left.value.isNull()) {
        assertThat(NestedValues.elements(left.value, type))
            .usingElementComparator(Value::compareTo)
            .isEqualTo(valuesOf(left.children));
      }
    }
  }

  @Property(tries = 150)
  void batchesComeApartAndGoTogetherInAnyPieces(@ForAll long seed) {
    Samples samples = samples(seed);
    DataType type = nestedType(samples.random, 2);
    int parts = type.fields().size();
    List<Value> pool =
        Stream.generate(() -> tree(type, samples).value)
            .filter(v -> !v.isNull())
            .limit(20)
            .toList();
    int rows = samples.random.nextInt(150);
    Column column =
        samples.column(PhysicalType.BYTES, rows, () -> pool.get(samples.random.nextInt(20)));
    List<Value> expected = new ArrayList<>();
    for (Value value : column.values()) {
      int forNull = type.kind() == TypeKind.STRUCT ? parts : 0;
      expected.addAll(
          value.isNull()
              ? Collections.nCopies(forNull, Value.NULL)
              : NestedValues.elements(value, type));
    }

    Unpacker unpacker = new Unpacker(type, samples.workspace);
    Packer packer = new Packer(type, samples.workspace);
    assertThat(Samples.valuesOf(packer.pack(unpacker.unpack(column.vector()))))
        .isEqualTo(column.values());
    Entries entries = unpacker.unpack(samples.workspace.newVectorBuffer().flatten(column.vector()));
    packer.start(entries.lengths(), rows, entries.validity());
    List<Value> found = new ArrayList<>();
    for (int from = 0, count; from < entries.parts().rows(); from += count) {
      count = Math.min(entries.parts().rows() - from, 1 + samples.random.nextInt(100));
      Batch slice = new SlicedBatch(entries.parts(), from, count);
      List<Vector> piece = IntStream.range(0, parts).mapToObj(slice::column).toList();
      IntStream.range(0, count).forEach(row -> piece.forEach(part -> found.add(part.get(row))));
      packer.append(piece);
    }

    assertThat(found).isEqualTo(expected);
    assertThat(Samples.valuesOf(packer.finish())).isEqualTo(column.values());
  }

  @Property(tries = 100)
  void listsSortAndFindAsValuesDo(@ForAll long seed) {
    Samples samples = samples(seed);
    DataType element = type(samples.random, 1);
    DataType type = DataType.array(element);
    List<Value> values =
        Stream.generate(() -> tree(element, samples).value)
            .limit(samples.random.nextInt(200))
            .toList();
    ElementList all = new ElementList(element, samples.workspace);
    ElementList distinct = new ElementList(element, samples.workspace);
    Value array = NestedValues.of(type, values);
    long view = samples.flat(PhysicalType.BYTES, List.of(array), null).address();
    NestedReader reader = new NestedReader(type, samples.workspace).at(view);
    Set<Value> seen = new TreeSet<>();

    int[] order = all.addAll(reader).order();
    for (int i = 0; i < values.size(); i++) {
      Value value = values.get(i);
      assertThat(distinct.addIfAbsent(all.get(i))).isEqualTo(seen.add(value));
    }
    assertThat(reader.count()).isEqualTo(values.size());
    assertThat(Arrays.stream(order, 0, values.size()))
        .isEqualTo(
            IntStream.range(0, values.size())
                .boxed()
                .sorted(Comparator.comparing(values::get))
                .toList());
  }

  @Property(tries = 200)
  void textReadsBack(@ForAll long seed) {
    Samples samples = samples(seed);
    DataType type = withText(nestedType(samples.random, 3));
    Value value = tree(type, samples).value;
    if (!value.isNull()) {
      String text = ValueText.format(value, type);
      assertThat(ValueText.tryParse(text, type, ZoneOffset.UTC)).as(text).contains(value);
      String cut = text.substring(0, samples.random.nextInt(text.length()));
      assertThat(ValueText.tryParse(cut, type, ZoneOffset.UTC)).as(cut).isEmpty();
    }
  }

  private static DataType withText(DataType type) {
    if (!type.isNested()) {
      return type.equals(DataType.VARBINARY) ? DataType.VARCHAR : type;
    }
    return type.withParts(type.fields().stream().map(part -> withText(part.type())).toList());
  }

  private static DataType type(SplittableRandom random, int depth) {
    return depth > 0 && random.nextInt(3) == 0
        ? nestedType(random, depth)
        : LEAVES.get(random.nextInt(LEAVES.size()));
  }

  private static DataType nestedType(SplittableRandom random, int depth) {
    DataType first = type(random, depth - 1);
    return switch (random.nextInt(4)) {
      case 0 -> DataType.map(first, type(random, depth - 1));
      case 1 -> DataType.struct(List.of("a", "b\"c"), List.of(first, type(random, depth - 1)));
      default -> DataType.array(first);
    };
  }

  private static Tree tree(DataType type, Samples samples) {
    SplittableRandom random = samples.random;
    if (random.nextInt(8) == 0) {
      return new Tree(Value.NULL, List.of());
    }
    if (!type.isNested()) {
      return new Tree(leaf(type, samples), List.of());
    }
    List<Tree> given = new ArrayList<>();
    Map<Tree, Tree> byKey = new TreeMap<>();
    for (int left = type.kind() == TypeKind.STRUCT ? 1 : random.nextInt(5); left > 0; left--) {
      List<Tree> entry = type.fields().stream().map(part -> tree(part.type(), samples)).toList();
      if (type.kind() != TypeKind.MAP || !entry.getFirst().value.isNull()) {
        given.addAll(entry);
        byKey.put(entry.getFirst(), entry.getLast());
      }
    }
    List<Tree> sorted = new ArrayList<>();
    byKey.forEach((key, value) -> sorted.addAll(List.of(key, value)));
    return new Tree(
        NestedValues.of(type, valuesOf(given)), type.kind() == TypeKind.MAP ? sorted : given);
  }

  private static Value leaf(DataType type, Samples samples) {
    SplittableRandom random = samples.random;
    return switch (type.kind()) {
      case DOUBLE -> Value.of(samples.real());
      case LARGEINT -> Value.ofHalves(samples.integer(8), samples.integer(8));
      case VARCHAR ->
          Value.of(
              random
                  .ints(random.nextInt(12), 0, 12)
                  .mapToObj(index -> "\0\1\"'\\,:]}é n".substring(index, index + 1))
                  .collect(Collectors.joining()));
      case VARBINARY -> {
        byte[] bytes = random.nextBoolean() ? samples.bytes() : new byte[random.nextInt(3)];
        if (bytes.length > 0 && random.nextBoolean()) {
          bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(3);
        }
        yield Value.of(bytes);
      }
      default -> Value.of(samples.integer(Layout.widthOf(type)));
    };
  }

  private static List<Value> valuesOf(List<Tree> trees) {
    return trees.stream().map(Tree::value).toList();
  }
}
