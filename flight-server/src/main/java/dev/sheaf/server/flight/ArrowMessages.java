package dev.sheaf.server.flight;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.ipc.message.MessageMetadataResult;

/// Reaches Arrow's class for the messages of a stream, which is not public.
final class ArrowMessages {
  private static final Class<?> TYPE =
      reflect(() -> Class.forName("org.apache.arrow.flight.ArrowMessage"));
  private static final Method DESCRIPTOR = accessor("getDescriptor");
  private static final Method HEADER = accessor("asSchemaMessage");
  private static final Method APP_METADATA = accessor("getApplicationMetadata");
  private static final Method CLOSE = accessor("close");
  private static final Constructor<?> CONSTRUCTOR =
      open(
          reflect(
              () ->
                  TYPE.getDeclaredConstructor(
                      Flight.FlightDescriptor.class,
                      MessageMetadataResult.class,
                      ArrowBuf.class,
                      ArrowBuf.class)));

  private ArrowMessages() {}

  static boolean hasDescriptor(Object message) {
    return reflect(() -> DESCRIPTOR.invoke(message) != null);
  }

  static boolean isDictionaryDelta(Object message) {
    return reflect(
        () ->
            HEADER.invoke(message) instanceof MessageMetadataResult metadata
                && metadata.headerType() == MessageHeader.DictionaryBatch
                && ((DictionaryBatch) metadata.getMessage().header(new DictionaryBatch()))
                    .isDelta());
  }

  /// Takes the place of a message that has no body.
  static Object withBody(Object message, ArrowBuf body) {
    return reflect(
        () ->
            CONSTRUCTOR.newInstance(
                DESCRIPTOR.invoke(message),
                HEADER.invoke(message),
                APP_METADATA.invoke(message),
                body));
  }

  static void close(Object message) {
    var _ = reflect(() -> CLOSE.invoke(message) == null);
  }

  private static Method accessor(String name) {
    return open(reflect(() -> TYPE.getMethod(name)));
  }

  private static <T extends AccessibleObject> T open(T member) {
    member.setAccessible(true);
    return member;
  }

  private interface Reflection<T> {
    T get() throws ReflectiveOperationException;
  }

  private static <T> T reflect(Reflection<T> step) {
    try {
      return step.get();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Arrow's message class has changed", e);
    }
  }
}
