package dev.sheaf.exec.join;

/// What is true of the whole right input, of which a table may hold only a part.
record RightSummary(boolean isEmpty, boolean hasNullKey) {}
