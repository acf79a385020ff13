package dev.sheaf.exec.function;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What an argument's latest texts were compiled to, such as patterns.
final class Compiled {
  private static final int REMEMBERED = 64;

  private final Map<String, Object> earlier = new HashMap<>();
  private final VectorBuffer source;
  private long sourceView;
  private @Nullable Object compiled;

  Compiled(Workspace workspace) {
    this.source = workspace.newVectorBuffer();
  }

  Object of(long view, Class<?> type) {
    if (compiled == null || !Views.equal(view, sourceView)) {
      if (earlier.size() > REMEMBERED) {
        earlier.clear();
      }
      compiled =
          earlier.computeIfAbsent(new Text().at(view).toString(), text -> compile(text, type));
      sourceView = source.copy(new BytesVector(view, 1, null)).address();
    }
    return compiled;
  }

  private static Object compile(String text, Class<?> type) {
    try {
      return type.getDeclaredMethod("compile", String.class).invoke(null, text);
    } catch (InvocationTargetException e) {
      throw SheafException.from(requireNonNull(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(type + " cannot be compiled from text", e);
    }
  }
}
