CREATE TABLE dept (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, budget DECIMAL(9,2), region VARCHAR);
CREATE TABLE emp (
  id INTEGER PRIMARY KEY, name VARCHAR, dept_id INTEGER REFERENCES dept (id), boss INTEGER,
  pay DECIMAL(7,2), score DOUBLE, hired DATE, active BOOLEAN
);
CREATE TABLE a (x INTEGER, y INTEGER);
CREATE TABLE b (x INTEGER, z INTEGER);
CREATE TABLE c (x BIGINT NOT NULL, w VARCHAR);
CREATE TABLE void (x INTEGER, y INTEGER);
CREATE TABLE "Odd ""Name""" ("select" INTEGER, "Two Words" VARCHAR, "__proto__" INTEGER);
INSERT INTO dept VALUES (1, 'Sales', 1000.50, 'north'), (2, 'R&D', NULL, 'north'), (3, 'It''s', 20, NULL), (4, 'Idle', 0, 'south');
INSERT INTO emp VALUES
  (1, 'Ann', 1, NULL, 90.00, 1.5, '2001-01-31', true), (2, 'bob', 1, 1, 50.25, NULL, '2001-02-03', false),
  (3, 'Cy_', 2, 1, 50.25, -2, '2002-12-31', NULL), (4, NULL, NULL, 3, NULL, 0, NULL, true),
  (5, '100%', 3, 9, 10.00, 7.25, '2001-02-05', true), (6, 'Ann', 2, 3, 70.00, 1.5, '1999-06-15', false);
INSERT INTO a VALUES (1, 1), (1, 1), (1, 2), (2, NULL), (3, 5), (NULL, 1), (NULL, NULL), (4, 0);
INSERT INTO b VALUES (1, 1), (2, 2), (2, 2), (2, NULL), (5, 3), (NULL, 1), (NULL, NULL);
INSERT INTO c VALUES (1, '1'), (1, '01'), (3, '3'), (7, NULL);
INSERT INTO "Odd ""Name""" VALUES (1, 'one', 2);
