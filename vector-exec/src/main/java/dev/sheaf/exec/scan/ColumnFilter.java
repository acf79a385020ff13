package dev.sheaf.exec.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.type.DataType;

/// Keeps the rows whose value in one column lies in a domain.
public record ColumnFilter(int columnId, DataType type, Domain domain) {}
