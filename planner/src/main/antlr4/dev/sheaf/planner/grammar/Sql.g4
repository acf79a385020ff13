grammar Sql;

options { caseInsensitive = true; }

// Tokenizer gives these types to an arrow that no string follows, to a < that follows ARRAY, MAP or
// STRUCT, and to a parenthesis around a query, unless that holds only another.
tokens { LAMBDA, OPEN_TYPE, OPEN_QUERY }

singleStatement : statement ';'* EOF ;

singleExpression : expression EOF ;

singleQuery : query EOF ;

// The two options of a load that are SQL.
loadColumns : loadColumn (',' loadColumn)* EOF ;

loadColumn : identifier ('=' expression)? ;

loadConditions : expressions EOF ;

statement
  : with? (bareQuery | write)                                               # queryOrWrite
  | EXPLAIN (ANALYZE | level=IDENTIFIER)? statement                         # explain
  | CREATE (DATABASE | SCHEMA) ifNotExists? qualifiedName properties?       # createDatabase
  | DROP (DATABASE | SCHEMA) ifExists? qualifiedName FORCE?                 # dropDatabase
  | CREATE EXTERNAL? CATALOG ifNotExists? identifier (COMMENT text)? properties  # createCatalog
  | DROP CATALOG ifExists? identifier                                       # dropCatalog
  | (SET CATALOG | SWITCH) (identifier | STRING)                            # setCatalog
  | REFRESH (CATALOG identifier | EXTERNAL? TABLE qualifiedName)            # refreshExternal
  | SHOW CATALOGS (LIKE text)?                                              # showCatalogs
  | SHOW CREATE CATALOG identifier                                          # showCreateCatalog
  | USE qualifiedName                                                       # use
  | CREATE TABLE ifNotExists? qualifiedName
      (LIKE qualifiedName
      | ('(' tableElement (',' tableElement)* ')')? tableClause* (AS query)?) # createTable
  | DROP TABLE ifExists? qualifiedName FORCE?                               # dropTable
  | ALTER TABLE qualifiedName alteration (',' alteration)*                  # alterTable
  | TRUNCATE TABLE? qualifiedName partitionNames?                           # truncate
  | RECOVER kind=(DATABASE | TABLE) qualifiedName                           # recover
  | RECOVER PARTITION identifier FROM qualifiedName                         # recover
  | CREATE UNIQUE? INDEX ifNotExists? identifier ON qualifiedName indexBody # createIndex
  | DROP INDEX ifExists? identifier ON qualifiedName                        # dropIndex
  | (CREATE (OR REPLACE)? | ALTER) VIEW ifNotExists? qualifiedName
      ('(' viewColumn (',' viewColumn)* ')')? (COMMENT text)? AS query      # createView
  | DROP VIEW ifExists? qualifiedName                                       # dropView
  | CREATE MATERIALIZED VIEW ifNotExists? qualifiedName
      ('(' viewColumn (',' viewColumn)* ')')? viewClause* AS query          # createMaterializedView
  | ALTER MATERIALIZED VIEW qualifiedName refreshing                        # alterMaterializedView
  | DROP MATERIALIZED VIEW ifExists? qualifiedName (ON qualifiedName)?      # dropMaterializedView
  | REFRESH MATERIALIZED VIEW qualifiedName (FORCE | AUTO | level=IDENTIFIER)?
      (WITH manner=IDENTIFIER noun=IDENTIFIER)?                               # refresh
  | ANALYZE (FULL | level=IDENTIFIER)? TABLE qualifiedName names?
      (WITH IDENTIFIER+ INTEGER?)* properties?                              # analyze
  | SHOW FULL? BUILTIN? FUNCTIONS ((FROM | IN) qualifiedName)? (LIKE text)? # showFunctions
  | SHOW (DATABASES | SCHEMAS) ((FROM | IN) qualifiedName)? (LIKE text)?    # showDatabases
  | SHOW FULL? TABLES ((FROM | IN) qualifiedName)? (LIKE text)?             # showTables
  | SHOW FULL? COLUMNS (FROM | IN) table=qualifiedName
      ((FROM | IN) database=qualifiedName)? (LIKE text)?                    # showColumns
  | (DESCRIBE | DESC) qualifiedName                                         # describe
  | SHOW CREATE (TABLE | MATERIALIZED? VIEW) qualifiedName                  # showCreateTable
  | INSERT INTO identifier '(' (STRING | fileOption) (',' fileOption)* ')' query # export
  | ADMIN? SHOW report (WHERE expression)? orderBy? limit?                  # showReport
  | (ALTER SYSTEM | CANCEL) DECOMMISSION BACKEND text (',' text)*           # decommission
  | ADVISE TABLE qualifiedName (WHERE expression)? orderBy? limit?          # advise
  | SHOW SESSION? VARIABLES (LIKE text)?                                    # showVariables
  | administration                                                          # administer
  | SET assignment (',' assignment)*                                        # set
  ;

