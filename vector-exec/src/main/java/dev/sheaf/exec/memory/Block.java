package dev.sheaf.exec.memory;

/// A piece of off-heap memory on loan from the [MemoryBudget]. Its contents start undefined.
///
/// @param capacity the usable bytes, which [Memory#SLACK] more follow
public record Block(long address, long capacity) {}
