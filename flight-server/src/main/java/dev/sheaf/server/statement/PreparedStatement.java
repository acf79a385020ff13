package dev.sheaf.server.statement;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.List;

/// A parsed and checked statement, which may run many times and follows changes to the catalog. It
/// holds nothing that needs closing.
public interface PreparedStatement {
  /// The columns of the result, or none if the statement is an update.
  List<Field> fields();

  /// The inferred type of each `?`.
  List<DataType> parameterTypes();

  default boolean returnsRows() {
    return !fields().isEmpty();
  }

  /// For a statement that [#returnsRows].
  Query bind(List<Parameter> parameters);

  /// For a statement that [#returnsRows]; the upload is one row of parameters.
  Query bind(Upload parameters);

  /// Runs the statement to its end. The rows of a query are thrown away.
  ///
  /// @return the rows written, never negative
  long update(List<Parameter> parameters, Cancellation cancellation);

  /// Runs an INSERT for every row of parameters, all as one write.
  long update(Upload parameterRows, Cancellation cancellation);
}
