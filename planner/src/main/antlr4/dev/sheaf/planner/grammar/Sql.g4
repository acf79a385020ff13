grammar Sql;

options { caseInsensitive = true; }

singleStatement : statement ';'* EOF ;

singleExpression : expression EOF ;

statement
  : query                                                                   # queryStatement
  | INSERT INTO qualifiedName names? query                                  # insert
  | EXPLAIN (ANALYZE | level=IDENTIFIER)? statement                         # explain
  | CREATE (DATABASE | SCHEMA) ifNotExists? qualifiedName properties?       # createDatabase
  | DROP (DATABASE | SCHEMA) ifExists? qualifiedName FORCE?                 # dropDatabase
  | USE qualifiedName                                                       # use
  | CREATE TABLE ifNotExists? qualifiedName
      ('(' tableElement (',' tableElement)* ')')? tableClause* (AS query)?  # createTable
  | DROP TABLE ifExists? qualifiedName FORCE?                               # dropTable
  | ALTER TABLE qualifiedName level=IDENTIFIER? COMPACT                     # compact
  | SHOW (DATABASES | SCHEMAS) (LIKE text)?                                 # showDatabases
  | SHOW FULL? TABLES ((FROM | IN) qualifiedName)? (LIKE text)?             # showTables
  | SHOW FULL? COLUMNS (FROM | IN) table=qualifiedName
      ((FROM | IN) database=qualifiedName)? (LIKE text)?                    # showColumns
  | (DESCRIBE | DESC) qualifiedName                                         # describe
  | SHOW CREATE TABLE qualifiedName                                         # showCreateTable
  | SHOW PARTITIONS FROM qualifiedName                                      # showPartitions
  | SHOW SESSION? VARIABLES (LIKE text)?                                    # showVariables
  | SET assignment (',' assignment)*                                        # set
  ;

ifNotExists : IF NOT EXISTS ;

ifExists : IF EXISTS ;

assignment
  : NAMES settingValue
  | (SESSION | GLOBAL)? identifier '=' settingValue
  | variable '=' settingValue
  ;

settingValue : DEFAULT | ON | TRUE | FALSE | '-'? INTEGER | STRING | identifier ;

// Tables

tableElement
  : INDEX identifier names (USING kind=identifier)? (COMMENT text)?  # index
  | (PRIMARY KEY | UNIQUE KEY?) names                                # keyConstraint
  | identifier (type columnOption*)?                                 # column
  ;

columnOption
  : NOT? NULL            # nullability
  | DEFAULT operand      # columnDefault
  | COMMENT text         # columnComment
  | PRIMARY KEY          # columnKey
  | IDENTIFIER           # otherColumnOption
  ;

type
  : words+=IDENTIFIER (words+=PRECISION | words+=WITH words+=IDENTIFIER words+=IDENTIFIER)?
      ('(' INTEGER (',' INTEGER)? ')')?
  ;

tableClause
  : ENGINE '=' identifier                                              # engine
  | model=(DUPLICATE | UNIQUE | PRIMARY | AGGREGATE) KEY names         # keyModel
  | COMMENT text                                                       # tableComment
  | AUTO? PARTITION BY kind=(RANGE | LIST) '(' expressions ')'
      ('(' (partition (',' partition)*)? ')')?                         # declaredPartitions
  | PARTITION BY ('(' expressions ')' | expressions)                   # expressionPartitions
  | DISTRIBUTED BY (HASH names | RANDOM) (BUCKETS (INTEGER | AUTO))?   # distribution
  | ORDER BY names                                                     # sortKey
  | properties                                                         # tableProperties
  ;

partition
  : PARTITION ifNotExists? identifier VALUES LESS THAN (MAXVALUE | row)        # lessThanPartition
  | PARTITION ifNotExists? identifier VALUES '[' row ',' row ')'               # fixedPartition
  | PARTITION ifNotExists? identifier VALUES IN '(' listKey (',' listKey)* ')' # listPartition
  | START row END row EVERY '(' INTERVAL? INTEGER unit=IDENTIFIER? ')'         # steppedPartitions
  | FROM row TO row INTERVAL INTEGER unit=IDENTIFIER?                          # steppedPartitions
  ;

listKey : row | operand ;

properties : PROPERTIES '(' (property (',' property)*)? ')' ;

property : key=text '=' value=text ;

// Queries

query : queryBody (ORDER BY sortItem (',' sortItem)*)? limit? ;

queryBody
  : SELECT (DISTINCT | ALL)? selectItem (',' selectItem)*
      (FROM relation (',' relation)*)?
      (WHERE where=expression)?
      (GROUP BY expressions)?
      (HAVING having=expression)?   # select
  | VALUES row (',' row)*           # values
  | '(' query ')'                   # nestedQuery
  ;

row : '(' expressions ')' ;

selectItem
  : '*'                                               # allColumns
  | qualifiedName '.' '*'                             # allColumns
  | expression (AS STRING | AS? identifier)?          # singleColumn
  ;

