"""Who gets an answer from the server. Each test asks a server of its own making."""

import json
import os
import socket
import stat
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from benches import TOKEN, serving
from helpers import EXAMPLE

from fevet import FevetError
from fevet.workbench.guards import TOKEN_HEADER, new_token
from fevet.workbench.launching import listen, redirect_file
from fevet.workbench.session import Session
from fevet.workbench.starting import Start

WITH_TOKEN = {TOKEN_HEADER: TOKEN}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    start = Start(EXAMPLE.with_name("polynesian.xlsx"), tmp_path_factory.mktemp("guarded"), {})
    with serving(Session(start, "a test")) as address:
        yield urlsplit(address).netloc


@pytest.fixture
def ask(server):
    def request(path, headers=WITH_TOKEN, method="POST", body="{}"):
        connection = HTTPConnection(server)
        connection.request(method, path, body if method == "POST" else None, headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    return request


@pytest.mark.parametrize("token", [None, "", TOKEN[:-1], TOKEN + "0", "é"])
def test_the_token_is_needed(ask, token):
    assert ask("/api/pulse", {} if token is None else {TOKEN_HEADER: token}).status == 403


def test_the_token_counts_only_in_its_place(ask):
    assert ask("/api/pulse").status == ask(f"/?token={TOKEN}", {}, "GET").status == 200
    assert ask("/", {}, "GET").status == 403
    assert ask(f"/api/pulse?token={TOKEN}", {"Cookie": f"token={TOKEN}"}).status == 403


def test_tokens_are_long_and_new():
    assert len(bytes.fromhex(new_token())) == 24 and new_token() != new_token()


@pytest.mark.parametrize("host", ["other.example", "127.0.0.1.example:80", "localhost:1@example"])
def test_another_host_name_is_refused(ask, host):
    assert ask("/api/pulse", WITH_TOKEN | {"Host": host}).status == 403


def test_another_origin_is_refused_and_gets_no_cors(ask, server):
    assert ask("/api/pulse", WITH_TOKEN | {"Origin": f"http://{server}"}).status == 200
    for origin in ("http://other.example", "http://127.0.0.1:1", "null"):
        for method in ("POST", "OPTIONS"):
            response = ask("/api/pulse", WITH_TOKEN | {"Origin": origin}, method)
            assert response.status == 403
            assert not response.getheader("Access-Control-Allow-Origin")


def test_the_page_cannot_be_framed_and_sets_no_cookie(ask):
    response = ask(f"/?token={TOKEN}", {}, "GET")
    assert "frame-ancestors 'none'" in response.getheader("Content-Security-Policy")
    assert "script-src 'self';" in response.getheader("Content-Security-Policy")
    assert not response.getheader("Set-Cookie")


def test_get_changes_nothing(ask):
    assert ask("/api/begin", method="GET").status == 405


def test_only_the_pages_own_files_are_public(ask):
    assert ask("/static/workbench/page/main.js", {}, "GET").status == 200
    assert ask("/static/workbench/page/../session.py", {}, "GET").status == 404


@pytest.mark.parametrize(
    "path, body", [("view", "{"), ("view", "[]"), ("view", "{}"), ("close", "{}")]
)
def test_a_malformed_request_gets_a_message(ask, path, body):
    response = ask(f"/api/{path}", body=body)
    assert response.status in (400, 404) and json.loads(response.body)["error"]


def test_it_listens_only_on_this_machine_and_names_a_taken_port():
    with listen(0) as listener:
        host, port = listener.getsockname()
        assert (listener.family, host) == (socket.AF_INET, "127.0.0.1")
        with pytest.raises(FevetError, match=f"port {port} cannot be used"):
            listen(port)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_the_browser_gets_the_token_through_a_private_file():
    with redirect_file(f"http://127.0.0.1:1/?token={TOKEN}") as path:
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert TOKEN in path.read_text() and TOKEN not in str(path)
    assert not path.exists()
