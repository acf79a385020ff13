package dev.sheaf.server.query;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.routing.Readers;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.TabletSchema;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// Deals the rows of a plan's scans to its nodes: to those that hold them, and to each about as
/// many.
///
/// @param nodes the coordinator first
record Dealer(Snapshot snapshot, List<UUID> nodes, Settings settings) {
  /// Pages end at multiples of this.
  private static final int CUT_ROWS = 1 << 16;

  /// For each node, its share of each scan.
  ListMultimap<UUID, Assignment.Share> deal(List<Plan.Scan> scans) {
    ListMultimap<UUID, Assignment.Share> shares = ArrayListMultimap.create();
    for (Plan.Scan scan : scans) {
      ListMultimap<UUID, PartRange> parts = deal(scan);
      TabletSchema schema = snapshot.schema(scan.table());
      nodes.forEach(node -> shares.put(node, new Assignment.Share(schema, parts.get(node))));
    }
    return shares;
  }

  private ListMultimap<UUID, PartRange> deal(Plan.Scan scan) {
    ListMultimap<UUID, PartRange> dealt = ArrayListMultimap.create();
    Readers readers = scan.tablets().readers();
    List<Snapshot.Located> parts = snapshot.located(scan.table(), scan.tablets());
    if (readers.equals(Readers.HOLDERS)) {
      dealEvenly(parts, dealt);
    } else {
      parts.forEach(
          each ->
              dealt.put(
                  readers.isSpread() ? readers.ofBuckets().get(each.bucket()) : nodes.getFirst(),
                  PartRange.of(each.part(), 0)));
    }
    return dealt;
  }

  /// A part that would take a node past its share is cut, if another node has it too.
  private void dealEvenly(List<Snapshot.Located> parts, ListMultimap<UUID, PartRange> dealt) {
    int step = settings.distributionThreshold() < CUT_ROWS ? 1 : CUT_ROWS;
    long share =
        Math.ceilDiv(parts.stream().mapToLong(each -> each.part().rows()).sum(), nodes.size());
    Map<UUID, Long> loads = new HashMap<>();
    for (Snapshot.Located each : parts) {
      List<UUID> able = ableToRead(each, step);
      PartRange whole = PartRange.of(each.part(), 0);
      for (int from = 0, end; from < whole.to(); from = end) {
        UUID node =
            Collections.min(able, Comparator.comparingLong(one -> loads.getOrDefault(one, 0L)));
        long room = share - loads.getOrDefault(node, 0L);
        end =
            room <= 0
                ? whole.to()
                : (int) Math.min(whole.to(), from + Math.ceilDiv(room, step) * step);
        dealt.put(node, whole.between(from, end));
        loads.merge(node, (long) end - from, Long::sum);
      }
    }
  }

  /// Sending buffered rows costs more than reading them, unless the smallest scans are to be
  /// shared.
  private List<UUID> ableToRead(Snapshot.Located part, int step) {
    if (part.part() instanceof Part.Buffered) {
      return step == 1 ? nodes : nodes.subList(0, 1);
    }
    List<UUID> holders = part.holders().stream().filter(nodes::contains).sorted().toList();
    return holders.isEmpty() ? nodes : holders;
  }
}
