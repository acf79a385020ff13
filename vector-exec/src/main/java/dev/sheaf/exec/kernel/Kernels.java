package dev.sheaf.exec.kernel;

/// The inner loops, by family. Each `Plain` class is the reference for its `Simd` subclass, which
/// overrides what the Vector API does faster on this CPU.
///
/// Kernels work on addresses. An integer's `width` is 1, 2, 4 or 8 bytes, and a mask has one bit
/// for each row, in the layout of an Arrow validity bitmap.
public record Kernels(
    PlainMatchKernels match,
    PlainMoveKernels move,
    PlainPackKernels pack,
    PlainReduceKernels reduce) {

  public static final Kernels PLAIN =
      new Kernels(
          new PlainMatchKernels(),
          new PlainMoveKernels(),
          new PlainPackKernels(),
          new PlainReduceKernels());

  public static final Kernels SIMD =
      new Kernels(
          new SimdMatchKernels(),
          new SimdMoveKernels(),
          new SimdPackKernels(),
          new SimdReduceKernels());
}
