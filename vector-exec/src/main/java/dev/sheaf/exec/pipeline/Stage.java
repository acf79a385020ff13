package dev.sheaf.exec.pipeline;

/// A source, operator or sink, and the profile that its work is booked to.
record Stage<T>(T part, Profile profile) {}