sortItem : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;

limit
  : LIMIT offset=rowCount ',' count=rowCount
  | LIMIT count=rowCount (OFFSET offset=rowCount)?
  | OFFSET offset=rowCount
  ;

rowCount : INTEGER | PARAMETER ;

relation : source (AS? identifier names?)? ;

source
  : qualifiedName                                  # tableSource
  | identifier '(' expressions? ')'                # functionSource
  | TABLE '(' identifier '(' expressions? ')' ')'  # functionSource
  | '(' query ')'                                  # querySource
  ;

// Expressions. Chains are loops, so that only parentheses and CASE make the parser recurse.

expressions : expression (',' expression)* ;

expression : conjunction (OR conjunction)* ;

conjunction : predicate ((AND | '&&') predicate)* ;

predicate : NOT* arithmetic test* ;

test
  : operator=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | '<=>') arithmetic  # comparison
  | NOT? BETWEEN arithmetic AND arithmetic                                     # between
  | NOT? IN '(' expressions ')'                                                # in
  | NOT? operator=(LIKE | ILIKE | REGEXP | RLIKE) arithmetic (ESCAPE STRING)?  # like
  | IS NOT? value=(NULL | TRUE | FALSE)                                        # is
  | IS NOT? DISTINCT FROM arithmetic                                           # isDistinct
  ;

arithmetic
  : operand
  | arithmetic operator='^' arithmetic
  | arithmetic operator=('*' | '/' | '%' | DIV | MOD) arithmetic
  | arithmetic operator=('+' | '-') arithmetic
  | arithmetic operator=('<<' | '>>') arithmetic
  | arithmetic operator='&' arithmetic
  | arithmetic operator='|' arithmetic
  | arithmetic operator='||' arithmetic
  ;

operand : signs+=('-' | '+' | '~' | '!')* primary ;

primary
  : value=(INTEGER | DECIMAL | REAL | STRING | BINARY | TRUE | FALSE | NULL | DEFAULT | PARAMETER)
                                                                        # atom
  | IDENTIFIER STRING                                                   # typedText
  | (CAST | TRY_CAST) '(' expression AS type ')'                        # cast
  | EXTRACT '(' IDENTIFIER FROM expression ')'                          # extract
  | INTERVAL operand IDENTIFIER                                         # interval
  | CASE subject=expression? (WHEN expression THEN expression)+
      (ELSE otherwise=expression)? END                                  # case
  | (identifier | LEFT | RIGHT) '(' (star='*' | (DISTINCT | ALL)? expressions)? ')'  # call
  | qualifiedName                                                       # reference
  | variable                                                            # variableReference
  | '(' expression ')'                                                  # parenthesized
  ;

variable : '@@' ((SESSION | GLOBAL) '.')? identifier ;

names : '(' identifier (',' identifier)* ')' ;

qualifiedName : identifier ('.' identifier)* ;

text : STRING | DOUBLE_QUOTED ;

// Every keyword that is listed here may also be a name.
identifier
  : IDENTIFIER | BACKQUOTED | DOUBLE_QUOTED
  | AGGREGATE | ALTER | ANALYZE | AUTO | BUCKETS | CAST | COLUMNS | COMMENT | COMPACT
  | DATABASE | DATABASES | DESCRIBE | DISTRIBUTED | DROP | DUPLICATE | END | ENGINE | ESCAPE
  | EVERY | EXPLAIN | EXTRACT | FIRST | FORCE | GLOBAL | HASH | IF | ILIKE | INDEX | INSERT | INTERVAL
  | KEY | LAST | LESS | LIST | MAXVALUE | MOD | NAMES | NULLS | OFFSET | PARTITION | PARTITIONS
  | PRECISION | PRIMARY | PROPERTIES | RANDOM | RANGE | SCHEMA | SCHEMAS | SESSION | SET
  | SHOW | START | TABLES | THAN | TO | TRY_CAST | UNIQUE | USE | VARIABLES
  ;

