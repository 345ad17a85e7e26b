"""The fixture `tty7_server`: a private server for one test, whose screens are shown if the test fails."""

from collections.abc import Generator, Iterator

import pytest

from . import Error, Server, private

_SERVER = pytest.StashKey[Server]()


@pytest.fixture
def tty7_server(request: pytest.FixtureRequest) -> Iterator[Server]:
    with private() as server:
        request.node.stash[_SERVER] = server
        yield server


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and report.when != "teardown" and (server := item.stash.get(_SERVER, None)):
        try:
            for pane in server.panes():
                report.sections.append((f"tty7 pane %{pane.pane} ({pane.title})", server.pane(pane.pane).screen().text))
        except Error as error:
            report.sections.append(("tty7", f"the screens cannot be read: {error}"))
    return report
