package dev.sheaf.external.csv;

import java.util.regex.Pattern;

/// The ways in which spreadsheets and locales write numbers and dates that Sheaf does not parse.
final class OddSpellings {
  private static final int LONGEST = 48;
  private static final String AMOUNT = "\\d[\\d.,]*";
  private static final String MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
  private static final String TIME = "(,? \\d{1,2}:\\d\\d(:\\d\\d)?( ?[ap]m)?)?";

  private static final Pattern ANY =
      Pattern.compile(
          String.join(
              "|",
              "-?\\d{1,3}(,\\d{3})+(\\.\\d+)?", // 1,234.5
              "-?\\d+(\\.\\d{3})*,\\d+", // 1.234,5
              "\\(" + AMOUNT + "\\)",
              AMOUNT + "-",
              "\\N{MINUS SIGN}" + AMOUNT,
              "-?[\\x{FF10}-\\x{FF19}][\\p{Nd}.\\x{FF0E}]*", // Full-width digits.
              "\\d{1,2}(/\\d{1,2}/(\\d\\d)?|[-.]\\d{1,2}[-.](19|20))\\d\\d" + TIME,
              "\\d{1,2}[- ]" + MONTH + "[- ](\\d\\d){1,2}" + TIME,
              MONTH + " \\d{1,2},? \\d{4}" + TIME),
          Pattern.CASE_INSENSITIVE);

  private OddSpellings() {}

  static boolean includes(String text) {
    return text.length() <= LONGEST && ANY.matcher(text).matches();
  }
}
