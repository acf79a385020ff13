package dev.sheaf.external.lake;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.SourceTable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The snapshots and footers that have been read lately. A key stands for the very files that one
/// was read from, so none is ever stale.
public final class Snapshots {
  private static final int HEAP_PARTS = 32;

  private final Cache<Object, Known> known =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_PARTS)
          .weigher((Object _, Known each) -> Ints.saturatedCast(each.bytes))
          .build();

  private record Known(Object value, long bytes) {}

  /// A library's failure is reported as one of the table's.
  public SourceTable get(String table, List<Object> key, Supplier<LakeTable> loader) {
    return get(key, LakeTable.class, () -> reading(table, loader), LakeTable::weight);
  }

  /// No lock is held, so that each statement waits for a slow source only once.
  public <T> T get(Object key, Class<T> type, Supplier<T> loader, ToLongFunction<T> weight) {
    Known found = known.getIfPresent(key);
    if (found == null) {
      T value = loader.get();
      found = new Known(value, weight.applyAsLong(value));
      known.put(key, found);
    }
    return type.cast(found.value);
  }

  public static <T> T reading(String what, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw Throwables.getCausalChain(e).stream()
          .filter(SheafException.class::isInstance)
          .map(SheafException.class::cast)
          .findFirst()
          .orElseGet(() -> failure(what, e));
    }
  }

  private static SheafException failure(String what, RuntimeException cause) {
    Throwable root = Throwables.getRootCause(cause);
    String message =
        Stream.of(cause, root)
            .map(each -> Objects.requireNonNullElse(each.getMessage(), each.toString()))
            .distinct()
            .collect(Collectors.joining(": "));
    return new SheafException(
        root instanceof IOException ? ErrorCode.IO_ERROR : ErrorCode.INVALID_INPUT,
        what + " cannot be read: " + message,
        cause);
  }
}