AGGREGATE : 'AGGREGATE' ;
ALL : 'ALL' ;
ALTER : 'ALTER' ;
ANALYZE : 'ANALYZE' ;
AND : 'AND' ;
AS : 'AS' ;
ASC : 'ASC' ;
AUTO : 'AUTO' ;
BETWEEN : 'BETWEEN' ;
BUCKETS : 'BUCKETS' ;
BY : 'BY' ;
CASE : 'CASE' ;
CAST : 'CAST' ;
COLUMNS : 'COLUMNS' ;
COMMENT : 'COMMENT' ;
COMPACT : 'COMPACT' ;
CREATE : 'CREATE' ;
CROSS : 'CROSS' ;
DATABASE : 'DATABASE' ;
DATABASES : 'DATABASES' ;
DEFAULT : 'DEFAULT' ;
DESC : 'DESC' ;
DESCRIBE : 'DESCRIBE' ;
DISTINCT : 'DISTINCT' ;
DISTRIBUTED : 'DISTRIBUTED' ;
DIV : 'DIV' ;
DROP : 'DROP' ;
DUPLICATE : 'DUPLICATE' ;
ELSE : 'ELSE' ;
END : 'END' ;
ENGINE : 'ENGINE' ;
ESCAPE : 'ESCAPE' ;
EVERY : 'EVERY' ;
EXCEPT : 'EXCEPT' ;
EXISTS : 'EXISTS' ;
EXPLAIN : 'EXPLAIN' ;
EXTRACT : 'EXTRACT' ;
FALSE : 'FALSE' ;
FIRST : 'FIRST' ;
FOR : 'FOR' ;
FORCE : 'FORCE' ;
FROM : 'FROM' ;
FULL : 'FULL' ;
GLOBAL : 'GLOBAL' ;
GROUP : 'GROUP' ;
HASH : 'HASH' ;
HAVING : 'HAVING' ;
IF : 'IF' ;
ILIKE : 'ILIKE' ;
IN : 'IN' ;
INDEX : 'INDEX' ;
INNER : 'INNER' ;
INSERT : 'INSERT' ;
INTERSECT : 'INTERSECT' ;
INTERVAL : 'INTERVAL' ;
INTO : 'INTO' ;
IS : 'IS' ;
JOIN : 'JOIN' ;
KEY : 'KEY' ;
LAST : 'LAST' ;
LEFT : 'LEFT' ;
LESS : 'LESS' ;
LIKE : 'LIKE' ;
LIMIT : 'LIMIT' ;
LIST : 'LIST' ;
MAXVALUE : 'MAXVALUE' ;
MOD : 'MOD' ;
NAMES : 'NAMES' ;
NATURAL : 'NATURAL' ;
NOT : 'NOT' ;
NULL : 'NULL' ;
NULLS : 'NULLS' ;
OFFSET : 'OFFSET' ;
ON : 'ON' ;
OR : 'OR' ;
ORDER : 'ORDER' ;
OVER : 'OVER' ;
PARTITION : 'PARTITION' ;
PARTITIONS : 'PARTITIONS' ;
PRECISION : 'PRECISION' ;
PRIMARY : 'PRIMARY' ;
PROPERTIES : 'PROPERTIES' ;
QUALIFY : 'QUALIFY' ;
RANDOM : 'RANDOM' ;
RANGE : 'RANGE' ;
REGEXP : 'REGEXP' ;
RIGHT : 'RIGHT' ;
RLIKE : 'RLIKE' ;
SCHEMA : 'SCHEMA' ;
SCHEMAS : 'SCHEMAS' ;
SELECT : 'SELECT' ;
SESSION : 'SESSION' ;
SET : 'SET' ;
SHOW : 'SHOW' ;
START : 'START' ;
TABLE : 'TABLE' ;
TABLES : 'TABLES' ;
THAN : 'THAN' ;
THEN : 'THEN' ;
TO : 'TO' ;
TRUE : 'TRUE' ;
TRY_CAST : 'TRY_CAST' ;
UNION : 'UNION' ;
UNIQUE : 'UNIQUE' ;
USE : 'USE' ;
USING : 'USING' ;
VALUES : 'VALUES' ;
VARIABLES : 'VARIABLES' ;
WHEN : 'WHEN' ;
WHERE : 'WHERE' ;
WITH : 'WITH' ;

OPEN : '(' ;
OPEN_SQUARE : '[' ;
CLOSE : ')' ;
SEMICOLON : ';' ;
PARAMETER : '?' ;
INTEGER : DIGIT+ ;
DECIMAL : DIGIT+ '.' DIGIT* | '.' DIGIT+ ;
REAL : (INTEGER | DECIMAL) 'E' [+-]? DIGIT+ ;
STRING : '\'' (~['\\] | '\\' . | '\'\'')* '\'' ;
BINARY : 'X\'' ~'\''* '\'' ;
IDENTIFIER : LETTER (LETTER | DIGIT | '$')* ;
// A token of its own, or 1x would be the number 1 with the alias x.
MALFORMED_NUMBER : (INTEGER | DECIMAL) LETTER (LETTER | DIGIT)* ;
BACKQUOTED : '`' (~'`' | '``')* '`' ;
DOUBLE_QUOTED : '"' (~'"' | '""')* '"' ;

HINT : '/*+' .*? '*/' ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;
LINE_COMMENT : '--' ~[\r\n]* -> skip ;
SPACE : [ \t\r\n\f\u00A0\uFEFF]+ -> skip ;
UNCLOSED : ['"`] | '/*' ;
UNKNOWN : . ;

fragment DIGIT : [0-9] ;
fragment LETTER options { caseInsensitive = false; }
  : [A-Za-z_\u00A1-\uFEFE\uFF00-\u{10FFFF}] ;
