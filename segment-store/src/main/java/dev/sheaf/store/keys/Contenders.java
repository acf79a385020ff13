package dev.sheaf.store.keys;

import com.google.common.collect.Lists;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.order.KeyColumns;
import dev.sheaf.store.order.Slices;
import dev.sheaf.store.order.Winners;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.scan.SortedRows;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/// The new rows of one slice of keys, and the contest between them and the old rows.
final class Contenders {
  private final TabletSchema schema;
  private final KeyRule rule;
  private final List<Arrival> arrivals;
  private final KeyMatcher matcher;
  private final Workspace workspace;
  private final Verdict verdict = new Verdict();

  /// The [TabletSchema#indexColumns].
  private final ColumnsBuilder entries;

  private final int tombstoneColumn;
  private final List<Integer> rankColumns;

  // By contender: its row's id, and its arrival's position and its entry in that arrival's index.
  private long[] rowIds = new long[16];
  private long[] origins = new long[16];

  private final Map<Integer, IntToLongFunction> orders = new HashMap<>();

  Contenders(
      TabletSchema schema,
      KeyRule rule,
      List<Arrival> arrivals,
      KeyMatcher matcher,
      Workspace workspace) {
    this.schema = schema;
    this.rule = rule;
    this.arrivals = arrivals;
    this.matcher = matcher;
    this.workspace = workspace;
    List<DataType> types = Lists.transform(schema.indexColumns(), StoredColumn::type);
    this.entries = new ColumnsBuilder(types, workspace);
    this.tombstoneColumn = schema.key().size();
    this.rankColumns =
        schema.keepsTombstones() && rule != KeyRule.COMPLETE_UNRANKED
            ? List.of(tombstoneColumn + 1)
            : List.of();
  }

  void addBuffered() {
    for (int arrival = 0; arrival < arrivals.size(); arrival++) {
      BufferedRows rows = ((Part.Buffered) arrivals.get(arrival).part()).buffer();
      for (int from = 0; from < rows.rows(); from += Batch.MAX_ROWS) {
        add(arrival, from, matcher.read(rows, from, Math.min(Batch.MAX_ROWS, rows.rows() - from)));
      }
    }
  }

  /// The reader is on the index of the piece's segment.
  void addStored(Slices.Piece piece, SortedRows reader) {
    for (int from = piece.from(); from < piece.to(); ) {
      Batch read = reader.read(from, piece.to());
      add(piece.run(), from, read);
      from += read.rows();
    }
  }

  Verdict judge(List<PartRange> old) {
    if (entries.rows() == 0) {
      return verdict;
    }
    Batch all = entries.build();
    KeyColumns rank = new KeyColumns(all, rankColumns);
    List<Integer> key = IntStream.range(0, tombstoneColumn).boxed().toList();
    int[] winners = Winners.of(all, key, (holder, next) -> winner(rank, holder, next), workspace);
    Batch keys = new GatheredBatch(workspace).gather(all, winners, 0, winners.length);
    BitSet beaten = new BitSet();
    for (PartRange range : old) {
      matcher.match(
          keys,
          range.part(),
          (position, row, index, at) -> {
            int winner = winners[position];
            if (!rankColumns.isEmpty()
                && rank.compare(winner, new KeyColumns(index, rankColumns), at) < 0) {
              beaten.set(position);
            } else {
              supersede(PartRange.rowId(range.number(), row), index, at, all, winner);
            }
          });
    }
    for (int position = 0; position < winners.length; position++) {
      int winner = winners[position];
      if (beaten.get(position) || (!schema.keepsTombstones() && isTombstone(all, winner))) {
        verdict.deleted().add(rowIds[winner]);
      } else if (rule == KeyRule.COMPLETE || rule == KeyRule.COMPLETE_UNRANKED) {
        verdict.merge(rowIds[winner]);
      }
    }
    return verdict;
  }

  private void supersede(long oldId, Batch index, int at, Batch all, int winner) {
    switch (rule) {
      case REPLACE -> verdict.deleted().add(oldId);
      case AGGREGATE -> {
        verdict.merge(oldId);
        verdict.merge(rowIds[winner]);
      }
      case COMPLETE, COMPLETE_UNRANKED -> {
        // A tombstone has no values to give, except its sequence to the tombstone that follows it.
        boolean gives =
            isTombstone(all, winner) ? schema.keepsTombstones() : !isTombstone(index, at);
        verdict.deleted().add(oldId);
        if (gives) {
          verdict.merged().add(oldId);
        }
      }
    }
  }

  private int winner(KeyColumns rank, int holder, int challenger) {
    if (rule == KeyRule.AGGREGATE) {
      verdict.merge(rowIds[holder]);
      verdict.merge(rowIds[challenger]);
      return holder;
    }
    int order = rank.compare(holder, rank, challenger);
    if (order == 0) {
      order = Integer.compare(arrivalOf(holder).statement(), arrivalOf(challenger).statement());
    }
    if (order == 0) {
      order = Long.compare(placeOf(holder), placeOf(challenger));
    }
    verdict.deleted().add(rowIds[order > 0 ? challenger : holder]);
    return order > 0 ? holder : challenger;
  }

  private Arrival arrivalOf(int contender) {
    return arrivals.get(PartRange.numberOf(origins[contender]));
  }

  private long placeOf(int contender) {
    Arrival arrival = arrivalOf(contender);
    return orders
        .computeIfAbsent(arrival.number(), _ -> arrival.order().apply(workspace))
        .applyAsLong(PartRange.rowOf(origins[contender]));
  }

  private boolean isTombstone(Batch index, int row) {
    return ((IntegerVector) index.column(tombstoneColumn)).getLong(row) != 0;
  }

  private void add(int arrival, int from, Batch read) {
    int start = entries.rows();
    entries.append(read);
    if (entries.rows() > rowIds.length) {
      rowIds = Arrays.copyOf(rowIds, 2 * entries.rows());
      origins = Arrays.copyOf(origins, rowIds.length);
    }
    int number = arrivals.get(arrival).number();
    for (int at = 0; at < read.rows(); at++) {
      rowIds[start + at] = PartRange.rowId(number, matcher.rowOf(read, from, at));
      origins[start + at] = PartRange.rowId(arrival, from + at);
    }
  }
}
