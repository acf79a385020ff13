package dev.sheaf.exec.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.math.RoundingMode;

/// Declares a static method as a SQL function. It is a [RowFunction] or a [BatchFunction].
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Scalar {
  /// The name, then any aliases. Overloads share them, so one of them declares the aliases.
  String[] name();

  /// One or more [Signature]s, such as `VARCHAR, BIGINT -> VARCHAR`.
  String[] type();

  /// One line for the manual. An overload that has none adds nothing to its namesakes'.
  String doc() default "";

  Volatility volatility() default Volatility.IMMUTABLE;

  /// Whether a NULL argument makes the result NULL, without a call.
  boolean strict() default true;

  /// Whether it compares values of the type `T`, which therefore cannot be JSON, HLL or BITMAP.
  boolean compares() default false;

  /// The position of an argument that the result never falls with, while the others are constant.
  /// Both are integers, and the result is never NULL of its own accord.
  int risesWith() default -1;

  /// The least and the greatest result, if that is known.
  long[] range() default {};

  /// How a DECIMAL is rounded to the places that the second argument asks for, or to none if there
  /// is no such argument. If it is not, a DECIMAL result has the first argument's type, or for an
  /// array 38 digits.
  RoundingMode rounds() default RoundingMode.UNNECESSARY;
}
