package dev.sheaf.exec.function;

import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Dates;

/// Times as text in a format. Text that does not match its format gives NULL.
final class DateTextFunctions {
  private static final String WRITE = "DATETIME, VARCHAR -> VARCHAR";
  private static final String READ = "VARCHAR, VARCHAR -> DATETIME";
  private static final String READ_DATE = "VARCHAR, VARCHAR -> DATE";

  private static final DateFormat ISO_DATE = DateFormat.compile("%Y-%m-%d");
  private static final DateFormat ISO_TIME = DateFormat.compile("%Y-%m-%dT%T.%f");

  private DateTextFunctions() {}

  record JodaFormat(DateFormat format) {
    static JodaFormat compile(String source) {
      return new JodaFormat(new DateFormat(DateNotations.joda(source)));
    }
  }

  record JodaReader(DateReader reader) {
    static JodaReader compile(String source) {
      return new JodaReader(new DateReader(JodaFormat.compile(source).format()));
    }
  }

  record TeradataReader(DateReader reader) {
    static TeradataReader compile(String source) {
      return new TeradataReader(new DateReader(new DateFormat(DateNotations.teradata(source))));
    }
  }

  record TimeFormat(DateFormat format) {
    static TimeFormat compile(String source) {
      DateFormat format = DateFormat.compile(source);
      if (format.has(kind -> kind != DateField.Kind.LITERAL && !kind.isOfTime())) {
        throw Choices.invalid(source, "a format of only the time of day");
      }
      return new TimeFormat(format);
    }
  }

  @Scalar(
      name = "date_format",
      type = WRITE,
      doc = "The time as text, in a format with MySQL's specifiers, such as `%Y-%m-%d %H:%i:%s`.")
  static TextBuilder format(long time, DateFormat format, Invocation call) {
    return format.format(time, call.builder());
  }

  @Scalar(
      name = "time_format",
      type = {"TIME, VARCHAR -> VARCHAR", WRITE},
      doc = "Like `date_format`, for the time of day only.")
  static TextBuilder formatTime(long time, TimeFormat format, Invocation call) {
    return format(time, format.format(), call);
  }

  @Scalar(
      name = "time_format",
      type = "VARCHAR, VARCHAR -> VARCHAR",
      volatility = Volatility.STABLE)
  static TextBuilder formatTime(Text time, TimeFormat format, Invocation call) {
    return formatTime(parseAnyTime(time, call), format, call);
  }

  @Scalar(
      name = "jodatime_format",
      type = WRITE,
      doc =
          "The time as text, in a format such as `yyyy-MM-dd HH:mm:ss.SSS`, with Joda's letters `yMdDEewxHhamsS`.")
  static TextBuilder formatJoda(long time, JodaFormat format, Invocation call) {
    return format(time, format.format(), call);
  }

  @Scalar(
      name = "to_iso8601",
      type = "DATETIME -> VARCHAR",
      doc = "Such as `2031-01-09`, or `2031-01-09T13:05:00.000000`.")
  static TextBuilder toIso(long time, Invocation call) {
    return format(time, ISO_TIME, call);
  }

  @Scalar(name = "to_iso8601", type = "DATE -> VARCHAR")
  static TextBuilder dateToIso(long date, Invocation call) {
    return format(date * Dates.DAY, ISO_DATE, call);
  }

  @Scalar(
      name = "str_to_date",
      type = READ,
      doc = "The reverse of `date_format`. NULL if the text does not match.")
  static long parse(Text text, DateReader format, Invocation call) {
    long time = format.read(call.builder().append(text));
    return time == DateReader.NO_MATCH ? call.nullResult() : time;
  }

  @Scalar(name = "str2date", type = READ_DATE, doc = "The date of `str_to_date`.")
  static long parseDate(Text text, DateReader format, Invocation call) {
    return Dates.dayOf(parse(text, format, call));
  }

  @Scalar(
      name = "str_to_jodatime",
      type = READ,
      doc = "The reverse of `jodatime_format`. NULL if the text does not match.")
  static long parseJoda(Text text, JodaReader format, Invocation call) {
    return parse(text, format.reader(), call);
  }

  @Scalar(
      name = "to_tera_timestamp",
      type = READ,
      doc =
          "Like `str_to_date`, with a format such as `yyyy-mm-dd hh24:mi:ss` or `yy/mm/dd hh am`.")
  static long parseTeradata(Text text, TeradataReader format, Invocation call) {
    return parse(text, format.reader(), call);
  }

  @Scalar(name = "to_tera_date", type = READ_DATE, doc = "The date of `to_tera_timestamp`.")
  static long parseTeradataDate(Text text, TeradataReader format, Invocation call) {
    return parseDate(text, format.reader(), call);
  }

  /// Reads a TIME, or else a DATETIME.
  static long parseAnyTime(Text text, Invocation call) {
    byte[] bytes = call.builder().append(text).bytes();
    if (!call.parser().parse(bytes, 0, text.length(), DataType.TIME)
        && !call.parser().parse(bytes, 0, text.length(), DataType.DATETIME)) {
      throw Choices.invalid(text.toString(), "a time");
    }
    return call.parser().integer().low();
  }
}
