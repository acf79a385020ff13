package dev.sheaf.exec.warm;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.kernel.Operand;
import dev.sheaf.exec.kernel.PlainArithmeticKernels;
import dev.sheaf.exec.kernel.PlainCompareKernels;
import dev.sheaf.exec.kernel.PlainMatchKernels;
import dev.sheaf.exec.kernel.PlainMoveKernels;
import dev.sheaf.exec.kernel.PlainPackKernels;
import dev.sheaf.exec.kernel.PlainReduceKernels;
import dev.sheaf.exec.kernel.PlainSearchKernels;
import dev.sheaf.exec.memory.Memory;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;

/// One call of every kernel on all the rows of a [Workbench], named `family.method/bytes`.
public final class KernelCalls {
  private static final int[] WIDTHS = {1, 2, 4, 8};
  private static final int TEXT_BYTES = 64;

  private final Kernels kernels;
  private final Workbench bench;
  private final int rows;
  private final Map<String, Runnable> calls = new TreeMap<>();

  /// Takes the results that are not written to memory, so that they must be computed.
  long sink;

  public KernelCalls(Kernels kernels, Workbench bench) {
    this.rows = bench.rows;
    this.kernels = kernels;
    this.bench = bench;
    for (int width : WIDTHS) {
      addTwoSided(width);
      addOneSided(width);
      addMoves(width);
    }
    addReals();
    addDecoding();
    addSearch();
    addGroups();
  }

  public Map<String, Runnable> byName() {
    return calls;
  }

  private void addTwoSided(int width) {
    long left = bench.integers(width);
    long right = bench.integers(width);
    Operand first = Operand.of(left);
    Operand second = Operand.of(right);
    long to = bench.output;
    PlainArithmeticKernels arithmetic = kernels.arithmetic();
    add("arithmetic.add", width, () -> arithmetic.add(first, second, width, rows, to));
    add("arithmetic.subtract", width, () -> arithmetic.subtract(first, second, width, rows, to));
    add("arithmetic.multiply", width, () -> arithmetic.multiply(first, second, width, rows, to));
    add(
        "arithmetic.blend",
        width,
        () -> arithmetic.blend(bench.mask, first, second, width, rows, to));
    PlainCompareKernels compare = kernels.compare();
    add("compare.less", width, () -> compare.less(left, right, width, rows, bench.outputMask));
    add("compare.equal", width, () -> compare.equal(left, right, width, rows, bench.outputMask));
  }

  private void addOneSided(int width) {
    long values = bench.integers(width);
    long[] marks = bench.outputMask;
    PlainMatchKernels match = kernels.match();
    add("match.between", width, () -> match.between(values, width, rows, 20, 60, marks));
    long[] hashes = new long[rows];
    add("hash.extendAll", width, () -> kernels.hash().extendAll(values, width, rows, hashes));
    PlainReduceKernels reduce = kernels.reduce();
    add("reduce.sum", width, () -> sink += reduce.sum(values, width, rows));
    add("reduce.min", width, () -> sink += reduce.min(values, width, rows));
    add("reduce.max", width, () -> sink += reduce.max(values, width, rows));
    // An odd number of bits, so that values straddle their lanes.
    int bits = 6 * width + 1;
    int blocks = rows / PlainPackKernels.BLOCK_VALUES;
    PlainPackKernels pack = kernels.pack();
    add("pack.pack", width, () -> pack.pack(values, width, bits, blocks, bench.output));
    add("pack.unpack", width, () -> pack.unpack(values, width, bits, blocks, bench.output));
  }

  private void addMoves(int width) {
    long from = bench.integers(width);
    long to = bench.output;
    PlainMoveKernels move = kernels.move();
    for (int toWidth : WIDTHS) {
      calls.put(
          "move.convert/" + width + "to" + toWidth,
          () -> move.convert(from, width, rows, 1, to, toWidth));
    }
    add("move.compress", width, () -> move.compress(from, width, bench.mask, rows, to));
    add("move.expand", width, () -> move.expand(from, width, bench.mask, rows, 0, to));
    // These are much the same loop at every width.
    if (width == Long.BYTES) {
      add("move.fill", width, () -> move.fill(7, rows, to, width));
      long ends = bench.ascending();
      add(
          "move.fillRuns",
          width,
          () -> move.fillRuns(from, ends, rows / Workbench.LONGEST_STEP, to, width));
      add("move.gather", width, () -> move.gather(from, width, bench.positions, rows, to));
      add("move.scatter", width, () -> move.scatter(from, width, bench.positions, rows, to));
      calls.put(
          "move.positions", () -> sink += move.positions(bench.mask, rows, bench.outputPositions));
    }
  }