ifNotExists : IF NOT EXISTS ;

ifExists : IF EXISTS ;

report
  : kind=PARTITIONS FROM qualifiedName
  | kind=(TABLET | TABLETS) FROM qualifiedName partitionNames?
  | kind=TABLET INTEGER
  | kind=PROC text
  | kind=DATA (FROM qualifiedName)?
  | kind=(INDEX | INDEXES | KEYS) (FROM | IN) qualifiedName
  | DATA kind=SKEW FROM qualifiedName partitionNames?
  | QUERY kind=PROFILE (text | last=IDENTIFIER '(' ')')?
  | kind=PROFILELIST
  | CATALOG? kind=RECYCLE BIN
  | kind=(BACKENDS | FRONTENDS)
  | REPLICA kind=(STATUS | DISTRIBUTION) FROM qualifiedName partitionNames?
  | STREAM? kind=LOAD (FROM qualifiedName)?
  | ALL kind=GRANTS
  | kind=GRANTS (FOR (USER | ROLE)? account)?
  | kind=(USERS | ROLES)
  | WORKLOAD kind=GROUPS
  | FULL? kind=PROCESSLIST
  | kind=BACKUPS FROM text properties?
  | MATERIALIZED kind=VIEWS ((FROM | IN) qualifiedName)? (LIKE text)?
  ;

fileOption : key=text '=' value=text ;

viewColumn : identifier (COMMENT text)? ;

viewClause : refreshing | BUILD IDENTIFIER | tableClause ;

refreshing
  : REFRESH (words+=IDENTIFIER | words+=AUTO)* (ON trigger=IDENTIFIER)? (START '(' text ')')?
      (EVERY ('(' INTERVAL INTEGER unit=IDENTIFIER ')' | INTEGER unit=IDENTIFIER))?
  ;

assignment
  : NAMES settingValue
  | (SESSION | GLOBAL)? identifier '=' settingValue
  | variable '=' settingValue
  ;

settingValue : DEFAULT | ON | TRUE | FALSE | '-'? INTEGER | STRING | identifier ;

// Users, rights, resources and backups

administration
  : CREATE USER ifNotExists? account IDENTIFIED BY text (DEFAULT ROLE accounts)?  # createUser
  | ALTER USER account IDENTIFIED BY text                                   # setPassword
  | SET PASSWORD (FOR account)? '=' (text | PASSWORD '(' text ')')          # setPassword
  | CREATE ROLE ifNotExists? account                                        # createRole
  | DROP (USER | ROLE) ifExists? account                                    # dropAccount
  | GRANT privilege (',' privilege)* ON securable
      direction=TO (USER | ROLE)? account (WITH GRANT OPTION)?              # grantRights
  | REVOKE privilege (',' privilege)* ON securable
      direction=FROM (USER | ROLE)? account                                 # grantRights
  | GRANT accounts direction=TO USER? account                               # grantRoles
  | REVOKE accounts direction=FROM USER? account                            # grantRoles
  | CREATE WORKLOAD GROUP ifNotExists? account properties?                  # putGroup
  | ALTER WORKLOAD GROUP account properties                                 # putGroup
  | DROP WORKLOAD GROUP ifExists? account                                   # dropGroup
  | SET PROPERTY FOR account property                                       # assignGroup
  | ALTER DATABASE qualifiedName SET (DATA | REPLICA) QUOTA amount          # setQuota
  | KILL QUERY? INTEGER                                                     # kill
  | BACKUP kind=(DATABASE | TABLE) qualifiedName TO text properties?        # backup
  | RESTORE kind=(DATABASE | TABLE) qualifiedName (AS qualifiedName)?
      FROM text (BACKUP INTEGER)? properties?                               # restore
  ;

