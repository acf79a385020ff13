package dev.sheaf.exec.memory;

/// Bytes that were written to a [SpillFile].
///
/// @param checksum their CRC32C
public record Extent(long offset, long bytes, int checksum) {}
