"""A workbench that is served by a thread of the tests, and a browser's tab that uses one."""

import socket
import threading
from contextlib import closing, contextmanager

from fevet.workbench.launching import HOST, server_for

TOKEN = "0123abcd"


@contextmanager
def serving(session):
    with socket.create_server((HOST, 0)) as listener, closing(session):
        server, port = server_for(session, TOKEN), listener.getsockname()[1]
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://{HOST}:{port}/?token={TOKEN}"
        finally:
            server.should_exit = True
            thread.join()


class Tab:
    """Each action waits until the page has drawn its outcome."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        self.wait()

    def wait(self, selector="body[aria-busy=false]"):
        self.page.wait_for_selector(selector, state="attached")

    def wait_for_results(self):
        self.wait("body[aria-busy=false]:not(:has(.pending))")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def type(self, text):
        self.page.keyboard.type(text)

    def click(self, selector):
        self.page.locator(selector).first.click()
        self.page.evaluate("new Promise((done) => setTimeout(done))")  # A link's event comes later.
        self.wait()

    def choose(self, query):
        """Take the best match of a list to choose from."""
        self.type(query)
        self.page.keyboard.press("Enter")
        self.wait("body[aria-busy=false]:not(:has(dialog[open]))")

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    @property
    def place(self):
        """The address without the server, as in `sets/12`."""
        return self.page.url.partition("#/")[2]

    @property
    def id(self):
        return self.place.partition("?")[0].partition("/")[2]
