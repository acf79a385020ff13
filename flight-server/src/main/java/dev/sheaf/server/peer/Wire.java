package dev.sheaf.server.peer;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The bytes of what nodes send each other: trees of Sheaf's own records and enums, collections and
/// plain values. Nothing stored has this form, since it follows the classes; nodes check that they
/// are of one release.
public final class Wire {
  public static final Wire PLAIN =
      new Wire(
          List.of(
              new Adapter<>(UUID.class, UUID::toString, UUID::fromString),
              new Adapter<>(Instant.class, Instant::toString, Instant::parse),
              new Adapter<>(Duration.class, Duration::toNanos, Duration::ofNanos),
              new Adapter<ZoneId, String>(ZoneId.class, ZoneId::getId, ZoneId::of),
              new Adapter<BigInteger, byte[]>(
                  BigInteger.class, BigInteger::toByteArray, BigInteger::new),
              new Adapter<BigDecimal, String>(
                  BigDecimal.class, BigDecimal::toString, BigDecimal::new),
              new Adapter<long[], List<Long>>(long[].class, Longs::asList, Longs::toArray)));

  private static final String OWN_CLASSES = "dev.sheaf.";
  private static final Tag[] TAGS = Tag.values();

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return Shape.of(type);
        }
      };

  private final List<Adapter<?, ?>> adapters;
  private final Map<String, Class<?>> classes = new ConcurrentHashMap<>();

  /// Sends the values of a class as those of another.
  public record Adapter<T, F>(Class<T> type, Function<T, F> flatten, Function<F, T> rebuild) {}

  private enum Tag {
    NULL,
    FALSE,
    TRUE,
    INT,
    LONG,
    DOUBLE,
    STRING,
    BYTES,
    LIST,
    SET,
    MAP,
    ENUM,
    RECORD,
    ADAPTED,
    AGAIN
  }

  private record Shape(Constructor<?> constructor, List<Method> accessors) {
    static Shape of(Class<?> type) {
      List<RecordComponent> parts = List.of(type.getRecordComponents());
      try {
        Shape shape =
            new Shape(
                type.getDeclaredConstructor(
                    parts.stream().map(RecordComponent::getType).toArray(Class<?>[]::new)),
                parts.stream().map(RecordComponent::getAccessor).toList());
        shape.constructor.setAccessible(true);
        shape.accessors.forEach(accessor -> accessor.setAccessible(true));
        return shape;
      } catch (NoSuchMethodException e) {
        throw new LinkageError("A record lacks its constructor", e);
      }
    }
  }

  private Wire(List<Adapter<?, ?>> adapters) {
    this.adapters = adapters;
  }

  public Wire with(List<Adapter<?, ?>> more) {
    return new Wire(Stream.concat(adapters.stream(), more.stream()).toList());
  }

  public boolean adapts(Class<?> type) {
    return adapters.stream().anyMatch(each -> each.type.isAssignableFrom(type));
  }

  public ByteString encode(Object value) {
    ByteString.Output bytes = ByteString.newOutput();
    try {
      Writer writer = new Writer(CodedOutputStream.newInstance(bytes));
      writer.write(value);
      writer.out.flush();
      return bytes.toByteString();
    } catch (IOException | ReflectiveOperationException e) {
      throw SheafException.from(e);
    }
  }

  public <T> T decode(ByteString bytes, Class<T> type) {
    try {
      return requireNonNull(type.cast(new Reader(bytes.newCodedInput()).read()));
    } catch (IOException | ReflectiveOperationException e) {
      throw SheafException.from(e);
    }
  }

  private int adapterOf(Object value) {
    return Iterables.indexOf(adapters, each -> each.type.isInstance(value));
  }

  private Class<?> named(String name) throws ClassNotFoundException {
    Class<?> type = classes.get(name);
    if (type == null) {
      checkArgument(name.startsWith(OWN_CLASSES), "A message names the class %s", name);
      type = Class.forName(name, false, Wire.class.getClassLoader());
      classes.put(name, type);
    }
    return type;
  }

  /// A string, record or adapted value that comes again is sent as its number, which also keeps it
  /// one object.
  private final class Writer {
    final CodedOutputStream out;
    private final IdentityHashMap<Object, Integer> sent = new IdentityHashMap<>();

    Writer(CodedOutputStream out) {
      this.out = out;
    }

    void write(@Nullable Object value) throws IOException, ReflectiveOperationException {
      switch (value) {
        case null -> tag(Tag.NULL);
        case Boolean flag -> tag(flag ? Tag.TRUE : Tag.FALSE);
        case Integer number -> tag(Tag.INT).writeSInt32NoTag(number);
        case Long number -> tag(Tag.LONG).writeSInt64NoTag(number);
        case Double number -> tag(Tag.DOUBLE).writeDoubleNoTag(number);
        case byte[] bytes -> tag(Tag.BYTES).writeByteArrayNoTag(bytes);
        case List<?> list -> writeAll(Tag.LIST, list);
        case Set<?> set -> writeAll(Tag.SET, set);
        case Map<?, ?> map when adapterOf(map) < 0 -> {
          writeAll(Tag.MAP, map.keySet());
          writeAll(Tag.LIST, map.values());
        }
        case Enum<?> constant -> {
          tag(Tag.ENUM).writeUInt32NoTag(constant.ordinal());
          write(constant.getDeclaringClass().getName());
        }
        default -> writeOnce(value);
      }
    }

    private void writeOnce(Object value) throws IOException, ReflectiveOperationException {
      Integer number = sent.get(value);
      if (number != null) {
        tag(Tag.AGAIN).writeUInt32NoTag(number);
        return;
      }
      int adapter = adapterOf(value);
      if (value instanceof String text) {
        tag(Tag.STRING).writeStringNoTag(text);
      } else if (adapter >= 0) {
        tag(Tag.ADAPTED).writeUInt32NoTag(adapter);
        write(flatten(adapters.get(adapter), value));
      } else {
        checkArgument(value instanceof Record, "A %s cannot be sent", value.getClass());
        tag(Tag.RECORD);
        write(value.getClass().getName());
        for (Method accessor : SHAPES.get(value.getClass()).accessors) {
          write(accessor.invoke(value));
        }
      }
      sent.put(value, sent.size());
    }

    private void writeAll(Tag tag, Collection<?> values)
        throws IOException, ReflectiveOperationException {
      tag(tag).writeUInt32NoTag(values.size());
      for (Object value : values) {
        write(value);
      }
    }

    private static <T> Object flatten(Adapter<T, ?> adapter, Object value) {
      return adapter.flatten.apply(adapter.type.cast(value));
    }

    @CanIgnoreReturnValue
    private CodedOutputStream tag(Tag tag) throws IOException {
      out.writeUInt32NoTag(tag.ordinal());
      return out;
    }
  }

  private final class Reader {
    private final CodedInputStream in;
    private final List<Object> received = new ArrayList<>();

    Reader(CodedInputStream in) {
      this.in = in;
    }

    @Nullable Object read() throws IOException, ReflectiveOperationException {
      return switch (TAGS[in.readUInt32()]) {
        case NULL -> null;
        case FALSE -> false;
        case TRUE -> true;
        case INT -> in.readSInt32();
        case LONG -> in.readSInt64();
        case DOUBLE -> in.readDouble();
        case BYTES -> in.readByteArray();
        case LIST -> Collections.unmodifiableList(readAll());
        case SET -> Collections.unmodifiableSet(new LinkedHashSet<>(readAll()));
        case MAP -> {
          List<@Nullable Object> keys = readAll();
          Iterator<?> values = ((List<?>) requireNonNull(read())).iterator();
          Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
          keys.forEach(key -> map.put(key, values.next()));
          yield Collections.unmodifiableMap(map);
        }
        case ENUM -> {
          int ordinal = in.readUInt32();
          yield requireNonNull(readClass().getEnumConstants())[ordinal];
        }
        case STRING -> remember(in.readString());
        case ADAPTED -> remember(rebuild(adapters.get(in.readUInt32()), requireNonNull(read())));
        case RECORD -> {
          Shape shape = SHAPES.get(readClass());
          yield remember(shape.constructor.newInstance(readSome(shape.accessors.size()).toArray()));
        }
        case AGAIN -> received.get(in.readUInt32());
      };
    }

    private Class<?> readClass() throws IOException, ReflectiveOperationException {
      return named((String) requireNonNull(read()));
    }

    private List<@Nullable Object> readAll() throws IOException, ReflectiveOperationException {
      return readSome(in.readUInt32());
    }

    private List<@Nullable Object> readSome(int count)
        throws IOException, ReflectiveOperationException {
      List<@Nullable Object> values = new ArrayList<>();
      while (values.size() < count) {
        values.add(read());
      }
      return values;
    }

    private Object remember(Object value) {
      received.add(value);
      return value;
    }

    @SuppressWarnings("unchecked") // It is what the same adapter made.
    private static <F> Object rebuild(Adapter<?, F> adapter, Object flat) {
      return adapter.rebuild.apply((F) flat);
    }
  }
}
