// `flamekit query`: its tables, functions, results and mistakes.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fold, TRACE } from "../support/kinds.ts";
import { binary, fixture, flamekit, run, scratch } from "../support/run.ts";
import { ask, manual, serverTrace, valuesOf } from "../support/sql.ts";

const server = serverTrace();
const mill = fixture("pprof/inlined-and-labelled.pb");
const rows = (...question: Parameters<typeof ask>) => valuesOf(ask(...question));
const query = (sql: string, ...args: string[]) =>
  flamekit(["query", "--sql", sql, ...args], { input: server });
const text = (content: string) => Buffer.from(content);

function saved(content: string | Buffer, name = "input") {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

describe("the tables", () => {
  test("are those of the manual, and so are the functions", () => {
    const documented = [...manual.matchAll(/^\| `(\w+)` \| An? .* \| (`.*`) \|$/gm)];
    expect(rows(server, ".tables")).toEqual(
      documented.map(([, table, columns = ""]) => [table, columns.replaceAll("`", "")]),
    );
    const functions = rows(server, ".functions").map(([usage]) => `\`${usage}\``);
    expect(functions.length).toBeGreaterThan(5);
    expect(functions.filter((usage) => !manual.includes(usage))).toEqual([]);
  });

  test("span has each span, inside its parent", () => {
    const sql = `SELECT s.name, p.name, s.category, s.time, s.dur, s.self_dur, s.depth
      FROM span s LEFT JOIN span p ON p.id = s.parent WHERE s.time BETWEEN 100000 AND 140000`;
    expect(rows(server, sql)).toEqual([
      ["request", null, "app", 100_000, 100_000, 20_000, 0],
      ["parse", "request", "app", 110_000, 20_000, 20_000, 1],
      ["query", "request", "app", 130_000, 60_000, 15_000, 1],
      ["read", "query", "app", 140_000, 45_000, 45_000, 2],
    ]);
  });

  test("times and weights are exact past 2^53", () => {
    const first = flamekit(["query", "--csv", "--sql", "SELECT min(time) t FROM span"], {
      input: TRACE,
    });
    expect(first.out).toBe("t\n1700000000000000001\n");
    const sum = flamekit(["query", "--json", "--sql", "SELECT sum(weight) w FROM sample"], {
      input: "a 9223372036854775806\nb 1\n",
    });
    expect(sum.out).toBe('{"rows":[{"w":9223372036854775807}]}\n');
    expect(rows(text("a 0.25\nb -3\n"), "SELECT weight FROM sample")).toEqual([[0.25], [-3]]);
  });

  test("sample has spans, instants and asynchronous work, each in its metric", () => {
    const sql = "SELECT metric, kind, sum(weight) FROM sample GROUP BY 1, 2";
    expect(rows(text(TRACE), sql)).toEqual([
      ["async-time", "span", 29_000],
      ["events", "instant", 1],
      ["time", "span", 18_000],
    ]);
    expect(rows(text(TRACE), sql, "--metric", "events")).toEqual([["events", "instant", 1]]);
  });

  test("labels have the types that the input gave them", () => {
    const sql = "SELECT key, value FROM span JOIN label USING (labels) WHERE dur = 100000";
    expect(rows(server, sql)).toEqual([
      ["url", "/slow"],
      ["status", 500],
      ["cached", 0],
      ["share", 0.5],
    ]);
    const keys = "SELECT count(*) FROM label WHERE key = 'url'";
    expect(rows(server, keys)).toEqual([[2]]);
  });

  test("a flow joins two spans", () => {
    const sql = `SELECT flow.name, a.name, source_time, b.name, target_time, tid FROM flow
      JOIN span a ON a.id = source JOIN span b ON b.id = target JOIN track ON track.id = target_track`;
    expect(rows(server, sql)).toEqual([["job", "query", 135_000, "Source", 151_000, 2]]);
  });

  test("a join of samples with stacks and tracks loses none", () => {
    const sql = `SELECT sum(weight) FROM sample JOIN stack ON stack.id = stack
      JOIN track ON track.id = track JOIN input ON input.name = input WHERE metric = 'cpu'`;
    expect(rows(mill, sql)).toEqual([[80]]);
    expect(rows([mill, mill], sql)).toEqual([[160]]);
  });

  test("inputs with the same threads stay apart", () => {
    const [a, b] = [saved(server, "a.json"), saved(server, "b.json")];
    const sql = `SELECT input, format, process, count(*), count(parent) FROM span
      JOIN track ON track.id = track JOIN input ON input.name = input GROUP BY 1`;
    expect(rows([b, a], sql).sort()).toEqual(
      [a, b].sort().map((path) => [path, "chrome-trace", "server", 15, 8]),
    );
  });

  test.each([
    ["--time 135us..145us", "request 100 0, query 60 5, read 45 5"],
    ["--focus query", "query 60 15, read 45 45"],
    ["--label url=slow", "request 100 20"],
    ["--hide query --time 100us.. --thread main", "request 100 35, parse 20 20, read 45 45"],
    ["--prune-from query --focus query", "query 60 60"],
  ])("%s keeps spans whole", (filters, expected) => {
    const sql = "SELECT printf('%s %d %d', name, dur / 1000, self_dur / 1000) FROM span";
    expect(rows(server, sql, ...filters.split(" ")).join(", ")).toBe(expected);
  });
});

describe("the functions", () => {
  test("of stacks", () => {
    const sql = `SELECT folded(stack), leaf(stack), has_frame(stack, '^b'), has_frame(stack, leaf(stack))
      FROM sample ORDER BY 1`;
    expect(rows(text("a;b;c 1\na;d 2\n"), sql)).toEqual([
      ["a;b;c", "c", 1, 1],
      ["a;d", "d", 0, 1],
    ]);
    expect(rows(mill, "SELECT folded(0), leaf(0), leaf(NULL), has_frame(0, '')")).toEqual([
      ["[no stack]", "[no stack]", null, 0],
    ]);
  });

  test("of groups, which pass over nulls", () => {
    const sql = `SELECT median(column1), percentile(column1, 0), percentile(column1, 90),
      percentile(column1, 100), median(NULL) FROM (VALUES (40), (NULL), (10), (30), (20))`;
    expect(rows(server, sql)).toEqual([[25, 10, 37, 40, null]]);
  });

  test("of windows", () => {
    const sql = `SELECT median(column1) OVER (ROWS 1 PRECEDING), percentile(column1, 100) OVER ()
      FROM (VALUES (40), (10), (NULL), (NULL), (20))`;
    expect(rows(server, sql)).toEqual([40, 25, 10, null, 20].map((median) => [median, 40]));
  });

  test("of text", () => {
    const sql = `SELECT 'parse' REGEXP '(?i)^PA', 12 REGEXP '^2', readable(1240000000),
      readable(38e6, 'bytes'), default_metric(), "in double quotes"`;
    expect(rows(server, sql)).toEqual([[1, 0, "1.24 s", "38 MB", "time", "in double quotes"]]);
  });
});

describe("a result as a table", () => {
  const sql = `SELECT name, dur / 1e4 AS "a|b", parent AS name FROM span WHERE dur >= 45000`;

  test.each([
    [
      [],
      "name     a|b  name:1\nrequest   10    null\nquery      6       8\nread     4.5      10\n",
    ],
    [["--csv"], "name,a|b,name:1\nrequest,10,\nquery,6,8\nread,4.5,10\n"],
    [["--json", "-n", "1"], '{"rows":[{"name":"request","a|b":10,"name:1":null}]}\n'],
    [
      ["--markdown", "-n", "1"],
      "| name | a\\|b | name\\:1 |\n| --- | --: | --: |\n| request | 10 | null |\n\n" +
        "There are more rows than 1; -n 0 shows all\n",
    ],
  ])("with %j", (args, expected) => {
    expect(query(sql, ...args)).toMatchObject({ status: 0, out: expected, err: "" });
  });

  test("says that it has no rows", () => {
    expect(query("SELECT 1 a WHERE 0").out).toBe("No rows\n");
    expect(query("SELECT 1 a WHERE 0", "--csv").out).toBe("a\n");
  });

  test("warns if it adds up several metrics", () => {
    const warning = (...args: string[]) => flamekit(["query", mill, "--sql", ...args]).err;
    expect(warning("SELECT sum(weight) FROM sample")).toContain("several metrics: samples, cpu;");
    expect(warning("SELECT sum(weight) FROM (SELECT * FROM sample)")).toContain("several metrics");
    expect(warning("SELECT count(*) FROM sample")).toContain("several metrics");
    expect(warning("SELECT sum(weight) FROM sample", "--metric", "cpu")).toBe("");
    expect(warning("SELECT sum(weight) FROM sample GROUP BY metric")).toBe("");
  });

  test("says so if it takes a name in double quotes for text", () => {
    expect(query('SELECT sum("durr") FROM span').err).toContain('taken for text: "durr"');
    expect(query(`SELECT sum("dur"), '"' FROM span`).err).toBe("");
  });

  test.each(["", "--markdown", "--csv", "--json"])("of any length flows out: %s", (style) => {
    const sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n";
    const script = `"$0" query "$1" --sql "$2" ${style} | head -c 1000000 | wc -c`;
    const done = run("bash", ["-o", "pipefail", "-c", script, binary, mill, sql]);
    expect(done).toMatchObject({ status: 0, err: "" });
    expect(Number(done.out)).toBe(1_000_000);
  });

  test("comes from a script on standard input, as an editor saved it", () => {
    const script = `-- the long ones
      CREATE VIEW long AS SELECT * FROM span WHERE dur > 50000; /* two of them */
      SELECT count(*) n FROM long;
      SELECT label(labels, 'url') é FROM long LIMIT 1;
      .quit
      nonsense`.replaceAll("\n", "\r\n");
    for (const input of [text(`\ufeff${script}`), Buffer.from(`\ufeff${script}`, "utf16le")]) {
      expect(flamekit(["query", saved(server), "--csv"], { input })).toMatchObject({
        status: 0,
        out: "n\n2\n\né\n/slow\n",
      });
    }
  });
});

describe("a result as a profile", () => {
  const folded = (sql: string, ...args: string[]) => query(sql, "--to", "folded", ...args).out;
  const metrics = (input: string | Buffer, sql: string) => {
    const path = join(scratch(), "result.flame");
    const source = Buffer.isBuffer(input) ? saved(input) : input;
    expect(flamekit(["query", source, "--sql", sql, "-o", path]).status).toBe(0);
    const info = JSON.parse(flamekit(["info", "--json", path]).out) as {
      metrics: { name: string; unit: string; total: number }[];
    };
    return info.metrics.map(({ name, unit, total }) => `${total} ${unit} of ${name}`).join(", ");
  };

  test("takes stacks as ids or as text, and adds up their weights", () => {
    expect(folded("SELECT stack, dur AS weight FROM span WHERE name = 'parse'")).toBe(
      "request;parse 36000\n",
    );
    const byLabel = `SELECT label(labels, 'url') || ';' || name AS Stack, 0.1 AS WEIGHT
      FROM span WHERE name = 'request'`;
    expect(folded(byLabel)).toBe("/quick;request 0.4\n/slow;request 0.1\n");
    expect(folded("SELECT NULL stack, 2 weight UNION ALL SELECT 1, NULL")).toBe("[no stack] 2\n");
  });

  test("with its tracks, is the input itself", () => {
    const path = fixture("perf-script/two-events.txt");
    const all = flamekit(["query", path, "--sql", "SELECT * FROM sample", "--to", "folded"]);
    expect(all.out).toBe(flamekit([path, "--to", "folded"]).out);
    expect(all.out).not.toBe(fold(path));
  });

  test.each([
    [mill, "SELECT stack, weight FROM sample", "80 ns of cpu"],
    [mill, "WITH s AS (SELECT * FROM sample) SELECT stack, weight FROM s", "80 ns of cpu"],
    [mill, "SELECT stack, weight FROM sample WHERE weight > 3 AND metric = 'cpu'", "80 ns of cpu"],
    [mill, "SELECT stack, weight FROM sample WHERE metric = 'samples'", "8 samples of samples"],
    [mill, "SELECT stack, metric, weight FROM sample", "8 samples of samples, 80 ns of cpu"],
    [server, "SELECT stack, dur weight FROM span WHERE name = 'read'", "45000 ns of time"],
    [server, "SELECT stack, count(*) weight FROM span WHERE dur > 50000", "2 count of count"],
    [server, "SELECT 'a' stack, 5 weight, 'sent' metric, 'bytes' unit", "5 bytes of sent"],
  ])("knows what its weight is: %#", (input, sql, expected) => {
    expect(metrics(input, sql)).toBe(expected);
  });

  test("warns if it adds up several metrics, and --metric picks one", () => {
    const args = ["query", "--to", "folded", "--sql", "SELECT stack, self_dur weight FROM span"];
    expect(flamekit(args, { input: TRACE }).err).toContain("several metrics: time, async-time;");
    expect(flamekit([...args, "--metric", "time"], { input: TRACE })).toMatchObject({
      out: fold(saved(TRACE)),
      err: "",
    });
  });

  test("without times covers those of its input", () => {
    const written = query("SELECT stack, weight FROM sample", "--to", "flame").bytes;
    expect(JSON.parse(flamekit(["info", "--json"], { input: written }).out)).toMatchObject({
      time_range: { first_ns: 0, last_ns: 205_000 },
    });
  });

  test("goes to the output that its name gives", () => {
    const cwd = scratch();
    const sql = "SELECT stack, self_dur AS weight FROM span";
    const written = (name: string) => {
      expect(query(sql, "-o", join(cwd, name)).status).toBe(0);
      return readFileSync(join(cwd, name), "utf8");
    };
    expect(written("a.svg")).toMatch(/<svg.*the result of a query.*request/s);
    expect(written("a.speedscope.json")).toContain("speedscope.app");
    expect(written("a.json")).toMatch(/^\{"rows":\[\{"stack":/);
  });
});

describe("a mistake", () => {
  test.each([
    [
      "SELECT durr FROM span",
      "no such column: durr, at `SELECT ▸durr FROM span`; the nearest is dur;",
    ],
    ["SELECT s.ts FROM span s", "at `SELECT ▸s.ts FROM span s`; the nearest is time; span has id,"],
    ["SELECT dur AS length FROM span ORDER BY lenght", "the nearest is length"],
    ["SELECT tid FROM span", "it is a column of track"],
    [
      "SELECT 1;\nSELECT *\n  FROM slice",
      "--sql:3: no such table: slice, at `FROM ▸slice`; the nearest is span",
    ],
    ["SELECT percentil(dur, 9) FROM span", "the nearest is percentile"],
    ["SELECT name FORM span", "syntax error, at `SELECT name FORM ▸span`"],
    ["SELECT name FROM span WHERE", "incomplete input, at `SELECT name FROM span WHERE▸`"],
    ["SELECT name FROM span, track", "put its table's name and a dot before name"],
    ["SELECT stddev(dur) FROM span", "`.functions` lists"],
    ["SELECT x.id FROM span t", "no table with that column is called x here"],
    ["DROP TABLE span", "or change the profile"],
    ["ALTER TABLE span RENAME TO other", "or change the profile"],
    ["DELETE FROM span", "may not be modified"],
    [
      "CREATE TABLE t(a); CREATE TRIGGER g BEFORE INSERT ON t BEGIN SELECT raise(ABORT, '?: !'); END; INSERT INTO t VALUES (1)",
      "--sql: ?: !\n",
    ],
    [".import x y", "the commands are .tables, .functions and .quit"],
  ])("is found before the input is read: %s", (sql, message) => {
    const done = flamekit(["query", "no-such-file", "--sql", sql]);
    expect(done).toMatchObject({ status: 2, out: "" });
    expect(done.err).toContain(message);
  });

  test.each([
    ["SELECT leaf(99999)", [], "expected a value of a `stack` column, and got 99999"],
    ["SELECT name REGEXP '(' FROM span", [], "bad pattern"],
    ["SELECT percentile(dur, 101) FROM span", [], "between 0 and 100"],
    ["SELECT median(name) FROM span", [], 'expected a number, and got "request"'],
    ["SELECT name FROM span", ["--to", "svg"], "needs the columns stack and weight"],
    ["SELECT stack, name AS weight FROM span", ["--to", "svg"], "expected a number in `weight`"],
    ["SELECT -1 AS stack, 1 AS weight", ["--to", "svg"], "a `stack` column"],
  ])("names its cause: %s", (sql, args, message) => {
    const done = query(sql, ...args);
    expect(done.status).toBe(2);
    expect(done.err).toContain(message);
  });

  test("leaves an earlier output as it was", () => {
    const path = saved("before", "out.csv");
    expect(query("SELECT 1; SELECT leaf(dur) FROM span", "-o", path).status).toBe(2);
    expect(readFileSync(path, "utf8")).toBe("before");
  });

  test.each([
    "ATTACH 'made.db' AS other",
    "VACUUM INTO 'made.db'",
    "SELECT load_extension('made')",
    "PRAGMA temp_store = FILE",
    "CREATE TRIGGER t AFTER INSERT ON own BEGIN SELECT load_extension('x'); END; INSERT INTO own VALUES (1)",
  ])("%s is refused", (sql) => {
    const cwd = scratch();
    const done = flamekit(["query", mill, "--sql", `CREATE TABLE own(a); ${sql}`], { cwd });
    expect(done.status).toBe(2);
    expect(done.err).toMatch(/cannot open or write files, load extensions|unsafe use of load_ext/);
    expect(readdirSync(cwd)).toEqual([]);
  });

  test("of a piped profile without --sql", () => {
    const done = flamekit(["query"], { input: server });
    expect(done.status).toBe(2);
    expect(done.err).toContain("pass --sql");
  });
});

describe("an .sqlite file", () => {
  const sqlite3 = (path: string, sql: string) => run("sqlite3", ["-list", path, sql]).out;

  test("has real tables, and the stacks as text", () => {
    const path = join(scratch(), "mill.sqlite");
    expect(flamekit(["query", mill, "-o", path])).toMatchObject({ status: 0, err: "" });
    const sql = `PRAGMA integrity_check; SELECT text || ' ' || sum(weight) FROM sample
      JOIN folded USING (stack) WHERE metric = 'cpu' GROUP BY text`;
    expect(sqlite3(path, sql)).toBe(`ok\n${fold(mill)}`);
    expect(flamekit(["info", path]).err).toContain("an SQLite database");
  });

  test("has only valid text, and leaves no other file", () => {
    const [cwd, TMPDIR] = [scratch(), scratch()];
    const input = Buffer.from("a\xff;b 1\n", "latin1");
    flamekit(["-o", "out.sqlite"], { cwd, input, env: { TMPDIR } });
    const names = "SELECT hex(name) FROM stack JOIN frame ON frame.id = frame";
    expect(sqlite3(join(cwd, "out.sqlite"), names)).toBe("61EFBFBD\n62\n");
    expect([...readdirSync(cwd), ...readdirSync(TMPDIR)]).toEqual(["out.sqlite"]);
  });
});

test("the prompt edits lines, remembers them, and outlives a mistake and Ctrl-C", () => {
  const forever =
    "WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n;";
  const dialogue = [
    ["sql> ", "SELECT count(*) * 1000\r"],
    ["...> ", "FROM span;\r"],
    ["15000", ""],
    ["sql> ", "\u001b[A\r"],
    ["15000", ""],
    ["sql> ", "SELECT durr FROM span;\r"],
    ["the nearest is dur", ""],
    ["sql> ", "given up"],
    ["given up", "\u0003"],
    ["sql> ", `SELECT 6 * 7; ${forever}\r`],
    ["42", "\u0003"],
    ["interrupted", ""],
    ["sql> ", "SELECT printf('%.200c', 'x');\r"],
    ["xxx…", ""],
    ["sql> ", "\u0004"],
  ];
  const program = [binary, "query", saved(server)];
  const done = run("python3", [
    fixture("../programs/dialogue.py"),
    JSON.stringify(dialogue),
    ...program,
  ]);
  expect(done.status, done.out + done.err).toBe(0);
});
