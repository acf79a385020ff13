"""Calls to a node's HTTP port."""

import base64
import json
import ssl
import urllib.error
import urllib.request
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import Any

from harness import PASSWORD


@dataclass
class Answer:
    status: int
    headers: Message
    text: str

    def json(self) -> Any:
        assert self.status == 200, self.text
        return json.loads(self.text)


@dataclass
class Caller:
    url: str
    authorization: str | None = None
    authority: Path | None = None

    def call(self, path: str, body: object = None, **headers: str) -> Answer:
        """A POST if there is a body. Underscores in the names of headers stand for hyphens."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if self.authorization:
            headers["Authorization"] = self.authorization
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, headers)
        context = self.authority and ssl.create_default_context(cafile=self.authority)
        try:
            response = urllib.request.urlopen(request, context=context)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return Answer(response.status, response.headers, response.read().decode())

    def with_password(self, user: str = "root", password: str = PASSWORD) -> "Caller":
        basic = base64.b64encode(f"{user}:{password}".encode()).decode()
        return Caller(self.url, f"Basic {basic}", self.authority)

    def logged_in(self, user: str = "root", password: str = PASSWORD) -> "Caller":
        token = self.call("/api/login", {"user": user, "password": password}).json()["token"]
        return Caller(self.url, f"Bearer {token}", self.authority)

    def run(self, sql: str) -> Any:
        outcome = self.call("/api/sql", {"sql": sql}).json()
        assert not outcome["error"], outcome["error"]
        return outcome

    def records(self, sql: str) -> list[dict[str, str]]:
        result = self.run(sql)["result"]
        names = [column["name"] for column in result["columns"]]
        return [dict(zip(names, row, strict=True)) for row in result["rows"]]
