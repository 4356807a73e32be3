import json
import logging
import os
import socket
import subprocess
import sys
import threading
import time
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_core.tracers.langchain import wait_for_all_tracers
from langsmith.utils import get_env_var

from tieout.assistant.planner import TOOLS, Planner, Task, builtin
from tieout.assistant.planner.exchange import ATTEMPTS
from tieout.assistant.planner.sources import open_llm
from tieout.core.errors import InputError, ModelError

KEY = "sk-test-4f9a"
QUESTION = "C1 M1 P1"


class Scripted(BaseHTTPRequestHandler):
    """Answers each request with the script's next step: a reply, an error status, or None for silence."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.path, self.headers, body))
        step = self.server.script.pop(0) if self.server.script else 500
        if step is None:
            self.server.closing.wait()
            return
        status, text = (
            (200, step) if isinstance(step, str) else step if isinstance(step, tuple) else (step, KEY)
        )
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
        reply = {"choices": [choice]} if status == 200 else {"error": {"message": text}}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as running:
        running.script, running.requests, running.closing = [], [], threading.Event()
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.closing.set()
        running.shutdown()


def plan_with(server, *script):
    server.script += script
    return Planner(f"{server.url}#small").plan(QUESTION)


def bodies(server):
    return [json.loads(body) for _, _, body in server.requests]


@pytest.fixture(scope="module")
def llama_server():
    pytest.importorskip("llama_cpp.server.app", reason="needs llama-cpp-python[server]")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {"model": builtin.base_model(), "host": "127.0.0.1", "port": port, "api_key": KEY}
    settings |= {"n_ctx": 1024, "n_threads": 1, "n_threads_batch": 1, "logits_all": False, "verbose": False}
    options = [f"--{name}={value}" for name, value in settings.items()]
    environment = {name: value for name, value in os.environ.items() if name not in ("HOST", "PORT")}
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen([sys.executable, "-m", "llama_cpp.server", *options], env=environment) as process:
        try:
            while process.poll() is None and not is_up(url):
                time.sleep(0.1)
            yield url
        finally:
            process.kill()


def is_up(url):
    try:
        return bool(httpx.get(f"{url}/v1/models", trust_env=False))
    except httpx.TransportError:
        return False


def test_a_real_llama_cpp_server_plans_and_writes(llama_server, monkeypatch):
    monkeypatch.setenv("TIEOUT_LLM_KEY", KEY)
    monkeypatch.setenv("TIEOUT_LLM_TIMEOUT", "300")
    planner = Planner(llama_server)
    assert planner.plan(QUESTION)[0].tool in TOOLS
    monkeypatch.setenv("TIEOUT_LLM_CONTEXT", "320")
    assert planner.write("Why did sales fall?", ["Sales fell because a flood closed the plant."])


def test_a_real_llama_cpp_server_refuses_a_wrong_key(llama_server, monkeypatch):
    monkeypatch.setenv("TIEOUT_LLM_KEY", "wrong")
    with pytest.raises(ModelError, match="The LLM refused the key"):
        Planner(llama_server).plan(QUESTION)


def test_a_gguf_file_writes_within_its_context(monkeypatch):
    monkeypatch.setenv("TIEOUT_LLM_CONTEXT", "320")
    planner = Planner(str(builtin.base_model()))
    assert planner.writes_prose
    assert planner.write("Why did sales fall?", ["Sales fell because a flood closed the plant. " * 200])


def test_any_chat_model_plans_and_a_malformed_reply_is_retried():
    model = FakeListChatModel(responses=["Sure! Here you go.", "<think>hm</think> `rank max growth`"])
    assert Planner(model).plan(QUESTION) == [Task("rank", ("max", "growth"))]


@pytest.mark.parametrize("failure", [429, 503, None, "no plan"])
def test_a_passing_failure_is_retried(server, monkeypatch, failure):
    monkeypatch.setenv("TIEOUT_LLM_TIMEOUT", "2")
    assert plan_with(server, failure, "figure") == [Task("figure")]


@pytest.mark.parametrize(
    ("failure", "cause", "tries"),
    [
        (429, "rate-limited", ATTEMPTS),
        (KEY, "form asked for", ATTEMPTS),
        (401, "key", 1),
        (404, "not found", 1),
    ],
)
def test_a_lasting_failure_is_reported_without_the_key(server, monkeypatch, caplog, failure, cause, tries):
    monkeypatch.setenv("TIEOUT_LLM_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    with pytest.raises(ModelError, match=cause) as raised:
        plan_with(server, *[failure] * 9)
    assert [headers["Authorization"] for _, headers, _ in server.requests] == [f"Bearer {KEY}"] * tries
    assert KEY not in "".join(traceback.format_exception(raised.value)) + caplog.text


def test_a_server_that_rejects_the_grammar_is_asked_without(server):
    assert plan_with(server, 400, "figure") == [Task("figure")]
    assert ["grammar" in body for body in bodies(server)] == [True, False]


def test_less_evidence_is_sent_after_the_context_overflows(server):
    server.script += [(400, "This model's maximum context length is 2048 tokens"), "Costs rose [1]."]
    assert Planner(f"{server.url}#small").write("Why?", ["Costs rose. " * 50] * 50) == "Costs rose [1]."
    first, second = (len(body["messages"][-1]["content"]) for body in bodies(server))
    assert second < first / 2


def test_another_providers_key_is_not_sent_to_a_url(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("TIEOUT_LLM_KEY", raising=False)
    plan_with(server, "figure")
    assert "Authorization" not in server.requests[0][1]


def test_inherited_langsmith_settings_send_nothing(server, monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING"):
        monkeypatch.setenv(name, "true")
    monkeypatch.setenv("LANGSMITH_ENDPOINT", server.url)
    monkeypatch.setenv("LANGSMITH_API_KEY", KEY)
    get_env_var.cache_clear()
    try:
        assert Planner(FakeListChatModel(responses=["figure"])).plan(QUESTION) == [Task("figure")]
        wait_for_all_tracers()
    finally:
        get_env_var.cache_clear()
    assert server.requests == []


def test_a_provider_is_reached_through_langchain(server, monkeypatch):
    pytest.importorskip("langchain_openai")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_API_BASE", f"{server.url}/v1")
    server.script += [429, "growth"]
    assert Planner("openai:small").plan(QUESTION) == [Task("growth")]


def test_an_inherited_langsmith_gateway_reroutes_nothing(server, monkeypatch):
    pytest.importorskip("langchain_openai")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("LANGSMITH_GATEWAY", server.url)
    assert server.url not in str(open_llm("openai:small").root_client.base_url)
    assert os.environ["LANGSMITH_GATEWAY"] == server.url


def test_a_missing_provider_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_anthropic", None)
    with pytest.raises(ModelError, match="pip install langchain langchain-anthropic"):
        Planner("anthropic:small").plan(QUESTION)


@pytest.mark.parametrize("source", [KEY, "", "hf:owner", "hf:a/b/../c.gguf", "http://"])
def test_a_source_that_is_not_understood_is_not_quoted(source):
    with pytest.raises(InputError) as raised:
        Planner(source).plan(QUESTION)
    assert KEY not in str(raised.value)


def test_a_key_in_the_url_is_refused(server):
    with pytest.raises(InputError, match="TIEOUT_LLM_KEY") as raised:
        Planner(f"{server.url}/v1?key={KEY}").plan(QUESTION)
    assert KEY not in str(raised.value)
    assert server.requests == []


def test_a_missing_or_damaged_gguf_file_is_reported(tmp_path):
    path = tmp_path / "model.gguf"
    with pytest.raises(ModelError, match="There is no file"):
        Planner(str(path)).plan(QUESTION)
    path.write_bytes(b"GGUF but not really")
    with pytest.raises(ModelError, match="cannot load"):
        Planner(str(path)).plan(QUESTION)
