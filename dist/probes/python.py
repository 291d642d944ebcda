"""Run by sitecustomize in each Python process of a check. It does for pytest and unittest what node.ts does."""

import importlib.util
import json
import os
import sys

HERE = os.path.dirname(__file__)
ROOT = os.path.dirname(os.path.dirname(HERE))
RESULTS = os.path.join(HERE, "results")
IS_LENIENT = os.path.exists(os.path.join(HERE, "lenient"))


def lines_in(name):
    if not os.path.exists(os.path.join(HERE, name)):
        return None
    with open(os.path.join(HERE, name), encoding="utf-8") as file:
        return file.read().split("\n")


def suite_of(path):
    return os.path.relpath(str(path), ROOT).replace(os.sep, "/")


class Claim:
    """While it lasts, runners that the tests start are not read."""

    def __init__(self):
        os.environ["SISYPHUS_RUNNER"] = str(os.getpid())
        self.path = os.path.join(RESULTS, os.urandom(8).hex() + ".records")
        self.statuses = {}
        open(self.path, "w").close()

    def record(self, suite, name, status):
        if self.statuses.get((suite, name)) != "failed":
            self.statuses[suite, name] = status

    def end(self):
        """Returns whether the failures are to leave the exit code alone."""
        os.environ.pop("SISYPHUS_RUNNER", None)
        with open(self.path, "w") as file:
            for (suite, name), status in self.statuses.items():
                file.write(json.dumps({"suite": suite, "name": name, "status": status}) + "\n")
        return IS_LENIENT and "failed" in self.statuses.values()


class PytestPlugin:
    failures = 0

    def pytest_sessionstart(self, session):
        self.claim, self.folder, self.focus = Claim(), str(session.config.rootdir), lines_in("focus")
        if IS_LENIENT:
            session.config.option.maxfail = 0
            session.config.option.continue_on_collection_errors = True
        if self.focus:
            asked = tuple(os.path.abspath(each.partition("::")[0]) for each in session.config.args)
            files = [os.path.normpath(os.path.join(ROOT, suite)) for suite in self.focus]
            session.config.args = [each for each in files if each.startswith(asked) and os.path.isfile(each)] or session.config.args

    def split(self, node):
        path, _, name = node.nodeid.partition("::")
        return suite_of(os.path.join(self.folder, path)), name

    def pytest_collection_modifyitems(self, items):
        if self.focus:
            names = set(lines_in("names"))
            items[:] = [item for item in items if self.split(item)[1] in names]

    def pytest_collectreport(self, report):
        self.failures += report.failed
        if not report.passed:
            self.claim.record(*self.split(report), report.outcome)

    def pytest_runtest_logreport(self, report):
        self.failures += report.failed
        if report.failed or report.skipped or (report.passed and report.when == "call"):
            self.claim.record(*self.split(report), report.outcome)

    def pytest_sessionfinish(self, session, exitstatus):
        # pytest-cov counts a missed threshold as one more failure.
        if IS_LENIENT and session.testsfailed > self.failures:
            self.claim.record("(runner)", "coverage threshold", "failed")
        failed, found_none = exitstatus == 1, exitstatus == 5
        if (self.claim.end() and failed) or (self.focus and found_none):
            session.exitstatus = 0


def patch_pytest(module):
    get_config = module.get_config

    def with_plugin(*args, **kwargs):
        config = get_config(*args, **kwargs)
        if not os.environ.get("SISYPHUS_RUNNER"):
            config.pluginmanager.register(PytestPlugin())
        return config

    module.get_config = with_plugin


def name_of(test):
    test = getattr(test, "test_case", test)
    if type(test).__name__ == "_FailedTest":
        return test._testMethodName, ""
    module = type(test).__module__
    is_own = test.id().startswith(module + ".")
    return (module, test.id()[len(module) + 1 :]) if is_own else ("", test.id())


def patch_unittest(module):
    run = module.TextTestRunner.run

    def recorded(runner, tests):
        if os.environ.get("SISYPHUS_RUNNER"):
            return run(runner, tests)
        claim, make_result = Claim(), runner._makeResult
        runner.failfast = runner.failfast and not IS_LENIENT

        def watched():
            result = make_result()
            stop_test = result.stopTest
            result.stopTest = lambda test: (claim.record(*name_of(test), "passed"), stop_test(test))[1]
            return result

        runner._makeResult = watched
        result = run(runner, tests)
        for test, _ in result.skipped + result.expectedFailures:
            claim.record(*name_of(test), "skipped")
        for test in [test for test, _ in result.failures + result.errors] + result.unexpectedSuccesses:
            claim.record(*name_of(test), "failed")
        if claim.end():
            result.failures, result.errors, result.unexpectedSuccesses = [], [], []
        return result

    module.TextTestRunner.run = recorded


class AfterImport:
    patches = {"_pytest.config": patch_pytest, "unittest.runner": patch_unittest}

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        patch = cls.patches.pop(name, None)
        spec = patch and importlib.util.find_spec(name)
        if spec:
            load = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (load(module), patch(module))
        return spec


if os.access(RESULTS, os.W_OK):
    sys.meta_path.insert(0, AfterImport)
