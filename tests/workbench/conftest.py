import pytest
from benches import Tab, serving

from fevet import Project
from fevet.workbench.background import Background
from fevet.workbench.session import Session


@pytest.fixture(scope="module")
def tabs(browser):
    """Open an address in a new tab. An error of a script, or a request to elsewhere, fails."""
    context, errors = browser.new_context(viewport={"width": 1280, "height": 800}), []
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: errors.append(error.error))
    ours = ("http://127.0.0.1:", "blob:", "data:")
    context.on("request", lambda x: x.url.startswith(ours) or errors.append(x.url))
    yield lambda address: Tab(context.new_page(), address)
    context.close()
    assert not errors


@pytest.fixture(scope="module")
def purus(data, tmp_path_factory):
    """One workbench on three Arawakan languages, with the folder of its project."""
    folder = tmp_path_factory.mktemp("workbench") / "purus"
    source = data / "wordlists" / "carvalhopurus"
    Project.create(source, folder, "Purus", without="ProtoPurus", tree="none").close()
    with pytest.MonkeyPatch.context() as patch:  # One worker saves starting four more.
        lane = Background.lane
        patch.setattr(Background, "lane", lambda self, name: lane(self, "quick"))
        session = Session(folder, "a test")
        with serving(session) as address:
            yield session, address


@pytest.fixture
def tab(purus, tabs):
    """A tab of that workbench. Its edits are undone afterwards."""
    session, address = purus
    opened = tabs(address)
    yield opened
    opened.page.close()
    while session.view("history", {})["undo"]:
        session.edit("undo", {}, session.view("history", {})["revision"])
