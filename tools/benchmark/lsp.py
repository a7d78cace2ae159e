"""A small LSP client, for the tests and the editor benchmark."""

import json
import queue
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

PATIENCE = 120


class Client:
    def __init__(self, *command: str) -> None:
        self.server = subprocess.Popen(
            [*command, "--log=error", "--background-index=false"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.inbox: queue.Queue[Any] = queue.Queue()
        self.count = 0
        self.opened: set[Path] = set()
        threading.Thread(target=self.read, daemon=True).start()
        diagnostics = {"relatedInformation": True, "codeActionsInline": True}
        capabilities = {
            "textDocument": {
                "publishDiagnostics": diagnostics,
                "codeAction": {"codeActionLiteralSupport": {}},
            }
        }
        self.request(
            "initialize", rootUri=Path.cwd().as_uri(), capabilities=capabilities
        )

    def read(self) -> None:
        assert self.server.stdout
        while header := self.server.stdout.readline():
            self.server.stdout.readline()
            self.inbox.put(json.loads(self.server.stdout.read(int(header.split()[1]))))
        self.inbox.put(None)

    def send(self, **message: Any) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def wait(self, wanted: Callable[[Any], bool]) -> Any:
        while True:
            message = self.inbox.get(timeout=PATIENCE)
            assert message, "the server ended"
            if wanted(message):
                return message

    def request(self, method: str, **params: Any) -> Any:
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        return self.wait(lambda message: message.get("id") == self.count)["result"]

    def ask(self, method: str, path: Path, line: int, character: int) -> Any:
        return self.request(
            f"textDocument/{method}",
            textDocument={"uri": path.as_uri()},
            position={"line": line, "character": character},
        )

    def show(self, path: Path, text: str | None = None) -> Any:
        """Opens or edits a file, and returns its diagnostics."""
        self.count += 1
        text = path.read_text() if text is None else text
        document = {"uri": path.as_uri(), "version": self.count}
        if path in self.opened:
            method = "didChange"
            params = {"contentChanges": [{"text": text}], "wantDiagnostics": True}
        else:
            self.opened.add(path)
            method, params = "didOpen", {}
            document |= {"languageId": "cuda", "text": text}
        self.send(
            method=f"textDocument/{method}", params={"textDocument": document, **params}
        )
        published = self.wait(
            lambda message: message.get("params", {}).get("version") == self.count
        )
        return published["params"]["diagnostics"]

    def forget(self, path: Path) -> None:
        self.opened.remove(path)
        self.send(
            method="textDocument/didClose",
            params={"textDocument": {"uri": path.as_uri()}},
        )

    def close(self) -> None:
        self.server.kill()
        self.server.wait()
