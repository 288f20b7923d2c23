"""A table behind a real reverse proxy with TLS, on loopback."""

import socket
import subprocess
import time
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.tabletop import duel
from tests.tabletop.web.test_page import MINE, card

NGINX = """daemon off; master_process off; pid nginx.pid; error_log error.log;
events {{}}
http {{
  access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  upstream table {{ server {table}; keepalive 8; }}
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location /duel/ {{
      if (-f {folder}/down) {{ return 502; }}
      proxy_pass http://table/; proxy_http_version 1.1; proxy_set_header Connection "";
    }}
  }}
}}"""
CERTIFY = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost"


@pytest.fixture
def tunnel(tmp_path):
    """Gives a link's public form. While the file `down` exists, every request gets the proxy's own 502 page."""
    running = []

    def start(link):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        certify = [*CERTIFY.split(), "-keyout", "key.pem", "-out", "cert.pem"]
        subprocess.run(certify, cwd=tmp_path, check=True, capture_output=True)
        (tmp_path / "nginx.conf").write_text(NGINX.format(table=urlsplit(link).netloc, port=port, folder=tmp_path))
        running.append(subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]))
        while running[-1].poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.02)
        return f"https://127.0.0.1:{port}/duel/#{urlsplit(link).fragment}"

    yield start
    for proxy in running:
        proxy.terminate()
        proxy.wait()


@pytest.mark.thorough
def test_the_bots_go_on_after_a_502_and_its_page_is_never_shown(join, serve, rules, tunnel, tmp_path):
    _, shared = serve(rules, share=True)
    person = join(tunnel(shared.links()["Player 1"]))
    person.page.select_option("#pace", "1500")
    card(person.page, MINE[0]).click()
    expect(person.page.locator("#question")).to_contain_text("is thinking")
    with person.page.expect_response(lambda response: response.status == 502 and "advance" in response.url):
        (tmp_path / "down").touch()
    assert "nginx" not in person.page.content()
    (tmp_path / "down").unlink()
    expect(person.page.locator("#choices")).to_contain_text("Boast")
    assert duel.named_in(person.was_sent()) == set(MINE)


@pytest.mark.thorough
def test_an_idle_connection_is_kept_for_the_tunnel_to_use_again(serve, rules):
    address = urlsplit(serve(rules)[0])
    with socket.create_connection((address.hostname, address.port)) as connection:
        for idle in (6, 0):  # uvicorn's own limit is 5 s
            connection.sendall(b"HEAD / HTTP/1.1\r\nHost: x\r\n\r\n")
            assert connection.recv(9999).startswith(b"HTTP/1.1 200")
            time.sleep(idle)


def test_a_forgotten_tab_rests_and_catches_up_when_it_is_touched(page, serve, rules):
    address, shared = serve(rules)
    page.clock.install()
    page.route("**/api/wait", lambda route: waits.append(route))
    waits = []
    with page.expect_request("**/api/wait"):
        page.goto(address)
    page.wait_for_timeout(50)
    with page.expect_request("**/api/wait"):
        waits[0].continue_()
    page.clock.fast_forward("21:00")
    waits[1].fulfill(json={"revision": shared.revision})
    expect(page.locator("#contact")).to_contain_text("resting")
    page.clock.run_for("14:00")
    assert len(waits) == 2
    page.unroute("**/api/wait")
    shared.choose(0)
    page.mouse.move(9, 9)
    expect(page.locator("#log")).to_contain_text(MINE[0])