accounts : account (',' account)* ;
account : (identifier | STRING) ('@' host=STRING)? ;
privilege : ALL PRIVILEGES? | CREATE | (SELECT | identifier) names? ;

securable
  : SYSTEM
  | kind=(CATALOG | DATABASE | TABLE | VIEW) identifier ('.' identifier)*
  | (identifier '.')* (identifier | stars+='*' ('.' stars+='*')*)
  ;

amount : INTEGER IDENTIFIER? | MALFORMED_NUMBER | DEFAULT ;

// Writes

write
  : INSERT (INTO | OVERWRITE TABLE?) qualifiedName (partitionNames | PARTITION '(' star='*' ')')?
      names? (WITH LABEL (label=identifier | text) names?)? query                       # insert
  | UPDATE target SET setList (FROM relations)? (WHERE expression)?                     # update
  | DELETE FROM target (USING relations)? (WHERE expression)?                           # delete
  | MERGE INTO target USING aliasedSource ON expression mergeClause+                    # merge
  ;

target : qualifiedName partitionNames? (AS? identifier)? ;

partitionNames : (PARTITION | PARTITIONS) (names | identifier) ;

setList : qualifiedName '=' expression (',' qualifiedName '=' expression)* ;

mergeClause
  : WHEN (MATCHED | NOT MATCHED (BY side=IDENTIFIER)?) (AND expression)? THEN
      (UPDATE SET (setList | '*') | DELETE | INSERT (names? VALUES row | '*'))
  ;

// Tables

alteration
  : ADD INDEX ifNotExists? identifier indexBody                             # addIndex
  | ADD (partition | PARTITIONS partition) distribution?                    # addPartitions
  | ADD ROLLUP identifier columns=names (DUPLICATE KEY key=names)? properties?  # addRollup
  | ADD COLUMN? (column place? | '(' column (',' column)* ')')              # addColumns
  | DROP INDEX ifExists? identifier                                         # removeIndex
  | DROP (PARTITION ifExists? identifier | PARTITIONS ifExists? names) FORCE?  # dropPartitions
  | DROP ROLLUP ifExists? identifier                                        # dropRollup
  | DROP COLUMN? identifier                                                 # dropColumn
  | MODIFY? COMMENT '='? text                                               # setComment
  | (MODIFY IDENTIFIER)? distribution                                       # setDistribution
  | MODIFY COLUMN? column place?                                            # modifyColumn
  | RENAME COLUMN identifier TO? identifier                                 # renameColumn
  | RENAME TO? identifier                                                   # rename
  | SWAP WITH identifier                                                    # swap
  | SET propertyList                                                        # setProperties
  | ORDER BY names                                                          # setOrder
  | level=IDENTIFIER? COMPACT (names | identifier)?                         # compact
  ;

place : FIRST | AFTER identifier ;

tableElement
  : UNIQUE? INDEX identifier indexBody # index
  | (PRIMARY KEY | UNIQUE KEY?) names  # keyConstraint
  | column                             # tableColumn
  ;

indexBody
  : '(' identifier (ASC | DESC)? (',' identifier (ASC | DESC)?)* ')' indexKind? (COMMENT text)?
  ;

indexKind : USING identifier ;

column : identifier (type columnOption*)? ;

columnOption
  : NOT? NULL            # nullability
  | DEFAULT operand      # columnDefault
  | COMMENT text         # columnComment
  | PRIMARY? KEY         # columnKey
  | UNIQUE KEY?          # columnUnique
  | (REPLACE | IDENTIFIER) ('(' INTEGER ')')?  # otherColumnOption
  ;

type
  : words+=IDENTIFIER (words+=PRECISION | words+=WITH words+=IDENTIFIER words+=IDENTIFIER)?
      ('(' INTEGER (',' INTEGER)? ')')?
  | nestedType
  ;

nestedType
  : ARRAY OPEN_TYPE type '>'
  | MAP OPEN_TYPE type ',' type '>'
  | STRUCT OPEN_TYPE fieldName ':'? type (',' fieldName ':'? type)* '>'
  ;

// Any word, even a reserved one.
fieldName : . ;

