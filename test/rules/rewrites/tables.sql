CREATE TABLE dept (code INTEGER PRIMARY KEY, city VARCHAR, budget INTEGER);
CREATE TABLE emp (
  id INTEGER PRIMARY KEY,
  works INTEGER REFERENCES dept (code),
  home INTEGER NOT NULL REFERENCES dept (code),
  pay INTEGER NOT NULL,
  hired DATE
);
CREATE TABLE a (x INTEGER, y INTEGER);
CREATE TABLE b (u INTEGER, v INTEGER);
CREATE TABLE c (p INTEGER, q INTEGER);
CREATE TABLE note (k INTEGER, body VARCHAR);

INSERT INTO dept VALUES (1, 'Oslo', 10), (2, 'Oslo', NULL), (3, NULL, 30), (4, 'Lima', 2);
INSERT INTO emp VALUES
  (1, 1, 1, 3, '2000-01-31'), (2, 1, 2, 5, '2000-02-29'), (3, NULL, 2, 5, NULL), (4, 3, 3, 1, '2000-03-01');
INSERT INTO a VALUES (1, 1), (1, 1), (1, 2), (2, NULL), (NULL, 3), (3, 4), (7, 0), (NULL, NULL);
INSERT INTO b VALUES (1, 2), (1, 2), (1, 5), (2, 1), (3, NULL), (NULL, 4), (6, 3);
INSERT INTO c VALUES (1, 1), (2, 2), (2, 3), (NULL, 1), (5, NULL);
INSERT INTO note VALUES (1, '10'), (2, '9'), (9, 'none');
