"""A visitor that speaks Streamlit's protocol, since thirty browsers would swamp the machine."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect


class Visitor:
    """Like a browser, it keeps the URL and the widgets' values, and caches large messages."""

    def __init__(self, url: str, socket: ClientConnection) -> None:
        self.url, self.socket = url, socket
        self.page = self.query = self.session = ""
        self.elements: list[Any] = []
        self.widgets: dict[str, WidgetState] = {}
        self.cache: dict[str, ForwardMsg] = {}

    @property
    def text(self) -> str:
        """The page's Markdown and alerts."""
        return "\n".join(element.markdown.body + element.alert.body for element in self.elements)

    def open(self, page: str, query: str | None = None) -> None:
        self.page, self.query, self.widgets = page, self.query if query is None else query, {}
        self._rerun()

    def move_slider(self, **values: float) -> None:
        move = {"moved": {"values": values, "serial": time.time_ns()}}
        live = self._widget("bidi_component", "-projection", "-m")
        self._set(WidgetState(id=live, json_value=json.dumps(move)))

    def choose_face(self, face: int) -> None:
        self._set(WidgetState(id=self._widget("number_input", "-face"), double_value=face))

    def upload(self, name: str, content: bytes) -> None:
        request = BackMsg()
        request.file_urls_request.file_names.append(name)
        request.file_urls_request.session_id = self.session
        self.socket.send(request.SerializeToString())
        while not (answer := self._receive()).HasField("file_urls_response"):
            pass
        (urls,) = answer.file_urls_response.file_urls
        with requests.Session() as http:
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            files, headers = {name: (name, content)}, {"X-Xsrftoken": str(token)}
            http.put(self.url + urls.upload_url, files=files, headers=headers).raise_for_status()
        state = WidgetState(id=self._widget("file_uploader", ""))
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        self._set(state)
        del self.widgets[state.id]

    def _widget(self, kind: str, *endings: str) -> str:
        ids = (getattr(element, kind).id for element in self.elements)
        return next(found for found in ids if found and found.endswith(endings))

    def _set(self, state: WidgetState) -> None:
        self.widgets[state.id] = state
        self._rerun()

    def _rerun(self) -> None:
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = self.page, self.query
        state.widget_states.widgets.extend(self.widgets.values())
        state.cached_message_hashes.extend(self.cache)
        self.socket.send(request.SerializeToString())
        used = {}
        while True:
            message = self._receive()
            message = self.cache.get(message.ref_hash, message)
            if message.metadata.cacheable:
                used[message.hash] = message
            match message.WhichOneof("type"):
                case "new_session":
                    self.session, self.elements = message.new_session.initialize.session_id, []
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "delta":
                    self.elements.append(message.delta.new_element)
                case "script_finished" if message.script_finished == message.FINISHED_SUCCESSFULLY:
                    break
        self.cache = used
        if any(element.HasField("exception") for element in self.elements):
            raise RuntimeError(f"The page {self.page!r} failed.")

    def _receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(self.socket.recv(timeout=120, decode=False))


@contextmanager
def visit(url: str) -> Iterator[Visitor]:
    with connect(f"ws{url.removeprefix('http')}/_stcore/stream", max_size=None) as socket:
        yield Visitor(url, socket)
