package dev.sheaf.server.statement;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;

/// The value of one `?`, in whichever type the client chose.
public record Parameter(DataType type, Value value) {}
