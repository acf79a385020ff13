package dev.sheaf.planner.parse;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          create user 'ann' identified by 'a''b'       | create user 'ann' identified by '***'
          CREATE USER IF NOT EXISTS ann IDENTIFED "x"  | CREATE USER IF NOT EXISTS ann '***' '***'
          SELECT 1; SET PASSWORD FOR ann = 'never clos | SELECT 1; SET PASSWORD FOR ann = '***'
          CRAETE USER ann IDENTIFIED /* c */ BY 'x'    | CRAETE USER ann IDENTIFIED /* c */ BY '***'
          FROM FILES('a' = 'b', "s3.secret_key" = 'x') | FROM FILES('a' = 'b', "s3.secret_key" = '***')
          SELECT password FROM user WHERE name = 'ann' | SELECT password FROM user WHERE name = 'ann'
          """)
  void secretsAreMasked(String sql, String shown) {
    assertThat(Redaction.of(sql)).isEqualTo(shown);
  }
}