tableClause
  : ENGINE '=' identifier                                              # engine
  | model=(DUPLICATE | UNIQUE | PRIMARY | AGGREGATE) KEY names         # keyModel
  | COMMENT text                                                       # tableComment
  | AUTO? PARTITION BY kind=(RANGE | LIST) '(' expressions ')'
      ('(' (partition (',' partition)*)? ')')?                         # declaredPartitions
  | PARTITION BY ('(' expressions ')' | expressions)                   # expressionPartitions
  | distribution                                                       # tableDistribution
  | ORDER BY names                                                     # sortKey
  | properties                                                         # tableProperties
  ;

distribution : DISTRIBUTED BY (HASH names | RANDOM) (BUCKETS (INTEGER | AUTO))? ;

partition
  : PARTITION ifNotExists? identifier VALUES LESS THAN (MAXVALUE | row)        # lessThanPartition
  | PARTITION ifNotExists? identifier VALUES '[' row ',' row ')'               # fixedPartition
  | PARTITION ifNotExists? identifier VALUES IN '(' listKey (',' listKey)* ')' # listPartition
  | START row END row EVERY '(' INTERVAL? INTEGER unit=IDENTIFIER? ')'         # steppedPartitions
  | FROM row TO row INTERVAL INTEGER unit=IDENTIFIER?                          # steppedPartitions
  ;

listKey : row | operand ;

properties : PROPERTIES propertyList ;

propertyList : '(' (property (',' property)*)? ')' ;

property : key=text '=' value=text ;

// Queries

query : with? bareQuery ;

bareQuery : queryBody (setOperator queryBody)* orderBy? limit? ;

with : WITH RECURSIVE? namedQuery (',' namedQuery)* ;

namedQuery : identifier names? AS (NOT? MATERIALIZED)? open query ')' ;

setOperator : (UNION | INTERSECT | EXCEPT | MINUS) (ALL | DISTINCT)? ;

queryBody
  : SELECT (DISTINCT | ALL)? selectItem (',' selectItem)*
      (FROM relations)?
      (WHERE where=expression)?
      groupBy?
      (HAVING having=expression)?
      (WINDOW namedWindow (',' namedWindow)*)?
      (QUALIFY qualify=expression)?   # select
  | VALUES row (',' row)*             # values
  | open query ')'                    # nestedQuery
  ;

open : '(' | OPEN_QUERY ;

row : '(' expressions ')' ;

selectItem
  : (qualifiedName '.')? '*' ((EXCEPT | EXCLUDE) names)?  # allColumns
  | expression (AS STRING | AS? identifier)?              # singleColumn
  ;

groupBy : GROUP BY (ALL | groupingElement (',' groupingElement)* (WITH (ROLLUP | CUBE))?) ;

groupingElement
  : (ROLLUP | CUBE) '(' expressions ')'
  | GROUPING SETS '(' groupingElement (',' groupingElement)* ')'
  | '(' ')'
  | expression
  ;

namedWindow : identifier AS window ;

window : '(' base=identifier? (PARTITION BY expressions)? orderBy? frame? ')' ;

frame : unit=(ROWS | RANGE | GROUPS) (BETWEEN frameBound AND frameBound | frameBound) ;

frameBound : CURRENT ROW | (UNBOUNDED | arithmetic) side=(PRECEDING | FOLLOWING) ;

orderBy : ORDER BY sortItem (',' sortItem)* ;

sortItem : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;

limit
  : LIMIT offset=rowCount ',' count=rowCount
  | LIMIT count=rowCount (OFFSET offset=rowCount)?
  | OFFSET offset=rowCount (ROW | ROWS)? (LIMIT count=rowCount | fetch)?
  | fetch
  ;

fetch : FETCH (FIRST | NEXT) rowCount (ROW | ROWS) ONLY ;

rowCount : INTEGER | PARAMETER ;

relations : relation (',' relation)* ;

relation : aliasedSource joinStep* ;

joinStep
  : NATURAL? joinKind JOIN ('[' hint=identifier ']')? aliasedSource
      (ON expression | USING names)?                                       # join
  | LATERAL VIEW OUTER? function=identifier '(' expressions ')' alias=identifier
      (AS columns+=identifier (',' columns+=identifier)*)?                 # lateralView
  ;

