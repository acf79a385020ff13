package dev.sheaf.server.statement;

import dev.sheaf.exec.type.Field;
import java.util.List;

/// A table as a client's metadata calls see it.
public record TableListing(String database, String name, List<Field> fields) {}
