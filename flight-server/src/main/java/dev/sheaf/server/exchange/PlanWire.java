package dev.sheaf.server.exchange;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.function.FunctionLibrary;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.server.catalog.EntryFormat;
import dev.sheaf.server.peer.Wire;
import dev.sheaf.store.rowset.Part;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The form in which plans, and the parts that they read, go to other nodes.
public final class PlanWire {
  public static final Wire WIRE =
      Wire.PLAIN.with(
          List.of(
              new Wire.Adapter<>(ScalarFunction.class, Overload::of, Overload::function),
              new Wire.Adapter<Domain, Ranges>(
                  Domain.class,
                  domain -> new Ranges(domain.ranges(), domain.includesNull()),
                  flat -> Domain.of(flat.ranges, flat.includesNull)),
              new Wire.Adapter<Partitions, List<Partition>>(
                  Partitions.class, Partitions::list, Partitions::new),
              new Wire.Adapter<ImmutableSortedMap<String, String>, Map<String, String>>(
                  sortedMaps(), HashMap::new, ImmutableSortedMap::copyOf),
              new Wire.Adapter<Part, byte[]>(
                  Part.class, EntryFormat::encode, EntryFormat::decodePart)));

  private record Ranges(List<Range> ranges, boolean includesNull) {}

  private record Overload(String name, int position) {
    static Overload of(ScalarFunction function) {
      return new Overload(
          function.name(),
          Iterables.indexOf(FunctionLibrary.overloads(function.name()), function::isCopyOf));
    }

    ScalarFunction function() {
      return FunctionLibrary.overloads(name).get(position).forCallSite();
    }
  }

  private PlanWire() {}

  @SuppressWarnings("unchecked") // A table's partition rules are the only one.
  private static Class<ImmutableSortedMap<String, String>> sortedMaps() {
    return (Class<ImmutableSortedMap<String, String>>) (Class<?>) ImmutableSortedMap.class;
  }
}