joinKind
  : (INNER | CROSS)?
  | (LEFT | RIGHT) (OUTER | SEMI | ANTI)?
  | FULL OUTER?
  | ASOF (INNER | LEFT OUTER?)?
  ;

aliasedSource : LATERAL? source (AS? identifier names?)? ;

source
  : qualifiedName ((PARTITION | PARTITIONS) names)?
      (FOR clock=IDENTIFIER AS OF arithmetic)?          # tableSource
  | identifier '(' expressions? ')' (WITH ORDINALITY)?  # functionSource
  | TABLE '(' identifier '(' expressions? ')' ')'       # functionSource
  | OPEN_QUERY query ')'                                # querySource
  | '(' relations ')'                                   # nestedSource
  ;

// Expressions. Chains are loops, so that only parentheses and CASE make the parser recurse.

expressions : expression (',' expression)* ;

expression : conjunction (OR conjunction)* ;

conjunction : predicate ((AND | '&&') predicate)* ;

predicate : NOT* arithmetic test* ;

test
  : comparator quantifier=(ALL | ANY | SOME) open query ')'                    # quantified
  | comparator arithmetic                                                      # comparison
  | NOT? BETWEEN arithmetic AND arithmetic                                     # between
  | NOT? IN (OPEN_QUERY query | '(' expressions) ')'                              # in
  | NOT? operator=(LIKE | ILIKE | REGEXP | RLIKE) arithmetic (ESCAPE STRING)?  # like
  | IS NOT? value=(NULL | TRUE | FALSE)                                        # is
  | IS NOT? DISTINCT FROM arithmetic                                           # isDistinct
  ;

comparator : '=' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | '<=>' ;

// >> is two tokens, since it may also close two types.
arithmetic
  : operand
  | arithmetic operator='^' arithmetic
  | arithmetic operator=('*' | '/' | '%' | DIV | MOD) arithmetic
  | arithmetic operator=('+' | '-') arithmetic
  | arithmetic (operator='<<' | operator='>' '>') arithmetic
  | arithmetic operator='&' arithmetic
  | arithmetic operator='|' arithmetic
  | arithmetic operator='||' arithmetic
  ;

operand : signs+=('-' | '+' | '~' | '!')* primary suffix* ;

suffix
  : '.' identifier                     # field
  | '[' expression ']'                 # subscript
  | arrow=(ARROW | '->>') STRING       # jsonPath
  | AT IDENTIFIER IDENTIFIER primary   # atTimeZone
  ;

primary
  : value=(INTEGER | DECIMAL | REAL | STRING | BINARY | TRUE | FALSE | NULL | DEFAULT | PARAMETER)
                                                                        # atom
  | IDENTIFIER STRING                                                   # typedText
  | (CAST | TRY_CAST) '(' expression AS type ')'                        # cast
  | EXTRACT '(' IDENTIFIER FROM expression ')'                          # extract
  | INTERVAL operand IDENTIFIER                                         # interval
  | CASE subject=expression? (WHEN expression THEN expression)+
      (ELSE otherwise=expression)? END                                  # case
  | POSITION '(' arithmetic (IN | ',') expressions ')'                  # position
  | TRIM '(' side=(BOTH | LEADING | TRAILING) expression? FROM expression ')'  # trim
  | (nestedType | ARRAY)? '[' expressions? ']'                          # array
  | (nestedType | MAP)? '{' (entry (',' entry)*)? '}'                   # map
  | (plainName | LEFT | RIGHT | LIKE | REGEXP) open arguments ')' callOption*
      (nullTreatment? OVER (windowName=identifier | window))?           # call
  | identifier                                                          # reference
  | variable                                                            # variableReference
  | (EXISTS open | OPEN_QUERY) query ')'                                # subquery
  | '(' expressions ')'                                                 # parenthesized
  ;

entry : expression ':' expression ;

arguments
  : star='*'
  | (DISTINCT | ALL)? argument (',' argument)*
      (FROM from=expression)? (FOR length=expression)? orderBy? (SEPARATOR STRING)?
  |
  ;

argument : ((identifier | names) LAMBDA)? expression nullTreatment? ;

nullTreatment : (IGNORE | RESPECT) NULLS ;

callOption
  : WITHIN GROUP '(' orderBy ')'
  | FILTER '(' WHERE expression ')'
  ;

variable : '@@' ((SESSION | GLOBAL) '.')? identifier ;

