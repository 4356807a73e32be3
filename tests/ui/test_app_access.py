"""Who can reach the app. Every request here goes to a server that the test starts, on loopback."""

import json
import socket
import time
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import psutil
import pytest
from joserfc import jwt
from joserfc.jwk import RSAKey

from tieout.core.errors import InputError
from tieout.evals.app_driver import served

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGllb3V0IHRlc3Qga2V5IQ==",
}


def respond(address, path, **headers):
    connection = HTTPConnection(urlsplit(address).netloc)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        connection.close()
        return response


def write_settings(folder, name, text):
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit" / name).write_text(text)


def test_only_this_machines_own_pages_are_served_whatever_streamlits_settings_say(tmp_path):
    write_settings(
        tmp_path, "config.toml", '[server]\naddress = "::1"\nenableCORS = false\nallowedHosts = ["*"]\n'
    )
    with served(tmp_path / "library", cwd=tmp_path) as server:
        assert {each.laddr.ip for each in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
        assert "default-src 'self'" in respond(server.address, "/").headers["Content-Security-Policy"]
        assert respond(server.address, "/_stcore/stream", Origin=server.address, **UPGRADE).status == 101
        for foreign in ({"Host": "rebound.invalid"}, {"Host": "["}, {"Origin": "http://localhost:1"}):
            assert respond(server.address, "/", **foreign).status in (400, 403)
            assert respond(server.address, "/_stcore/stream", **foreign, **UPGRADE).status == 403


@pytest.mark.parametrize(
    ("secrets", "complaint"), [("", "needs a login"), ('[auth]\nclient_id = "x"', "lacks redirect_uri")]
)
def test_serving_to_a_network_needs_a_whole_login(tmp_path, secrets, complaint):
    write_settings(tmp_path, "secrets.toml", secrets)
    with (
        pytest.raises(InputError, match=complaint),
        served(tmp_path / "library", "--host", "0.0.0.0", cwd=tmp_path),
    ):
        pass


class Provider(BaseHTTPRequestHandler):
    """An OpenID Connect provider that signs everyone in as Ada. The code that it hands out is the nonce."""

    key = RSAKey.generate_key(2048, {"kid": "test"})

    @property
    def issuer(self):
        return f"http://127.0.0.1:{self.server.server_port}"

    def do_GET(self):
        path, query = urlsplit(self.path).path, dict(parse_qsl(urlsplit(self.path).query))
        if path == "/authorize":
            back = urlencode({"code": query["nonce"], "state": query["state"]})
            self.reply({}, 302, Location=f"{query['redirect_uri']}?{back}")
        elif path == "/keys":
            self.reply({"keys": [self.key.as_dict(private=False)]})
        else:
            paths = {
                "issuer": "",
                "authorization_endpoint": "/authorize",
                "token_endpoint": "/token",
                "jwks_uri": "/keys",
            }
            self.reply({name: self.issuer + path for name, path in paths.items()})

    def do_POST(self):
        form, now = (
            dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())),
            int(time.time()),
        )
        claims = {
            "iss": self.issuer,
            "aud": "tieout",
            "sub": "1",
            "email": "ada@firm.invalid",
            "nonce": form["code"],
        }
        token = jwt.encode(
            {"alg": "RS256", "kid": "test"}, claims | {"iat": now, "exp": now + 3600}, self.key
        )
        self.reply({"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def reply(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_login_guards_every_page_and_names_the_reviewer(visit, provider, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    login = {
        "redirect_uri": f"http://127.0.0.1:{port}/oauth2callback",
        "cookie_secret": "a test's secret, long enough to sign with",
        "client_id": "tieout",
        "client_secret": "unused",
        "server_metadata_url": f"{provider}/.well-known/openid-configuration",
    }
    write_settings(tmp_path, "secrets.toml", "[auth]\n" + "".join(f'{k} = "{v}"\n' for k, v in login.items()))
    with served(tmp_path / "library", "--port", str(port), cwd=tmp_path) as server:
        tab = visit(f"{server.address}/library")
        tab.shows("Sign in")
        assert not tab.page.locator("input[type=file]").count()
        tab.click("Sign in")
        tab.shows("Ask your filings")
        tab.go_to("Review", "Reviewing as ada@firm.invalid")
        assert not tab.page.get_by_label("Reviewing as").count()
