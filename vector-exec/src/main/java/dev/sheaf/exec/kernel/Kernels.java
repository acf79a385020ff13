package dev.sheaf.exec.kernel;

/// The inner loops, by family. Each `Plain` class is the reference for its `Simd` subclass, which
/// overrides what the Vector API does faster on this CPU.
///
/// Kernels work on addresses. An integer's `width` is 1, 2, 4 or 8 bytes, and a mask has one bit
/// for each row, in the layout of an Arrow validity bitmap.
public record Kernels(
    PlainArithmeticKernels arithmetic,
    PlainCompareKernels compare,
    PlainGroupKernels group,
    PlainHashKernels hash,
    PlainMatchKernels match,
    PlainMoveKernels move,
    PlainPackKernels pack,
    PlainReduceKernels reduce,
    PlainSearchKernels search) {

  public static final Kernels PLAIN =
      new Kernels(
          new PlainArithmeticKernels(),
          new PlainCompareKernels(),
          new PlainGroupKernels(),
          new PlainHashKernels(),
          new PlainMatchKernels(),
          new PlainMoveKernels(),
          new PlainPackKernels(),
          new PlainReduceKernels(),
          new PlainSearchKernels());

  public static final Kernels SIMD =
      new Kernels(
          new SimdArithmeticKernels(),
          new SimdCompareKernels(),
          new SimdGroupKernels(),
          new SimdHashKernels(),
          new SimdMatchKernels(),
          new SimdMoveKernels(),
          new SimdPackKernels(),
          new SimdReduceKernels(),
          new SimdSearchKernels());
}
