package dev.sheaf.exec.kernel;

import static com.google.common.base.Preconditions.checkState;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The inner loops, by family. Each `Plain` class is the reference for its `Simd` subclass, which
/// overrides what the Vector API does faster on this CPU.
///
/// Kernels work on addresses. An integer's `width` is 1, 2, 4 or 8 bytes, and a mask has one bit
/// for each row, in the layout of an Arrow validity bitmap.
public final class Kernels {
  public static final Kernels PLAIN =
      new Kernels(
          () ->
              new Families(
                  new PlainArithmeticKernels(),
                  new PlainCompareKernels(),
                  new PlainGroupKernels(),
                  new PlainHashKernels(),
                  new PlainMatchKernels(),
                  new PlainMoveKernels(),
                  new PlainPackKernels(),
                  new PlainReduceKernels(),
                  new PlainSearchKernels()));

  public static final Kernels SIMD =
      new Kernels(
          () ->
              new Families(
                  new SimdArithmeticKernels(),
                  new SimdCompareKernels(),
                  new SimdGroupKernels(),
                  new SimdHashKernels(),
                  new SimdMatchKernels(),
                  new SimdMoveKernels(),
                  new SimdPackKernels(),
                  new SimdReduceKernels(),
                  new SimdSearchKernels()));

  /// SIMD, except while that is being compiled. Like compiled code, it belongs to the process.
  public static final Kernels BEST = new Kernels(SIMD::families);

  /// The Vector API takes a while to load, so that is left to its first user.
  private final Supplier<Families> initial;

  /// Twins agree, so a thread may see a change late, or in the middle of its work.
  private @Nullable Families families;

  private record Families(
      PlainArithmeticKernels arithmetic,
      PlainCompareKernels compare,
      PlainGroupKernels group,
      PlainHashKernels hash,
      PlainMatchKernels match,
      PlainMoveKernels move,
      PlainPackKernels pack,
      PlainReduceKernels reduce,
      PlainSearchKernels search) {}

  private Kernels(Supplier<Families> initial) {
    this.initial = initial;
  }

  /// For [#BEST] alone.
  public void become(Kernels other) {
    checkState(this == BEST);
    families = other.families();
  }

  public PlainArithmeticKernels arithmetic() {
    return families().arithmetic;
  }

  public PlainCompareKernels compare() {
    return families().compare;
  }

  public PlainGroupKernels group() {
    return families().group;
  }

  public PlainHashKernels hash() {
    return families().hash;
  }

  public PlainMatchKernels match() {
    return families().match;
  }

  public PlainMoveKernels move() {
    return families().move;
  }

  public PlainPackKernels pack() {
    return families().pack;
  }

  public PlainReduceKernels reduce() {
    return families().reduce;
  }

  public PlainSearchKernels search() {
    return families().search;
  }

  private Families families() {
    Families known = families;
    if (known == null) {
      known = initial.get();
      families = known;
    }
    return known;
  }
}
