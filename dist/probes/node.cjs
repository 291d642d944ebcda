"use strict";

// lib/verify/results/probes/node.ts
var import_node_events = require("events");
var import_node_fs = require("fs");
var import_node_path = require("path");
var import_node_worker_threads = require("worker_threads");
var root = (0, import_node_path.resolve)(__dirname, "..", "..");
var isLenient = (0, import_node_fs.existsSync)((0, import_node_path.join)(__dirname, "lenient"));
var linesIn = (name) => (0, import_node_fs.existsSync)((0, import_node_path.join)(__dirname, name)) ? (0, import_node_fs.readFileSync)((0, import_node_path.join)(__dirname, name), "utf8").split("\n") : void 0;
var [focus, names] = [linesIn("focus"), linesIn("names")];
var output = (0, import_node_path.join)(__dirname, "results", `${process.pid}-${Math.random()}`);
var results = [];
var unfinished = /* @__PURE__ */ new Set();
var suiteOf = (file) => file ? (0, import_node_path.relative)(root, file).replace(/\\/g, "/") : "";
var isInFocus = (file) => !focus || !file || focus.includes(suiteOf(file));
function record(file, titles, status) {
  results.push({ suite: suiteOf(file), name: titles.filter(Boolean).join(" > "), status });
}
function recordOther(kind) {
  if (isLenient && !results.some(({ name }) => name === kind))
    results.push({ suite: "(runner)", name: kind, status: "failed" });
}
function leaveEnvironment() {
  var _a;
  const options = (_a = process.env.NODE_OPTIONS) == null ? void 0 : _a.replace(
    `--require ${JSON.stringify(__filename)}`,
    ""
  ).trim();
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
}
function claim(collect) {
  process.env.SISYPHUS_RUNNER = String(process.pid);
  (0, import_node_fs.writeFileSync)(`${output}.records`, "");
  if (!focus || !process.execArgv.includes("--test")) leaveEnvironment();
  const isExcused = () => {
    collect == null ? void 0 : collect();
    (0, import_node_fs.writeFileSync)(`${output}.records`, results.map((each) => `${JSON.stringify(each)}
`).join(""));
    return isLenient && unfinished.size === 0 && results.some(({ status }) => status === "failed");
  };
  const ending = process;
  const { emit, reallyExit } = ending;
  ending.emit = (...all) => {
    const wasHeard = emit.apply(process, all);
    if (all[0] === "exit" && isExcused()) process.exitCode = 0;
    return wasHeard;
  };
  ending.reallyExit = (code) => reallyExit.call(process, isExcused() ? 0 : code);
}
function followNodeTest(stream) {
  const titles = [];
  const ended = (status) => (event) => {
    var _a;
    const { name, nesting, file, skip, todo, details = {} } = event;
    const isGroup = details.type === "suite" && status === "passed";
    if (isGroup || ((_a = details.error) == null ? void 0 : _a.failureType) === "subtestsFailed" || !isInFocus(file)) return;
    const isFile = nesting === 0 && file === (0, import_node_path.resolve)(name);
    if (isFile && status === "passed" && (0, import_node_fs.readFileSync)(file, "utf8").includes("node:test")) return;
    record(
      file,
      isFile ? [] : [...titles.slice(0, nesting), name],
      skip || todo ? "skipped" : status
    );
  };
  stream.on("test:start", ({ nesting, name }) => titles.splice(nesting, 1, name));
  stream.on("test:diagnostic", ({ message }) => {
    if (message.startsWith("Error: "))
      recordOther(/coverage/.test(message) ? "coverage threshold" : "unhandled errors");
  });
  stream.on("test:pass", ended("passed"));
  stream.on("test:fail", ended("failed"));
}
function followMocha(runner, top) {
  unfinished.add(runner);
  runner.on("end", () => unfinished.delete(runner));
  top.suites = top.suites.filter(({ file }) => isInFocus(file));
  const goOn = (suite) => {
    suite.bail(false);
    suite.suites.forEach(goOn);
  };
  if (isLenient) goOn(top);
  const events = { pass: "passed", fail: "failed", pending: "skipped" };
  for (const [event, status] of Object.entries(events))
    runner.on(
      event,
      (test) => {
        var _a, _b;
        return record((_b = test.file) != null ? _b : (_a = test.parent) == null ? void 0 : _a.file, test.titlePath(), status);
      }
    );
}
function followTape(test) {
  var _a;
  const result = { suite: "", name: (_a = test.name) != null ? _a : "", status: "failed" };
  let status = "skipped";
  if (names && !names.includes(result.name)) test._skip = true;
  results.push(result);
  unfinished.add(test);
  test.on("result", ({ ok, skip, todo }) => {
    if (ok !== void 0 && !skip && !todo && status !== "failed")
      status = ok ? "passed" : "failed";
    if (!unfinished.has(test)) result.status = status;
  });
  test.on("end", () => {
    unfinished.delete(test);
    result.status = status;
  });
}
function awaitRunner() {
  const { emit } = import_node_events.EventEmitter.prototype;
  const followed = /* @__PURE__ */ new WeakSet();
  const followerOf = (emitter, event) => {
    const { suite, runSuite, assertCount } = emitter;
    if (event === "test:enqueue" || event === "test:start") return () => followNodeTest(emitter);
    if (event === "start" && runSuite && suite) return () => followMocha(emitter, suite);
    return event === "prerun" && assertCount !== void 0 ? () => followTape(emitter) : void 0;
  };
  import_node_events.EventEmitter.prototype.emit = function(event, ...values) {
    const isFirst = event === "test:enqueue" || event === "test:start" || event === "start" || event === "prerun";
    const follow = isFirst && !followed.has(this) && followerOf(this, event);
    if (follow) {
      followed.add(this);
      if (!process.env.SISYPHUS_RUNNER) claim();
      if (event !== "prerun") import_node_events.EventEmitter.prototype.emit = emit;
      follow();
    }
    return emit.call(this, event, ...values);
  };
}
function readJest() {
  if (results.some(({ suite }) => suite !== "(runner)") || !(0, import_node_fs.existsSync)(output)) return;
  const { testResults } = JSON.parse((0, import_node_fs.readFileSync)(output, "utf8"));
  for (const { name: file, status, assertionResults: tests } of testResults) {
    for (const test of tests) {
      const known = test.status === "passed" || test.status === "failed" ? test.status : "skipped";
      record(file, [...test.ancestorTitles, test.title], known);
    }
    if (status === "failed" && !tests.some((test) => test.status === "failed"))
      record(file, [], "failed");
  }
}
function readVitest(files, errors = []) {
  const visit = (file, { tasks, result = {} }, titles) => {
    var _a;
    const status = result.state === "pass" ? "passed" : result.state === "fail" ? "failed" : "skipped";
    if (!tasks || ((_a = result.errors) == null ? void 0 : _a.length)) record(file, titles, status);
    for (const task of tasks != null ? tasks : []) visit(file, task, [...titles, task.name]);
  };
  results.length = 0;
  for (const file of files) visit(file.filepath, file, []);
  if (errors.length > 0) recordOther("unhandled errors");
}
function vitestReporters() {
  const config = (0, import_node_fs.readdirSync)(".").filter((name) => /^vite(st)?\.config\./.test(name)).map((name) => {
    var _a;
    return (_a = /\breporters\b.{0,200}/s.exec((0, import_node_fs.readFileSync)(name, "utf8"))) == null ? void 0 : _a[0];
  });
  return ["default", ...new Set(config.join().match(/(?<=['"])(junit|json|blob)(?=['"])/g))];
}
function askForReport(runner) {
  const [node = "", script = "", ...all] = process.argv;
  const has = (pattern) => all.some((each) => pattern.test(each));
  const runsNoTest = has(/^(--(version|help|listTests|showConfig|clearCache)|list|bench)$/);
  if (runsNoTest || runner === "jest" && has(/^--(json|outputFile)/)) return;
  const isBail = (word = "") => /^(--bail|-b)$/.test(word);
  const isOfBail = (word, index) => isBail(word.split("=")[0]) || isBail(all[index - 1]) && /^\d+$/.test(word);
  const given = isLenient ? all.filter((word, index) => !isOfBail(word, index)) : all;
  const reporters = () => [
    ...has(/^--reporter/) ? [] : vitestReporters(),
    (0, import_node_path.join)(__dirname, "vitest.mjs")
  ];
  const options = [
    ...runner === "jest" ? ["--json", `--outputFile=${output}`] : reporters().map((name) => `--reporter=${name}`),
    ...isLenient ? ["--bail=0"] : [],
    ...focus && !has(/^--pass-?with-?no-?tests/i) ? ["--passWithNoTests"] : []
  ];
  const files = (focus != null ? focus : []).filter(Boolean).map((suite) => (0, import_node_path.join)(root, suite));
  const filters = runner === "jest" ? files.map((file) => file.replace(/[^\w/]/g, ".")) : files;
  const end = given.includes("--") ? given.indexOf("--") : given.length;
  process.argv = [
    node,
    script,
    ...given.slice(0, end),
    ...options,
    ...given.slice(end),
    ...filters
  ];
  const write = process.stderr.write.bind(process.stderr);
  process.stderr.write = (...written) => {
    if (/Jest: .*(not met|does not meet)/.test(String(written[0])))
      recordOther("coverage threshold");
    return write(...written);
  };
  Object.assign(globalThis, { sisyphusVitest: readVitest });
  claim(runner === "jest" ? readJest : void 0);
}
function mayWriteResults() {
  try {
    (0, import_node_fs.accessSync)((0, import_node_path.join)(__dirname, "results"), import_node_fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
function start() {
  var _a;
  const { SISYPHUS_RUNNER: runner, NODE_TEST_CONTEXT: isTestFile, PATH = "" } = process.env;
  const script = (_a = process.argv[1]) != null ? _a : "";
  if (isTestFile && runner === String(process.ppid) && !isInFocus(script)) process.exit(0);
  if (runner || !mayWriteResults()) {
    leaveEnvironment();
    return;
  }
  const shims = (0, import_node_path.join)(__dirname, "shims");
  if ((0, import_node_fs.existsSync)(shims) && !PATH.includes(shims)) process.env.PATH = shims + import_node_path.delimiter + PATH;
  if (/[\\/](jest(\.js)?|react-scripts[\\/]scripts[\\/]test\.js)$/.test(script))
    askForReport("jest");
  else if (/[\\/]vitest(\.mjs)?$/.test(script)) askForReport("vitest");
  else {
    if (process.execArgv.includes("--test")) claim();
    awaitRunner();
  }
}
if (import_node_worker_threads.isMainThread) start();