names : '(' identifier (',' identifier)* ')' ;

qualifiedName : identifier ('.' identifier)* ;

text : STRING | DOUBLE_QUOTED ;

// Every keyword that is listed in these two rules may also be a name.
identifier
  : plainName | ANY | SOME
  | BOTH | CAST | CUBE | EXTRACT | INTERVAL | LEADING | POSITION | ROLLUP | TRAILING | TRY_CAST
  ;

// One that can only be a function's before a parenthesis.
plainName
  : IDENTIFIER | BACKQUOTED | DOUBLE_QUOTED
  | ADD | AFTER | AGGREGATE | ALTER | ANALYZE | ANTI | ARRAY | AT | AUTO | BIN | BUCKETS | BUILTIN
  | CATALOG | COLUMN | COLUMNS | COMMENT | COMPACT | CURRENT | DATA | DATABASE | DATABASES
  | DELETE | DESCRIBE | DISTRIBUTED | DROP | DUPLICATE | END | ENGINE | ESCAPE | EVERY
  | EXCLUDE | EXPLAIN | FETCH | FILTER | FIRST | FOLLOWING | FORCE | FUNCTIONS | GLOBAL
  | GROUPING | GROUPS | HASH | IF | IGNORE | ILIKE | INDEX | INDEXES | INSERT | KEY | KEYS | LABEL
  | LAST | LESS | LIST | LOAD | MAP | MATCHED | MATERIALIZED | MAXVALUE | MERGE | MOD | MODIFY | NAMES
  | NEXT | NULLS | OF | OFFSET | ONLY | ORDINALITY | OVERWRITE | PARTITION | PARTITIONS
  | PRECEDING | PRECISION | PRIMARY | PROC | PROPERTIES | RANDOM | RANGE | RECOVER
  | RECURSIVE | RECYCLE | RENAME | REPLACE | RESPECT | ROW | ROWS | SCHEMA | SCHEMAS | SEMI
  | SEPARATOR | SESSION | SET | SETS | SHOW | START | STREAM | STRUCT | SWAP | TABLES | TABLET | TABLETS
  | THAN | TO | TRIM | TRUNCATE | UNBOUNDED | UNIQUE | UPDATE | USE | VARIABLES | VIEW | WINDOW
  | WITHIN
  | ADMIN | BACKEND | BACKENDS | CANCEL | DECOMMISSION | DISTRIBUTION | FRONTENDS | REPLICA | STATUS
  | SYSTEM | BACKUP | BACKUPS | GRANT | GRANTS | IDENTIFIED | KILL | OPTION | PASSWORD
  | PRIVILEGES | PROCESSLIST | PROPERTY | QUERY | QUOTA | RESTORE | REVOKE | ROLE
  | ROLES | USER | USERS | WORKLOAD | BUILD | REFRESH | VIEWS | CATALOGS | EXTERNAL | SWITCH
  | ADVISE | PROFILE | PROFILELIST | SKEW
  ;