  private void addReals() {
    long left = bench.reals();
    long right = bench.reals();
    long longs = bench.integers(Long.BYTES);
    Operand first = Operand.of(left);
    Operand second = Operand.of(right);
    long to = bench.output;
    long[] marks = bench.outputMask;
    PlainArithmeticKernels arithmetic = kernels.arithmetic();
    calls.put("arithmetic.addReals", () -> arithmetic.addReals(first, second, rows, to));
    calls.put("arithmetic.subtractReals", () -> arithmetic.subtractReals(first, second, rows, to));
    calls.put("arithmetic.multiplyReals", () -> arithmetic.multiplyReals(first, second, rows, to));
    calls.put("arithmetic.divideReals", () -> arithmetic.divideReals(first, second, rows, to));
    calls.put("arithmetic.toReals", () -> arithmetic.toReals(longs, rows, 100, to));
    calls.put("compare.lessReals", () -> kernels.compare().lessReals(left, right, rows, marks));
    calls.put("compare.equalReals", () -> kernels.compare().equalReals(left, right, rows, marks));
    calls.put("match.betweenReals", () -> kernels.match().betweenReals(left, rows, 20, 60, marks));
    calls.put("reduce.sumReals", () -> sink += (long) kernels.reduce().sumReals(left, rows));
  }

  private void addGroups() {
    long groups = bench.integers(Integer.BYTES);
    long values = bench.integers(Integer.BYTES);
    int[] few = {0, 1, 2, 3, 4, 5, 6};
    long[] totals = new long[few.length];
    calls.put("group.count", () -> kernels.group().count(groups, rows, few, totals));
    calls.put("group.sum", () -> kernels.group().sum(groups, values, rows, few, totals));
    long longs = bench.integers(Long.BYTES);
    calls.put("group.sumLongs", () -> kernels.group().sumLongs(longs, longs, rows, few, totals));
  }

  private void addDecoding() {
    long longs = bench.integers(Long.BYTES);
    long changed = bench.integers(Long.BYTES);
    long to = bench.output;
    int blocks = rows / PlainPackKernels.BLOCK_VALUES;
    PlainPackKernels pack = kernels.pack();
    calls.put("pack.shuffleBits", () -> pack.shuffleBits(changed, blocks));
    for (int width : new int[] {Integer.BYTES, Long.BYTES}) {
      add("pack.accumulate", width, () -> pack.accumulate(changed, width, rows, 1));
      add("pack.scale", width, () -> pack.scale(longs, width, rows, 1, 1000, to));
      add("pack.addMultiple", width, () -> pack.addMultiple(longs, width, rows, 3, to));
    }
    for (int span : new int[] {Workbench.VALUE_BOUND, Long.SIZE * (rows - 1)}) {
      long ints = bench.integers(Integer.BYTES, span);
      calls.put(
          span == Workbench.VALUE_BOUND ? "match.member/near" : "match.member/far",
          () -> kernels.match().member(ints, rows, longs, span, to, bench.outputMask));
    }
  }

  private void addSearch() {
    long texts = bench.letters(TEXT_BYTES);
    byte[] part = "shop".getBytes(StandardCharsets.US_ASCII);
    // One match, and two near misses.
    Memory.copy(part, 0, texts + TEXT_BYTES - 2, part.length);
    Memory.copy(part, 0, texts + 2 * TEXT_BYTES, part.length);
    Memory.copy("shXp".getBytes(StandardCharsets.US_ASCII), 0, texts + 4 * TEXT_BYTES, part.length);
    PlainSearchKernels search = kernels.search();
    add("search.mark", 1, () -> search.mark(texts, rows, (byte) 'e', bench.outputMask));
    add(
        "search.indexOf",
        TEXT_BYTES,
        () -> {
          for (long row = 0; row < rows; row++) {
            sink += search.indexOf(texts + row * TEXT_BYTES, TEXT_BYTES, part, part.length);
          }
        });
  }

  private void add(String name, int width, Runnable call) {
    calls.put(name + "/" + width, call);
  }
}
