"""A visitor that speaks Streamlit's protocol, since thirty browsers would swamp the machine."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect


class Visitor:
    """Like a browser, it keeps a cookie, posts choices, caches messages and fetches layers."""

    def __init__(self, url: str, http: requests.Session, socket: ClientConnection) -> None:
        self.url, self.http, self.socket = url, http, socket
        self.page = ""
        self.elements: list[Any] = []
        self.inbox: list[WidgetState] = []
        self.cache: dict[str, ForwardMsg] = {}
        self.fetched: dict[str, str] = {}  # for each view, its last scene

    @property
    def text(self) -> str:
        """The page's Markdown and alerts."""
        return "\n".join(element.markdown.body + element.alert.body for element in self.elements)

    @property
    def query(self) -> str:
        """What the address bar would show."""
        return json.loads(self._component("-answer").json)["query"]

    def open(self, page: str, query: str | None = None) -> None:
        self.page = page
        if query is None or not self.elements:
            self._rerun(query or "")
        else:
            self._post({"query": query})

    def choose(self, **changes: object) -> None:
        self._post({"changes": changes})

    def upload(self, kind: str, name: str, content: bytes) -> None:
        body = json.dumps([[name, len(content)]]).encode() + b"\n" + content
        response = self.http.put(f"{self.url}/api/upload/{kind}", body)
        response.raise_for_status()
        self.choose(upload=response.text)

    def _component(self, ending: str) -> Any:
        components = (element.bidi_component for element in self.elements)
        return next(found for found in components if found.id.endswith(ending))

    def _post(self, message: dict[str, object]) -> None:
        answer = json.loads(self._component("-answer").json)
        messages = [message | {"serial": answer["received"] + 1}]
        post = json.dumps({"post": {"session": answer["session"], "messages": messages}})
        self.inbox = [WidgetState(id=self._component("-inbox").id, json_value=post)]
        self._rerun()

    def _rerun(self, query: str = "") -> None:
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = self.page, query
        state.widget_states.widgets.extend(self.inbox)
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
                    self.elements = []
                case "delta":
                    self.elements.append(message.delta.new_element)
                case "script_finished" if message.script_finished == message.FINISHED_SUCCESSFULLY:
                    break
        self.cache = used
        if any(element.HasField("exception") for element in self.elements):
            raise RuntimeError(f"The page {self.page!r} failed.")
        self._fetch_layers()

    def _fetch_layers(self) -> None:
        components = (element.bidi_component for element in self.elements)
        for scene in (found for found in components if found.id.endswith("-scene")):
            header = json.loads(scene.bytes.partition(b"\n")[0])
            if header["id"] not in (None, self.fetched.get(header["key"])):
                self.http.get(f"{self.url}/api/layers/{header['id']}").raise_for_status()
                self.fetched[header["key"]] = header["id"]

    def _receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(self.socket.recv(timeout=120, decode=False))


@contextmanager
def visit(url: str) -> Iterator[Visitor]:
    with requests.Session() as http:
        cookies = "; ".join(f"{name}={value}" for name, value in http.get(url).cookies.items())
        stream = f"ws{url.removeprefix('http')}/_stcore/stream"
        with connect(stream, max_size=None, additional_headers={"Cookie": cookies}) as socket:
            yield Visitor(url, http, socket)
