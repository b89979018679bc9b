"""The workbench over HTTP: its page, and a POST request for each method of its session."""

import logging
import mimetypes
from inspect import signature
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from fevet.errors import FevetError, readable
from fevet.workbench.guards import PUBLIC, Guard
from fevet.workbench.session import Session

log = logging.getLogger("fevet")
_PAGE = Path(__file__).parent / "page"
_CALLS = ("pulse", "view", "edit", "choose", "begin", "export", "train", "cancel")


def _error(message: str, status: int) -> Response:
    return JSONResponse({"error": readable(message)}, status)


def application(session: Session, token: str) -> ASGIApp:
    async def page(request: Request) -> Response:
        return FileResponse(_PAGE / "index.html")

    async def call(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in _CALLS:
            return _error(f"The workbench has no call {name}.", 404)
        try:
            arguments = await request.json()
            signature(getattr(session, name)).bind(**arguments)
        except (ValueError, TypeError) as error:
            return _error(f"The request is malformed ({error}). Reload the page.", 400)
        try:
            result = await run_in_threadpool(getattr(session, name), **arguments)
        except (FevetError, OSError) as error:
            return _error(str(error), 400)
        except Exception as error:
            log.exception("The workbench failed.")
            return _error(f"fevet failed here ({error!r}). The terminal has the details.", 500)
        return Response(result) if isinstance(result, bytes) else JSONResponse(result)

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text.
    routes = [
        Route("/", page),
        Route("/api/{name}", call, methods=["POST"]),
        Mount(f"{PUBLIC}workbench/page", StaticFiles(directory=_PAGE)),
        Mount(f"{PUBLIC}report/drawing", StaticFiles(packages=[("fevet.report", "drawing")])),
    ]
    return Guard(Starlette(routes=routes), token)
