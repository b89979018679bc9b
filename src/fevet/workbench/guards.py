"""Only this user, on this machine and from this page, gets in."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

#: The token travels in a header, since a cookie would also go to every other port of this host.
#: No other site can send such a header without CORS, so it is the XSRF token too.
TOKEN_HEADER = "X-Fevet-Token"
#: Scripts and styles are the same for everybody, and a browser fetches them without the token.
PUBLIC = "/static/"
_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def new_token() -> str:
    return secrets.token_hex(24)


class Guard:
    """The middleware through which every request passes."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    def _refusal(self, request: Request) -> str:
        host, path = request.headers.get("Host", ""), request.scope["path"]
        name, _, port = host.partition(":")
        # A site can make its own name resolve to this machine, but cannot change the Host header.
        if name not in ("127.0.0.1", "localhost") or (port and not port.isdecimal()):
            return "The workbench answers only at 127.0.0.1."
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            return "The workbench answers only its own page."
        given = (
            request.query_params.get("token") if path == "/" else request.headers.get(TOKEN_HEADER)
        )
        if path.startswith(PUBLIC) or secrets.compare_digest(
            (given or "").encode(), self._token.encode()
        ):
            return ""
        return "Open the whole address that fevet.open has printed, with its token."

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        refusal = self._refusal(Request(scope))
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)