ADD : 'ADD' ;
ADMIN : 'ADMIN' ;
ADVISE : 'ADVISE' ;
AFTER : 'AFTER' ;
AGGREGATE : 'AGGREGATE' ;
ALL : 'ALL' ;
ALTER : 'ALTER' ;
ANALYZE : 'ANALYZE' ;
AND : 'AND' ;
ANTI : 'ANTI' ;
ANY : 'ANY' ;
ARRAY : 'ARRAY' ;
AS : 'AS' ;
ASC : 'ASC' ;
ASOF : 'ASOF' ;
AT : 'AT' ;
AUTO : 'AUTO' ;
BACKEND : 'BACKEND' ;
BACKENDS : 'BACKENDS' ;
BACKUP : 'BACKUP' ;
BACKUPS : 'BACKUPS' ;
BETWEEN : 'BETWEEN' ;
BIN : 'BIN' ;
BOTH : 'BOTH' ;
BUCKETS : 'BUCKETS' ;
BUILD : 'BUILD' ;
BUILTIN : 'BUILTIN' ;
BY : 'BY' ;
CANCEL : 'CANCEL' ;
CASE : 'CASE' ;
CAST : 'CAST' ;
CATALOG : 'CATALOG' ;
CATALOGS : 'CATALOGS' ;
COLUMN : 'COLUMN' ;
COLUMNS : 'COLUMNS' ;
COMMENT : 'COMMENT' ;
COMPACT : 'COMPACT' ;
CREATE : 'CREATE' ;
CROSS : 'CROSS' ;
CUBE : 'CUBE' ;
CURRENT : 'CURRENT' ;
DATA : 'DATA' ;
DATABASE : 'DATABASE' ;
DATABASES : 'DATABASES' ;
DECOMMISSION : 'DECOMMISSION' ;
DEFAULT : 'DEFAULT' ;
DELETE : 'DELETE' ;
DESC : 'DESC' ;
DESCRIBE : 'DESCRIBE' ;
DISTINCT : 'DISTINCT' ;
DISTRIBUTED : 'DISTRIBUTED' ;
DISTRIBUTION : 'DISTRIBUTION' ;
DIV : 'DIV' ;
DROP : 'DROP' ;
DUPLICATE : 'DUPLICATE' ;
ELSE : 'ELSE' ;
END : 'END' ;
ENGINE : 'ENGINE' ;
ESCAPE : 'ESCAPE' ;
EVERY : 'EVERY' ;
EXCEPT : 'EXCEPT' ;
EXCLUDE : 'EXCLUDE' ;
EXISTS : 'EXISTS' ;
EXPLAIN : 'EXPLAIN' ;
EXTERNAL : 'EXTERNAL' ;
EXTRACT : 'EXTRACT' ;
FALSE : 'FALSE' ;
FETCH : 'FETCH' ;
FILTER : 'FILTER' ;
FIRST : 'FIRST' ;
FOLLOWING : 'FOLLOWING' ;
FOR : 'FOR' ;
FORCE : 'FORCE' ;
FROM : 'FROM' ;
FRONTENDS : 'FRONTENDS' ;
FULL : 'FULL' ;
FUNCTIONS : 'FUNCTIONS' ;
GLOBAL : 'GLOBAL' ;
GRANT : 'GRANT' ;
GRANTS : 'GRANTS' ;
GROUP : 'GROUP' ;
GROUPING : 'GROUPING' ;
GROUPS : 'GROUPS' ;
HASH : 'HASH' ;
HAVING : 'HAVING' ;
IDENTIFIED : 'IDENTIFIED' ;
IF : 'IF' ;
IGNORE : 'IGNORE' ;
ILIKE : 'ILIKE' ;
IN : 'IN' ;
INDEX : 'INDEX' ;
INDEXES : 'INDEXES' ;
INNER : 'INNER' ;
INSERT : 'INSERT' ;
INTERSECT : 'INTERSECT' ;
INTERVAL : 'INTERVAL' ;
INTO : 'INTO' ;
IS : 'IS' ;
JOIN : 'JOIN' ;
KEY : 'KEY' ;
KEYS : 'KEYS' ;
KILL : 'KILL' ;
LABEL : 'LABEL' ;
LAST : 'LAST' ;
LATERAL : 'LATERAL' ;
LEADING : 'LEADING' ;
LEFT : 'LEFT' ;
LESS : 'LESS' ;
LIKE : 'LIKE' ;
LIMIT : 'LIMIT' ;
LIST : 'LIST' ;
LOAD : 'LOAD' ;
MAP : 'MAP' ;
MATCHED : 'MATCHED' ;
MATERIALIZED : 'MATERIALIZED' ;
MAXVALUE : 'MAXVALUE' ;
MERGE : 'MERGE' ;
MINUS : 'MINUS' ;
MOD : 'MOD' ;
MODIFY : 'MODIFY' ;
NAMES : 'NAMES' ;
NATURAL : 'NATURAL' ;
NEXT : 'NEXT' ;
NOT : 'NOT' ;
NULL : 'NULL' ;
NULLS : 'NULLS' ;
OF : 'OF' ;
OFFSET : 'OFFSET' ;
ON : 'ON' ;
ONLY : 'ONLY' ;
OPTION : 'OPTION' ;
OR : 'OR' ;
ORDER : 'ORDER' ;
ORDINALITY : 'ORDINALITY' ;
OUTER : 'OUTER' ;
OVER : 'OVER' ;
OVERWRITE : 'OVERWRITE' ;
PARTITION : 'PARTITION' ;
PARTITIONS : 'PARTITIONS' ;
PASSWORD : 'PASSWORD' ;
POSITION : 'POSITION' ;
PRECEDING : 'PRECEDING' ;
PRECISION : 'PRECISION' ;
PRIMARY : 'PRIMARY' ;
PRIVILEGES : 'PRIVILEGES' ;
PROC : 'PROC' ;
PROCESSLIST : 'PROCESSLIST' ;
PROFILE : 'PROFILE' ;
PROFILELIST : 'PROFILELIST' ;
PROPERTIES : 'PROPERTIES' ;
PROPERTY : 'PROPERTY' ;
QUALIFY : 'QUALIFY' ;
QUERY : 'QUERY' ;
QUOTA : 'QUOTA' ;
RANDOM : 'RANDOM' ;
RANGE : 'RANGE' ;
RECOVER : 'RECOVER' ;
RECURSIVE : 'RECURSIVE' ;
RECYCLE : 'RECYCLE' ;
REGEXP : 'REGEXP' ;
REFRESH : 'REFRESH' ;
RENAME : 'RENAME' ;
REPLACE : 'REPLACE' ;
REPLICA : 'REPLICA' ;
RESPECT : 'RESPECT' ;
RESTORE : 'RESTORE' ;
REVOKE : 'REVOKE' ;
RIGHT : 'RIGHT' ;
RLIKE : 'RLIKE' ;
ROLE : 'ROLE' ;
ROLES : 'ROLES' ;
ROLLUP : 'ROLLUP' ;
ROW : 'ROW' ;
ROWS : 'ROWS' ;
SCHEMA : 'SCHEMA' ;
SCHEMAS : 'SCHEMAS' ;
SELECT : 'SELECT' ;
SEMI : 'SEMI' ;
SEPARATOR : 'SEPARATOR' ;
SESSION : 'SESSION' ;
SET : 'SET' ;
SETS : 'SETS' ;
SHOW : 'SHOW' ;
SKEW : 'SKEW' ;
SOME : 'SOME' ;
START : 'START' ;
STATUS : 'STATUS' ;
STREAM : 'STREAM' ;
STRUCT : 'STRUCT' ;
SWAP : 'SWAP' ;
SWITCH : 'SWITCH' ;
SYSTEM : 'SYSTEM' ;
TABLE : 'TABLE' ;
TABLES : 'TABLES' ;
TABLET : 'TABLET' ;
TABLETS : 'TABLETS' ;
THAN : 'THAN' ;
THEN : 'THEN' ;
TO : 'TO' ;
TRAILING : 'TRAILING' ;
TRIM : 'TRIM' ;
TRUE : 'TRUE' ;
TRUNCATE : 'TRUNCATE' ;
TRY_CAST : 'TRY_CAST' ;
UNBOUNDED : 'UNBOUNDED' ;
UNION : 'UNION' ;
UNIQUE : 'UNIQUE' ;
UPDATE : 'UPDATE' ;
USE : 'USE' ;
USER : 'USER' ;
USERS : 'USERS' ;
USING : 'USING' ;
VALUES : 'VALUES' ;
VARIABLES : 'VARIABLES' ;
VIEW : 'VIEW' ;
VIEWS : 'VIEWS' ;
WHEN : 'WHEN' ;
WHERE : 'WHERE' ;
WINDOW : 'WINDOW' ;
WITH : 'WITH' ;
WITHIN : 'WITHIN' ;
WORKLOAD : 'WORKLOAD' ;

OPEN : '(' ;
OPEN_SQUARE : '[' ;
OPEN_CURLY : '{' ;
CLOSE : ')' ;
CLOSE_SQUARE : ']' ;
CLOSE_CURLY : '}' ;
ARROW : '->' ;
LESS_THAN : '<' ;
DOT : '.' ;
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

HINT : '/*+' .*? '*/' -> channel(HIDDEN) ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;
LINE_COMMENT : '--' ~[\r\n]* -> skip ;
SPACE : [ \t\r\n\f\u00A0\uFEFF]+ -> skip ;
UNCLOSED : ['"`] | '/*' ;
UNKNOWN : . ;

fragment DIGIT : [0-9] ;
fragment LETTER options { caseInsensitive = false; }
  : [A-Za-z_\u00A1-\uFEFE\uFF00-\u{10FFFF}] ;
