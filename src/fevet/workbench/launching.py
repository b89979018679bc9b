"""Running the workbench until Ctrl-C, and opening it in the browser."""

import logging
import os
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import uvicorn

from fevet.errors import FevetError
from fevet.options.workbench import OPEN
from fevet.project.folder import project_folder
from fevet.workbench.guards import new_token
from fevet.workbench.server import application
from fevet.workbench.session import Session
from fevet.workbench.starting import Start, default_folder

log = logging.getLogger("fevet")
HOST = "127.0.0.1"
#: After Ctrl-C, a request gets so long to finish.
_SECONDS_TO_FINISH = 2


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise FevetError(
            f"The port {port} cannot be used ({error}). Choose another, or leave out --port."
        ) from None
    # Otherwise the body of a response may wait 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def redirect_file(address: str) -> Iterator[Path]:
    """A page that only this user can read, and that leads to the address.

    The browser is started with it, because other users can see the arguments of any process.
    """
    with NamedTemporaryFile("w", prefix="fevet-", suffix=".html", delete=False) as file:
        file.write(f'<meta http-equiv="refresh" content="0;url={address}">')
        file.write(f'<a href="{address}">Open the workbench</a>')
    try:
        yield Path(file.name)
    finally:
        os.unlink(file.name)


def server_for(session: Session, token: str) -> uvicorn.Server:
    """It logs nothing, since an address holds the token."""
    config = uvicorn.Config(
        application(session, token),
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    logging.getLogger("uvicorn").setLevel(logging.CRITICAL)
    return uvicorn.Server(config)


def _source(data: Path, folder: Path | None, options: dict[str, Any]) -> Path | Start:
    """The project that exists already, or else the starting screen that will make one."""
    own = project_folder(data)
    if own and folder and folder.resolve() != own.resolve():
        raise FevetError(f"{data} is a project already. Leave out --project.")
    folder = own or folder or default_folder(data)
    if not project_folder(folder):
        return Start(data, folder, options)
    if not own:
        log.info("%s exists, so that project is opened, and %s is not read again.", folder, data)
    if options:
        flags = ", ".join(OPEN.options[name].flag for name in options)
        log.info("The project has its own settings, so these are ignored: %s.", flags)
    return folder


def run_workbench(data: Path, **options: Any) -> None:
    """Print the workbench's address, and serve it until the process is interrupted."""
    own, _ = OPEN.parse(options)
    reading = {k: v for k, v in options.items() if k not in ("project", "port", "no_browser")}
    with ExitStack() as stack:
        listener, token = stack.enter_context(listen(own.port or 0)), new_token()
        origin = f"http://{HOST}:{listener.getsockname()[1]}"
        session = Session(_source(data, own.project, reading), f"the workbench at {origin}")
        stack.enter_context(closing(session))
        address = f"{origin}/?token={token}"
        with suppress(KeyboardInterrupt):
            if not own.no_browser:
                page = stack.enter_context(redirect_file(address))
                threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
            print(address, flush=True)
            log.info("The workbench is at that address. Every edit is saved. Ctrl-C ends it.")
            server_for(session, token).run([listener])
