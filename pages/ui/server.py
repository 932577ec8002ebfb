"""What the app adds to Streamlit's web server: files in and out, a cookie and a host check."""

import asyncio
import json
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from io import BytesIO
from pathlib import Path
from threading import Thread
from urllib.parse import quote

import plotly
import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.SessionStatus_pb2 import SessionStatus

from pages.ui.frame import PAGES
from pages.ui.state import uploads, visitor
from pages.ui.state.datasets import Sent
from pages.ui.state.idle import idle
from pages.ui.state.layers import find_layers
from pages.ui.state.store import GRACE_SECONDS, downloads, held
from pages.ui.widgets.component import source
from pages.ui.widgets.downloads import Download

PLOTLY = Path(plotly.__file__).with_name("package_data") / "plotly.min.js"
INDEX = Path(st.__file__).with_name("static") / "index.html"
# The last bytes that Streamlit sends in each run of a page.
RUN_ENDS = ForwardMsg(
    session_status_changed=SessionStatus(script_is_running=False)
).SerializeToString()
BASE = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def routes() -> list[Route]:
    return [
        *(Route(f"{BASE}/{page.path}", _first_page) for page in PAGES.values()),
        Route(BASE + "/api/upload/{kind}", _upload, methods=["PUT"]),
        Route(BASE + "/api/download/{id}", _download),
        Route(BASE + "/api/layers/{id}", _layers),
        Route(BASE + "/api/plotly.js", lambda _: FileResponse(PLOTLY)),
    ]


def middleware() -> list[Middleware]:
    # Streamlit checks the host of its WebSocket alone. Our routes need the same guard.
    hosts = st.get_option("server.allowedHosts") or None
    return [Middleware(TrustedHostMiddleware, allowed_hosts=hosts), Middleware(VisitorCookie)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Open a browser, as Streamlit does for a plain script, work ahead, and free expired work."""

    async def sweep() -> None:
        while True:
            await asyncio.sleep(GRACE_SECONDS / 20)
            held.drop_expired()
            downloads.drop_expired()

    if not st.get_option("server.headless"):
        scheme = "https" if st.get_option("server.sslCertFile") else "http"
        host = st.get_option("server.address").replace("0.0.0.0", "localhost")
        url = f"{scheme}://{host}:{st.get_option('server.port')}{BASE}/"
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, url)
    Thread(target=idle.work, daemon=True).start()
    sweeper = asyncio.create_task(sweep())
    yield
    sweeper.cancel()


class VisitorCookie:
    """Gives a browser its key with the page itself, so that all its tabs connect with one key."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Not Strict: a link from another site would come without it, and replace it.
                cookie = f"{visitor.COOKIE}={visitor.new_key()}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        is_new = scope["type"] == "http" and _wants_key(HTTPConnection(scope))
        await self.app(scope, receive, send_with_cookie if is_new else send)


def _wants_key(request: HTTPConnection) -> bool:
    # What another site embeds comes without the cookie too, and must not replace it.
    is_page = request.headers.get("sec-fetch-dest", "document") == "document"
    is_ours = request.headers.get("sec-fetch-site") == "same-origin"
    return request.scope["method"] == "GET" and (is_page or is_ours) and not _owner(request)


def _owner(request: HTTPConnection) -> str | None:
    return visitor.key_in(request.cookies)


async def _first_page(_: Request) -> Response:
    return HTMLResponse(_index_html(), headers={"Cache-Control": "no-cache"})


@cache
def _index_html() -> str:
    """Streamlit's own HTML, with the one script of ours that must run before it connects."""
    script = f"<script>const RUN_ENDS = {list(RUN_ENDS)};{source('bursts.js')}</script>"
    return INDEX.read_text("utf-8").replace("</head>", f"{script}</head>")


async def _upload(request: Request) -> Response:
    """All the chosen files in one request, so that they arrive whole or not at all."""
    kind, owner = request.path_params["kind"], _owner(request)
    if not owner:
        return PlainTextResponse("Uploads need cookies. Allow them, and reload the page.", 403)
    try:
        files = await _unpack(request.stream(), uploads.MOST_MEGABYTES[kind] * 2**20)
    except ClientDisconnect, StopAsyncIteration, KeyError, TypeError, ValueError:
        return PlainTextResponse("The files did not arrive whole.", 400)
    turn = uploads.photo_turn() if kind == "photo" else None
    upload_id = uploads.start(owner, kind, files)
    if turn:  # the answer sets off a redraw, and a whole class's at once would stall every page
        await asyncio.wrap_future(turn)
    return PlainTextResponse(upload_id)


async def _unpack(chunks: AsyncIterator[bytes], most_bytes: int) -> list[Sent]:
    """A line of JSON with each file's name and size, and then the files end to end."""
    start = bytearray()
    while b"\n" not in (chunk := await anext(chunks)) and len(start) < most_bytes:
        start += chunk
    line, _, rest = chunk.partition(b"\n")
    listed, pending = json.loads(start + line), memoryview(rest)
    sizes = [size for _, size in listed]
    if min(sizes) < 0 or sum(sizes) > most_bytes:
        raise ValueError(sizes)
    files = []
    for name, size in listed:
        content = BytesIO()
        while len(pending) < (missing := size - content.tell()):
            content.write(pending)
            pending = memoryview(await anext(chunks))
        content.write(pending[:missing])
        pending = pending[missing:]
        files.append(Sent(str(name), content.getvalue()))
    return files


async def _download(request: Request) -> Response:
    file = downloads.pop((_owner(request), request.path_params["id"]))
    if not isinstance(file, Download):
        return PlainTextResponse("This download has expired. Click its button again.", 404)
    name = f"attachment; filename*=UTF-8''{quote(file.name)}"
    return _private_file(file.content, {"Content-Disposition": name})


def _layers(request: Request) -> Response:
    """Not async, so that it gets a thread: it may have to make them."""
    layers = find_layers(request.path_params["id"])
    return _private_file(layers, {}) if layers else Response(status_code=404)


def _private_file(content: bytes, headers: dict[str, str]) -> Response:
    always = {
        "Content-Encoding": "identity",  # compressing it would hold up every other visitor
        "Cache-Control": "no-store",
    }
    return Response(content, headers=headers | always, media_type="application/octet-stream")
